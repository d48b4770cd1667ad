"""Write web pages that show a run's versions side by side, to read, correct and publish."""

import argparse
import sys

from aligner.cli.options import introduce


def configure(parser: argparse.ArgumentParser) -> None:
    introduce(parser, "DIR --to FOLDER", "aligned --to synopsis")
    parser.add_argument("results", metavar="DIR", help="the --out of `aligner run`")
    parser.add_argument("--to", required=True, metavar="FOLDER", help="where the pages go")


def main(arguments: argparse.Namespace) -> int:
    from aligner.api.report import write_report
    from aligner.api.results import read_results
    from aligner.cli.progress import progress_display

    results = read_results(arguments.results)
    with progress_display("Writing pages") as progress:
        index = write_report(results, arguments.to, progress=progress)
    for pair, error in results.run.failed.items():
        state = "its page is out of date" if pair in results.run.outdated else "has no page"
        print(f"{pair} failed in the run, and {state}: {error}", file=sys.stderr)
    print(index)
    return 1 if results.run.failed else 0
