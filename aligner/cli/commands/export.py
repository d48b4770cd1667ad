"""Write a run's alignments in another tool's format, a file a pair."""

import argparse
import sys

from aligner.cli.options import add_min_confidence
from aligner.export.formats import FORMATS


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("results", metavar="DIR", help="the --out of `aligner run`")
    parser.add_argument("--format", required=True, choices=list(FORMATS))
    parser.add_argument("--to", required=True, metavar="FOLDER", help="where the files go")
    add_min_confidence(parser)


def main(arguments: argparse.Namespace) -> int:
    from aligner.api.results import read_results, write_export
    from aligner.cli.progress import progress_display

    results = read_results(arguments.results)
    with progress_display("Exporting") as progress:
        written = write_export(
            results,
            arguments.to,
            format=arguments.format,
            min_confidence=arguments.min_confidence,
            progress=progress,
        )
    for pair, error in results.run.failed.items():
        state = "its file is out of date" if pair in results.run.outdated else "is not exported"
        print(f"{pair} failed in the run, and {state}: {error}", file=sys.stderr)
    print(f"Files written to {arguments.to}: {len(written):,}", file=sys.stderr)
    return 1 if results.run.failed else 0
