"""Show what the aligner reads in a file, one sentence a line."""

import argparse
import sys

from aligner.cli.options import add_settings, settings_of
from aligner.settings.sections import Reading


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="a file, or a folder of files in order")
    parser.add_argument("--lang", help="its language, such as de (default: marked or detected)")
    parser.add_argument(
        "--paragraphs", action="store_true", help="put a blank line between paragraphs"
    )
    add_settings(parser, only=Reading.__struct_fields__)


def main(arguments: argparse.Namespace) -> int:
    from aligner.corpus.versions import version_at
    from aligner.settings.loading import load_settings
    from aligner.text.bundle import gather
    from aligner.text.documents import read_documents

    reading = load_settings(settings_of(arguments)).recipe.reading
    lines: list[str] = []
    for document in read_documents(gather(version_at(arguments.file, arguments.lang)), reading):
        for warning in document.warnings:
            print(f"aligner: {warning}", file=sys.stderr)
        paragraph = None
        for sentence, text in zip(document.sentences, document.texts, strict=True):
            if arguments.paragraphs and lines and sentence.paragraph != paragraph:
                lines.append("")
            lines.append(text)
            paragraph = sentence.paragraph
    print("\n".join(lines))
    return 0
