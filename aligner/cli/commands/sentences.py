"""Show what the aligner reads in a file, one sentence on each line."""

import argparse
import sys
from collections.abc import Sequence

from aligner.cli.options import add_settings, introduce, settings_of
from aligner.core.document import Document
from aligner.settings.sections import Reading

_REFERENCES = ("ref", "role", "file", "section", "page", "edition_line")


def configure(parser: argparse.ArgumentParser) -> None:
    introduce(parser, "FILE", "draft.xml --witness A --references")
    parser.add_argument("file", metavar="FILE", help="a file, or a folder of files in order")
    parser.add_argument("--lang", help="its language, such as de (default: marked or detected)")
    form = parser.add_mutually_exclusive_group()
    form.add_argument(
        "--paragraphs", action="store_true", help="put a blank line between paragraphs"
    )
    form.add_argument(
        "--references",
        action="store_true",
        help=f"print TSV with {', '.join(_REFERENCES)} and text",
    )
    add_settings(parser, only=Reading.__struct_fields__)


def main(arguments: argparse.Namespace) -> int:
    from aligner.corpus.versions import version_at
    from aligner.settings.loading import load_settings
    from aligner.text.bundle import gather
    from aligner.text.documents import read_documents

    reading = load_settings(settings_of(arguments)).recipe.reading
    documents = list(read_documents(gather(version_at(arguments.file, arguments.lang)), reading))
    for warning in (warning for document in documents for warning in document.warnings):
        print(f"aligner: {warning}", file=sys.stderr)
    if arguments.references:
        print(_with_references(documents), end="")
    else:
        print("\n".join(_lines(documents, arguments.paragraphs)))
    return 0


def _lines(documents: Sequence[Document], paragraphs: bool) -> list[str]:
    lines: list[str] = []
    for document in documents:
        paragraph = None
        for sentence, text in zip(document.sentences, document.texts, strict=True):
            if paragraphs and lines and sentence.paragraph != paragraph:
                lines.append("")
            lines.append(text)
            paragraph = sentence.paragraph
    return lines


def _with_references(documents: Sequence[Document]) -> str:
    from aligner.export.records import as_cell, tsv

    rows = (
        [*(as_cell(getattr(sentence, name)) for name in _REFERENCES), as_cell(text)]
        for document in documents
        for sentence, text in zip(document.sentences, document.texts, strict=True)
    )
    return tsv([*_REFERENCES, "text"], rows)
