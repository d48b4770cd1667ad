"""Fit the default decoder to gold, or measure such a fit on gold that it has not seen."""

import argparse
import logging

from aligner.cli.options import add_settings, settings_of
from aligner.settings.sections import Reading


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("gold", metavar="GOLD", help="a corpus, or a folder of SET/corpus.csv")
    task = parser.add_mutually_exclusive_group(required=True)
    task.add_argument("--out", metavar="FILE", help="write weights for --weights to this file")
    task.add_argument("--hold-out", choices=["works", "sets"], help="cross-validate, and print F1")
    task.add_argument("--ship", action="store_true", help="rebuild all that the package ships")
    parser.add_argument(
        "--noisy", nargs="+", default=[], metavar="SET", help="sets whose labels are often wrong"
    )
    model = "scorer", "model", "revision", "layers", "cache", "device", "precision"
    add_settings(parser, only=[*Reading.__struct_fields__, *model])


def main(arguments: argparse.Namespace) -> int:
    from aligner.api.fit import cross_validate, fit, rebuild_shipped

    logging.getLogger("aligner").setLevel(logging.INFO)
    options = {"noisy": arguments.noisy, **settings_of(arguments)}
    if arguments.hold_out:
        for name, found in cross_validate(arguments.gold, arguments.hold_out, **options).items():
            print(f"{name}: strict F1 {found.pooled['strict_f1']:.3f}")
    elif arguments.ship:
        rebuild_shipped(arguments.gold, **options)
    else:
        fit(arguments.gold, arguments.out, **options)
    return 0
