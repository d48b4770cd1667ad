"""Fit the default decoder to gold, or measure such a fit on gold that it has not seen."""

import argparse
import logging
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from aligner.core.errors import AlignerError, UsageError
from aligner.core.model import Model
from aligner.core.reading import Reading
from aligner.core.runtime import Runtime
from aligner.fitting import validation
from aligner.fitting.cleaning import cleaned
from aligner.fitting.course import glimpses, passages, revised, strangers
from aligner.fitting.fit import fit_networks, prepare_gold
from aligner.fitting.gold import Gold, read_gold_sets
from aligner.fitting.projection import fit_projection
from aligner.pipeline.weights import SHIPPED, Weights, write_weights
from aligner.scorers import catalog, hub
from aligner.scorers.local import LocalScorers
from aligner.scorers.projection import projection_path, projections_digest

SHIPPED_MODELS = [Model(layers=8), Model(layers=4), Model(scorer="minilm", layers=8)]
FOLDS = {"works": validation.by_work, "sets": validation.by_set}


def fingerprint(model: Model) -> str:
    assert model.model
    found = hub.fingerprint(hub.snapshot(model.model, model.revision))
    if found is None:
        raise UsageError(f"{model.model} has no model.safetensors. Choose a BERT sentence encoder.")
    return found


def fit(lessons: Sequence[Gold], model: Model, out: Path) -> None:
    assert model.layers
    encoder, pairs = fingerprint(model), prepare_gold(lessons, model, LocalScorers(Runtime()))
    write_weights(Weights(encoder, model.layers, fit_networks(pairs)), out)


def ship_projection(gold: Sequence[Gold], model: Model) -> None:
    assert model.layers
    encoder = catalog.load(model, Runtime())
    encoder.projection = None
    matrix = fit_projection([item.example for item in passages(gold, most=1000)], encoder.encode)
    np.save(projection_path(fingerprint(model), model.layers), matrix)
    projections_digest.cache_clear()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("gold", type=Path, help="a corpus, or a folder of SET/corpus.csv")
    task = parser.add_mutually_exclusive_group(required=True)
    task.add_argument("--out", type=Path, help="write weights for --weights to this file")
    task.add_argument("--ship", action="store_true", help="rebuild all that the package ships")
    task.add_argument("--hold-out", choices=FOLDS, help="cross-validate, and print strict F1")
    parser.add_argument("--scorer", choices=["labse", "minilm"], default="labse")
    parser.add_argument("--model", help="another BERT sentence encoder, by name or folder")
    parser.add_argument("--layers", type=int, default=8)
    parser.add_argument(
        "--noisy", nargs="+", default=[], metavar="SET", help="sets with wrong labels"
    )
    parser.add_argument("--split", choices=["auto", "lines"], default="auto")
    arguments = parser.parse_args()
    logging.basicConfig(format="%(message)s")
    logging.getLogger("aligner").setLevel(logging.INFO)

    gold = read_gold_sets(arguments.gold, Reading(split=arguments.split))
    chosen = Model(scorer=arguments.scorer, model=arguments.model, layers=arguments.layers)
    models = [catalog.pinned(model) for model in (SHIPPED_MODELS if arguments.ship else [chosen])]
    for model in models if arguments.ship else []:
        ship_projection(gold, model)
    originals, scorers = passages(gold), LocalScorers(Runtime())
    lessons = cleaned(originals, arguments.noisy, models[0], scorers)
    lessons += revised(lessons) + glimpses(lessons) + strangers(lessons)
    if arguments.hold_out:
        fold_of = FOLDS[arguments.hold_out](gold)
        for name, found in validation.cross_validate(
            originals, lessons, fold_of, models[0], scorers
        ).items():
            print(f"{name}: strict F1 {found.pooled['strict_f1']:.3f}")
    else:
        for model in models:
            fit(lessons, model, arguments.out or SHIPPED / f"{model.scorer}-{model.layers}.npz")


if __name__ == "__main__":
    try:
        main()
    except AlignerError as error:
        raise SystemExit(f"fit: {error}") from None
