"""Refuse a setting that nothing in its recipe would read."""

from collections.abc import Sequence

from aligner.core.errors import UsageError
from aligner.pipeline.partners import window_of
from aligner.scorers import registry
from aligner.scorers.registry import Kind
from aligner.settings.recipe import Recipe
from aligner.settings.sections import Model, Window

_LLM = [name for name in Model.__struct_fields__ if name.startswith("llm_")]


def refuse_unused(given: Recipe, resolved: Recipe) -> None:
    changed = [
        field.name
        for section, field in given.settings()
        if getattr(getattr(given, section), field.name) != field.default
    ]
    for names, used, remedy in _readers(given, resolved):
        flags = ["--" + name.replace("_", "-") for name in changed if name in names]
        if flags and not used:
            raise UsageError(f"{', '.join(flags)} would have no effect: {remedy}.")


def _readers(given: Recipe, recipe: Recipe) -> list[tuple[Sequence[str], bool, str]]:
    """Some settings, whether the recipe reads them, and what to say if it does not."""
    first, partners, window = recipe.model, recipe.partners, window_of(recipe)
    rating = (first, *partners.ensemble)
    kinds = {registry.scorer_of(model).kind for model in rating}
    prompted = [m for m in (*rating, partners.reviewer) if m and registry.is_prompted(m)]
    names = registry.names_of
    return [
        (
            (*Window.__struct_fields__, "ensemble"),
            recipe.decoding.decoder != "fitted",
            "the default decoder, fitted, has no window, threshold, span or ensemble. Leave that "
            "out, or choose --decoder follow or --decoder window",
        ),
        (["idf"], Kind.TOKEN_VECTORS in kinds, f"it is for --scorer {names(Kind.TOKEN_VECTORS)}"),
        (
            ["shortlist"],
            not all(map(registry.is_encoder, rating)),
            f"it is for --scorer {names(Kind.PAIR_SCORES, Kind.CHOICE)}",
        ),
        (
            ["guide"],
            partners.guide is not None and Kind.SENTENCE_VECTORS not in kinds,
            "a sentence encoder guides itself, and a window on the index without a shortlist "
            "has no guide. Leave it out",
        ),
        (
            ["span_penalty"],
            (window.max_span or 1) > 1 or any(m.llm_mode == "free" for m in prompted),
            "there are no spans. Add --max-span 2 or more",
        ),
        (
            ["layers"],
            registry.scorer_of(first).fittable or Kind.TOKEN_VECTORS in kinds,
            f"{first.scorer} gives no token vectors. Leave it and --preset fast out",
        ),
        (
            ["revision"],
            given.model.revision == first.revision or not registry.is_folder(first),
            "a model folder is known by its content. Leave it out",
        ),
        (
            ["cascade_below", "cascade_budget"],
            partners.reviewer is not None,
            "there is no reviewer. Name one with --cascade",
        ),
        (
            _LLM,
            bool(prompted),
            f"no LLM is asked. Add --scorer or --cascade {names(Kind.CHOICE)}",
        ),
        (
            ["llm_mode", "llm_max_span"],
            Kind.CHOICE in kinds,
            "a cascade's LLM picks one reading of a link, or none. Leave that out",
        ),
        (
            ["llm_max_span"],
            all(model.llm_max_span == given.model.llm_max_span for model in prompted),
            "a strict answer is one sentence. Add --llm-mode free",
        ),
    ]
