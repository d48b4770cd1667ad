"""Align two texts, and print the links or write them to a file."""

import argparse
import sys

from aligner.cli.options import add_link_filters, add_settings, introduce, settings_of
from aligner.core.errors import UsageError
from aligner.core.locations import absolute
from aligner.export.formats import ANCHORS, FORMATS
from aligner.export.selection import KindFilter
from aligner.tables.related import notes_on

_TABLE = "table"


def configure(parser: argparse.ArgumentParser) -> None:
    introduce(parser, "SOURCE TARGET", "draft.xml print.pdf", "de.docx en.docx -o synopsis.html")
    parser.add_argument(
        "source",
        metavar="SOURCE",
        help="one text: a file, a folder of chapters, or files in order, as in 'a.xml|b.xml'",
    )
    parser.add_argument("target", metavar="TARGET", help="the other text, in the same forms")
    parser.add_argument(
        "-o", "--output", metavar="FILE", help="write to this file (default: standard output)"
    )
    formats = [_TABLE, *FORMATS, "html"]
    parser.add_argument(
        "--format",
        choices=formats,
        metavar="FORMAT",
        help=f"{', '.join(formats)} (default: by the ending of FILE; without one, table on a "
        "terminal and tsv in a pipe)",
    )
    for side in ("source", "target"):
        parser.add_argument(
            f"--{side}-lang",
            metavar="CODE",
            help=f"the {side}'s language, such as de (default: detected)",
        )
    links = parser.add_argument_group("Choosing and correcting links")
    add_link_filters(links)
    links.add_argument(
        "--corrections",
        metavar="FILE",
        action="append",
        help="apply this file of corrections too; those beside the texts are found anyway",
    )
    add_settings(parser)


def main(arguments: argparse.Namespace) -> int:
    from aligner.api.align import align
    from aligner.cli.progress import progress_display

    output = None if arguments.output == "-" else arguments.output
    least, wanted = arguments.min_confidence, {"only": arguments.only, "without": arguments.without}
    kinds = KindFilter.of(**wanted)
    format = _choose_format(arguments.format, output, least, kinds)
    with progress_display("Aligning") as progress:
        aligned = align(
            arguments.source,
            arguments.target,
            source_lang=arguments.source_lang,
            target_lang=arguments.target_lang,
            corrections=arguments.corrections,
            progress=progress,
            **settings_of(arguments),
        )
    for warning in notes_on(aligned):
        print(f"aligner: {warning}", file=sys.stderr)
    if output:
        aligned.write(output, format, least, **wanted)
    elif format == _TABLE:
        from aligner.cli.terminal import side_by_side

        print(side_by_side(aligned, least, kinds), end="")
    else:
        contents, *beside = aligned.render(format, "links.xml", least, **wanted).values()
        sys.stdout.buffer.write(contents)
        if beside:
            print("aligner: These are the links. -o writes their sentences too.", file=sys.stderr)
    return 0


def _choose_format(
    format: str | None, output: str | None, min_confidence: float, kinds: KindFilter
) -> str:
    """Refuse what cannot be written now, and not after the work."""
    from aligner.api.aligned import check_format, format_of
    from aligner.export.output import check_destination

    terminal = sys.stdout.isatty()
    if output:
        if format != ANCHORS:
            check_destination(absolute(output), ())
        format = format or format_of(output)
        if format == _TABLE:
            raise UsageError("A table is for the terminal. For a file, use tsv, xlsx or html.")
    else:
        format = format or (_TABLE if terminal else "tsv")
        if format in ("parallel", ANCHORS) or (format == "xlsx" and terminal):
            raise UsageError(f"The format {format} cannot be printed. Name a file with -o.")
    check_format("tsv" if format == _TABLE else format, min_confidence, kinds)
    return format
