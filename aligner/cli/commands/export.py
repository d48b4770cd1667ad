"""Write a run's alignments in another tool's format: a file for each pair, or one clean corpus."""

import argparse
import sys

from aligner.cli.options import add_link_filters, introduce
from aligner.export.formats import ANCHORS, FORMATS, RULES, WHOLE_FORMATS


def configure(parser: argparse.ArgumentParser) -> None:
    introduce(
        parser,
        "DIR --format FORMAT --to PATH",
        "aligned --format xlsx --to sheets",
        "aligned --format tmx --one-file --to corpus.tmx --min-confidence 0.9",
    )
    formats = list(dict.fromkeys([*FORMATS, *WHOLE_FORMATS]))
    parser.add_argument("results", metavar="DIR", help="the --out of `aligner run`")
    parser.add_argument(
        "--format", required=True, choices=formats, metavar="FORMAT", help=", ".join(formats)
    )
    parser.add_argument(
        "--to",
        required=True,
        metavar="PATH",
        help="the folder to write to; with --one-file, the file",
    )
    parser.add_argument(
        "--one-file",
        action="store_true",
        help=f"write all pairs as one corpus without duplicates and noise, as "
        f"{', '.join(WHOLE_FORMATS)}",
    )
    parser.add_argument(
        "--keep",
        action="append",
        default=[],
        choices=RULES,
        help="with --one-file: keep the links that this rule would drop",
    )
    parser.add_argument(
        "--corpus", metavar="CORPUS", help=f"for {ANCHORS}: the run's corpus, if it has moved"
    )
    add_link_filters(parser)


def main(arguments: argparse.Namespace) -> int:
    from aligner.api.export import write_export
    from aligner.api.results import read_results
    from aligner.cli.progress import progress_display

    results = read_results(arguments.results)
    with progress_display("Exporting") as progress:
        written = write_export(
            results,
            arguments.to,
            format=arguments.format,
            min_confidence=arguments.min_confidence,
            one_file=arguments.one_file,
            keep=arguments.keep,
            only=arguments.only,
            without=arguments.without,
            corpus=arguments.corpus,
            progress=progress,
        )
    for pair, error in results.run.failed.items():
        state = "its file is out of date" if pair in results.run.outdated else "is not exported"
        print(f"{pair} failed in the run, and {state}: {error}", file=sys.stderr)
    if written.units is None:
        print(f"Files written to {arguments.to}: {len(written):,}", file=sys.stderr)
    else:
        dropped = ", ".join(f"{rule} {count:,}" for rule, count in written.dropped.items())
        print(f"Units written: {written.units:,}. Dropped: {dropped}.", file=sys.stderr)
        print(*written, sep="\n")
    return 1 if results.run.failed else 0
