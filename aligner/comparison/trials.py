"""The rows of the comparison, each a recipe."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from msgspec.structs import replace

from aligner.pipeline.partners import named
from aligner.pipeline.resolve import resolve
from aligner.scorers.registry import is_encoder, is_prompted
from aligner.settings.recipe import Recipe
from aligner.settings.sections import Combination, Decoding, Model

Tuned = Literal["threshold", "span_penalty"]

_LLM = [name for name in Model.__struct_fields__ if name.startswith("llm_")]


@dataclass(frozen=True)
class Trial:
    name: str
    scorer: str
    recipe: Recipe
    # "index" or "text": what the window follows.
    window: str | None = None
    tuned: Tuned | None = None
    # Whether the sides are also swapped, which is left out where it would cost much.
    mirrored: bool = False


def plan(base: Recipe, scorers: Sequence[str], wanted: Collection[str]) -> list[Trial]:
    """`base` gives the reach, the span's length and the like to each trial that reads them.

    Names joined by + are an ensemble.
    """
    trials = [trial for scorer in scorers for trial in _trials_of(scorer, base, wanted)]
    if "default" in wanted:
        trials.append(Trial("default", "labse", resolve(Recipe()), mirrored=True))
    if "vecalign" in wanted:
        recipe = resolve(Recipe(decoding=Decoding(decoder="window")))
        trials.append(Trial("vecalign", "labse", recipe, mirrored=True))
    return trials


def _trials_of(scorer: str, base: Recipe, wanted: Collection[str]) -> Iterator[Trial]:
    names = scorer.split("+")
    first, *others = (named(name, base.model) for name in names)
    cheap = all(map(is_encoder, (first, *others)))
    if any(map(is_prompted, others)):
        # An ensemble's LLM takes its settings, and so its address, from the first model.
        first = replace(first, **{name: getattr(base.model, name) for name in _LLM})

    def recipe(decoder: Any = "window", model: Model = first, **window: Any) -> Recipe:
        return resolve(
            Recipe(
                model=model,
                decoding=Decoding(decoder=decoder),
                window=replace(base.window, **{"max_span": None, **window}),
                combination=Combination(ensemble=tuple(names[1:])),
            ),
            strict=False,
        )

    for centre in ("index", "text"):
        if "forced" in wanted:
            yield Trial("forced", scorer, recipe(centre=centre), centre, mirrored=cheap)
        if is_prompted(first):
            # As in the paper, the prompt allows none and spans, so there is nothing to tune.
            if "threshold" in wanted:
                free = replace(first, llm_mode="free")
                asked = recipe(model=free, centre=centre, max_span=base.window.max_span)
                yield Trial("threshold", scorer, asked, centre)
            continue
        if "threshold" in wanted:
            yield Trial("threshold", scorer, recipe(centre=centre), centre, "threshold")
        if "spans" in wanted:
            spans = recipe(centre=centre, max_span=base.window.max_span or 2)
            yield Trial("spans", scorer, spans, centre)
            yield Trial("penalised spans", scorer, spans, centre, "span_penalty")
    if "shortlist" in wanted and not cheap:
        count = base.window.shortlist or 5
        yield Trial("shortlist", scorer, recipe(centre="text", shortlist=count), "text")
    if "follow" in wanted:
        yield Trial("follow", scorer, recipe("follow"), "text", mirrored=True)
    if "cascade" in wanted and not cheap and not others:
        prompt = Model(llm_base_url=first.llm_base_url, llm_effort=first.llm_effort)
        combination = replace(base.combination, cascade=scorer)
        reviewed = resolve(Recipe(model=prompt, combination=combination), strict=False)
        yield Trial("cascade", scorer, reviewed)
