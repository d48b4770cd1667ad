"""Train the default decoder on your own true links or corrections, or test such a training."""

import argparse
import logging
from typing import TYPE_CHECKING

from aligner.cli.options import add_settings, introduce, settings_of
from aligner.core.errors import UsageError
from aligner.settings.sections import Reading

if TYPE_CHECKING:
    from aligner.training.adapting import Adaptation


def configure(parser: argparse.ArgumentParser) -> None:
    introduce(parser, "GOLD (--out FILE | --hold-out WHAT)", "edition --adapt --out own.npz")
    parser.add_argument(
        "gold",
        metavar="GOLD",
        help="a corpus with gold or corrections, or a folder of sets, each with a corpus.csv",
    )
    task = parser.add_mutually_exclusive_group(required=True)
    task.add_argument("--out", metavar="FILE", help="write weights for --weights to this file")
    task.add_argument(
        "--hold-out",
        choices=["works", "sets"],
        help="leave out some of these in turn, train on the rest, and print F1",
    )
    task.add_argument("--ship", action="store_true", help="rebuild the decoder's shipped weights")
    task.add_argument(
        "--ship-words", metavar="LABELS", help="rebuild the shipped word models, with these labels"
    )
    parser.add_argument(
        "--adapt",
        action="store_true",
        help="with --out: start from the shipped weights, and say whether the new ones are better",
    )
    for flag, text in (
        ("--noisy", "sets whose labels are often wrong"),
        ("--incomplete", "sets that leave out true links"),
    ):
        parser.add_argument(flag, nargs="+", default=[], metavar="SET", help=text)
    model = "scorer", "model", "revision", "layers", "cache", "device", "precision"
    add_settings(parser, only=[*Reading.__struct_fields__, *model])


def main(arguments: argparse.Namespace) -> int:
    from aligner.api.fit import adapt, cross_validate, fit, rebuild_shipped, rebuild_word_models

    logging.getLogger("aligner").setLevel(logging.INFO)
    options = {"noisy": arguments.noisy, "incomplete": arguments.incomplete}
    settings = settings_of(arguments)
    if arguments.adapt:
        if not arguments.out or arguments.noisy:
            raise UsageError(
                "--adapt writes weights and trusts every label. Give --out, no --noisy."
            )
        result = adapt(arguments.gold, arguments.out, incomplete=arguments.incomplete, **settings)
        print(_verdict(result, arguments.out))
    elif arguments.hold_out:
        sets = cross_validate(arguments.gold, arguments.hold_out, **options, **settings)
        for name, found in sets.items():
            strict, link = found.pooled["strict_f1"], found.pooled["link_f1"]
            print(f"{name}: strict F1 {strict:.3f}, link F1 {link:.3f}")
    elif arguments.ship or arguments.ship_words:
        if any(options.values()):
            raise UsageError("--ship chooses its own sets. Leave out --noisy and --incomplete.")
        if arguments.ship:
            rebuild_shipped(arguments.gold, **settings)
        else:
            rebuild_word_models(arguments.gold, arguments.ship_words, **settings)
    else:
        fit(arguments.gold, arguments.out, **options, **settings)
    return 0


def _verdict(result: "Adaptation", out: str) -> str:
    advice = (
        f"They are better. Use them with --weights {out}."
        if result.better
        else "That does not show them to be better. Keep the shipped weights."
    )
    return (
        f"Of {result.decisions:,} decisions, each held out in turn, the shipped weights get "
        f"{result.right_before:,} right and the adapted ones {result.right_after:,}.\n"
        f"Sure links elsewhere that the adapted weights change: {result.unsettled:,}.\n{advice}"
    )
