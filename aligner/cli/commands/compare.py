"""Measure which models and methods align best, on pairs whose true links you know."""

import argparse
import sys

from aligner.cli.options import add_settings, introduce, settings_of, split_commas
from aligner.cli.progress import progress_display
from aligner.comparison import SCORERS, TRIALS, VARIED
from aligner.settings.sections import Pairing


def configure(parser: argparse.ArgumentParser) -> None:
    introduce(
        parser,
        "CORPUS --out DIR",
        "corpus.csv --out compared --scorers labse,minilm --trials follow,default",
    )
    parser.add_argument(
        "corpus", metavar="CORPUS", help="a CSV file that lists pairs with gold (the true links)"
    )
    parser.add_argument(
        "--out", metavar="DIR", required=True, help="the folder for the tables and the plot"
    )
    for flag, default, text in (
        ("--scorers", SCORERS, "the models to compare, each SCORER[=MODEL]; A+B averages two"),
        ("--trials", TRIALS, "the methods to try with each"),
    ):
        parser.add_argument(
            flag,
            metavar="A,B",
            type=split_commas,
            default=default,
            help=f"{text} (default: {', '.join(default)})",
        )
    parser.add_argument(
        "--first",
        metavar="N",
        type=int,
        help="use only the first N source sentences of each pair, for a quick look",
    )
    gold = parser.add_argument_group("Further gold")
    gold.add_argument(
        "--tune-on",
        metavar="CORPUS",
        help="choose the thresholds on these other pairs (default: on one half of the corpus for "
        "the other half)",
    )
    gold.add_argument(
        "--second-annotation",
        metavar="CORPUS",
        help="the same pairs with someone else's gold, to print how far the two agree",
    )
    add_settings(parser, extra=[Pairing], without=VARIED)


def main(arguments: argparse.Namespace) -> int:
    from aligner.api.compare import compare
    from aligner.cli.comparison import print_comparison

    with progress_display("Comparing") as progress:
        comparison = compare(
            arguments.corpus,
            arguments.out,
            scorers=arguments.scorers,
            trials=arguments.trials,
            tune_on=arguments.tune_on,
            second_annotation=arguments.second_annotation,
            first=arguments.first,
            progress=progress,
            **settings_of(arguments),
        )
    print_comparison(comparison)
    print(f"\nThe tables, the plot and errors.txt, with the sentences, are in {arguments.out}.")
    failures = comparison.scores.drop_nulls("error").select("scorer", "error")
    for scorer, error in failures.unique(maintain_order=True).iter_rows():
        print(f"{scorer} failed: {error}", file=sys.stderr)
    return 1 if len(failures) else 0
