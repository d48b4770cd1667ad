"""Fit the default decoder to gold, or measure such a fit on gold that it has not seen."""

from collections.abc import Collection, Sequence
from typing import Literal, Unpack

import numpy as np
from msgspec.structs import replace

from aligner.core.errors import UsageError
from aligner.core.locations import Location, absolute
from aligner.evaluation.accuracy import Accuracy
from aligner.export.output import check_destination
from aligner.pipeline.resolve import resolve
from aligner.pipeline.weights import SHIPPED, Weights, networks_for, write_weights
from aligner.scorers import hub, registry
from aligner.scorers.bert.projection import projection_path, projections_digest
from aligner.scorers.local import LocalScorers
from aligner.settings.keywords import PairKeywords
from aligner.settings.loading import load_settings
from aligner.settings.recipe import Recipe
from aligner.settings.sections import Model
from aligner.training import shipped, validation
from aligner.training.adapting import Adaptation, Case, adapted, judge
from aligner.training.augmentation.plan import augmented
from aligner.training.cleaning import cleaned
from aligner.training.data import Gold, gold_files, passages, read_gold_sets
from aligner.training.fit import encode_gold, fit_networks
from aligner.training.projection import fit_projection
from aligner.training.words.edits import TRANSLATIONS, edited_pairs
from aligner.training.words.fit import fit_word_model
from aligner.training.words.labels import read_labelled
from aligner.words.network import write_model


def fit(
    gold: Location,
    out: Location,
    *,
    noisy: Collection[str] = (),
    incomplete: Collection[str] = (),
    **settings: Unpack[PairKeywords],
) -> None:
    """Write weights for the setting `weights` to the file `out`.

    `gold` is a corpus with gold or corrections, or a folder of such corpora. `noisy` names those
    of them whose labels are often wrong, and `incomplete` those that leave out true links.
    """
    _check_out(gold, out, settings)
    fitting = _Fitting(gold, noisy, incomplete, settings)
    fitting.write(fitting.examples(), fitting.model, out)


def adapt(
    gold: Location,
    out: Location,
    *,
    incomplete: Collection[str] = (),
    **settings: Unpack[PairKeywords],
) -> Adaptation:
    """As `fit`, but starting from the shipped weights, so that a few decisions are enough.

    The result says by cross-validation whether the new weights are better.
    """
    _check_out(gold, out, settings)
    fitting = _Fitting(gold, (), incomplete, settings)
    recipe = resolve(load_settings(settings).recipe)
    if recipe.decoding.decoder != "fitted":
        raise UsageError(f"No weights are shipped for {recipe.model.model}. Leave out --adapt.")
    assert recipe.model.layers
    base = networks_for(recipe)
    examples = encode_gold(passages(fitting.gold), recipe.model, fitting.scorers)
    cases = [Case.of(example, base) for example in examples]
    write_weights(
        Weights(_fingerprint(recipe.model), recipe.model.layers, adapted(base, cases)), out
    )
    return judge(base, cases)


def cross_validate(
    gold: Location,
    hold_out: Literal["works", "sets"] = "works",
    *,
    noisy: Collection[str] = (),
    incomplete: Collection[str] = (),
    **settings: Unpack[PairKeywords],
) -> dict[str, Accuracy]:
    """The accuracy on each set, by weights fitted without the work or the set in question."""
    fitting = _Fitting(gold, noisy, incomplete, settings)
    fold_of = {"works": validation.by_work, "sets": validation.by_set}[hold_out](fitting.gold)
    held_out = passages(fitting.gold)
    if len(set(map(fold_of, held_out))) < 2:
        raise UsageError(f"{gold} has too few {hold_out} to hold any out. It needs two or more.")
    return validation.cross_validate(
        held_out, fitting.examples(), fold_of, fitting.model, fitting.scorers
    )


def rebuild_shipped(gold: Location, **settings: Unpack[PairKeywords]) -> None:
    """Replace the projections and weights inside the package: all, or those of `layers`."""
    fitting = _Fitting(gold, (), shipped.INCOMPLETE, settings)
    fitting.keep(shipped.SETS)
    sample = [item for item in fitting.gold if item.set in shipped.PROJECTION_SETS]
    sample = passages(sample, shipped.PROJECTION_BEADS)
    for model in map(registry.pinned, shipped.MODELS):
        assert model.layers
        if settings.get("layers") in (None, model.layers):
            encoder = registry.load(model, fitting.scorers.runtime)
            encoder.projection = None
            projection = fit_projection([item.example for item in sample], encoder.encode)
            np.save(projection_path(_fingerprint(model), model.layers), projection)
            projections_digest.cache_clear()
            fitting.write(fitting.examples(), model, SHIPPED / f"{model.scorer}-{model.layers}.npz")


def rebuild_word_models(gold: Location, labels: Location, **settings: Unpack[PairKeywords]) -> None:
    """Replace the word models inside the package: all, or that of `layers`.

    `labels` is a folder of `differences-*.jsonl`.
    """
    fitting = _Fitting(gold, (), (), settings)
    fitting.keep(TRANSLATIONS)
    recipes = [resolve(Recipe(model=model)) for model in shipped.MODELS]
    pages = read_labelled(labels, recipes[0], fitting.scorers)
    edited = edited_pairs(fitting.gold, recipes[0], fitting.scorers)
    for recipe in recipes:
        model = recipe.model
        assert model.layers
        if settings.get("layers") in (None, model.layers):
            fitted = fit_word_model(pages, edited, recipe, fitting.scorers)
            write_model(fitted, _fingerprint(model), model.layers)


class _Fitting:
    def __init__(
        self,
        gold: Location,
        noisy: Collection[str],
        incomplete: Collection[str],
        settings: PairKeywords,
    ) -> None:
        given = load_settings(settings)
        model = given.recipe.model
        if not registry.scorer_of(model).fittable:
            raise UsageError(f"Weights cannot be fitted for {model.scorer}. Use labse or minilm.")
        self.location, self.noisy = gold, noisy
        self.gold = read_gold_sets(gold, given.recipe.reading, incomplete)
        self._require([*noisy, *incomplete])
        self.model = registry.pinned(replace(model, layers=model.layers or shipped.USUAL_LAYERS))
        self.scorers = LocalScorers(given.runtime)

    def keep(self, sets: Collection[str]) -> None:
        self._require(sets)
        self.gold = [item for item in self.gold if item.set in sets]

    def examples(self) -> list[Gold]:
        return augmented(cleaned(passages(self.gold), self.noisy, self.model, self.scorers))

    def write(self, examples: Sequence[Gold], model: Model, out: Location) -> None:
        assert model.layers
        encoder = _fingerprint(model)
        networks = fit_networks(encode_gold(examples, model, self.scorers))
        write_weights(Weights(encoder, model.layers, networks), out)

    def _require(self, sets: Collection[str]) -> None:
        known = dict.fromkeys(item.set for item in self.gold)
        for name in sorted(set(sets) - known.keys()):
            raise UsageError(f"{self.location} has no set {name!r}. It has {', '.join(known)}.")


def _check_out(gold: Location, out: Location, settings: PairKeywords) -> None:
    config = filter(None, [settings.get("config")])
    check_destination(absolute(out), [*gold_files(gold), *map(absolute, config)])


def _fingerprint(model: Model) -> str:
    assert model.model
    found = hub.fingerprint(hub.snapshot(model.model, model.revision))
    if found is None:
        raise UsageError(f"{model.model} has no model.safetensors. Choose a BERT sentence encoder.")
    return found
