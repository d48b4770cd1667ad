"""Formats with a record a link: TSV and JSON Lines."""

import csv
import io
import json
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from aligner.export.selection import Selection, plain
from aligner.tables.kinds import KINDS_OF_CHANGE
from aligner.tables.references import references_of, section_name

# Apostrophes count too, so that taking one off always gives the text back.
_FORMULA = re.compile(r"'*\s*[-+=@]")
# Legal in JSON, but some readers end a line at them.
_LINE_ENDS = re.compile("[\x85\u2028\u2029]")


class Row(NamedTuple):
    """A link as a spreadsheet shows it."""

    link: int
    source_text: str
    target_text: str
    kind: str
    score: float
    moved: bool
    corrected: bool
    change: float | None
    source: str
    target: str
    source_ref: str
    target_ref: str
    source_section: str
    target_section: str
    source_page: str
    target_page: str
    role: str
    words_added: bool | None
    words_dropped: bool | None
    number_changed: bool | None
    name_changed: bool | None
    negation_changed: bool | None
    spelling_only: bool | None


def rows(selection: Selection) -> Iterator[Row]:
    for number, link in selection.links():
        cells = (
            number,
            *selection.texts(link),
            link.kind,
            round(link.score, 4),
            link.moved,
            link.corrected,
            None if link.change is None else round(link.change, 4),
            " ".join(map(str, link.source)),
            " ".join(map(str, link.target)),
            *map(as_cell, references_of(selection.alignment, link)),
            *(getattr(link, kind) for kind in KINDS_OF_CHANGE),
        )
        yield Row._make(cells)


def as_cell(value: str | Sequence[str] | None) -> str:
    """A reference, or a path of sections."""
    return plain(value if isinstance(value, str) else section_name(value or ()))


def write_tsv(selection: Selection) -> dict[str, bytes]:
    return {selection.file: tsv(Row._fields, rows(selection)).encode()}


def tsv(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    output = io.StringIO()
    writer = csv.writer(output, csv.excel_tab, lineterminator="\n")
    writer.writerow(header)
    writer.writerows(map(_inert, row) for row in rows)
    return output.getvalue()


def _inert(cell: object) -> object:
    return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell


def write_jsonl(selection: Selection) -> dict[str, bytes]:
    """The one format that keeps every character of the text."""
    alignment, encode = selection.alignment, json.JSONEncoder(ensure_ascii=False).encode
    source, target = alignment.source, alignment.target
    lines = []
    for number, link in selection.links():
        source_text, target_text = alignment.texts(link)
        record = {
            "pair": selection.pair.id,
            "link": number,
            "source": link.source,
            "target": link.target,
            "source_text": source_text,
            "target_text": target_text,
            "kind": link.kind,
            "score": link.score,
            "moved": link.moved,
            "corrected": link.corrected,
            "change": link.change,
            "source_ids": [source.sentences[index].xml_id for index in link.source],
            "target_ids": [target.sentences[index].xml_id for index in link.target],
            **references_of(alignment, link)._asdict(),
            **{kind: getattr(link, kind) for kind in KINDS_OF_CHANGE},
        }
        lines.append(encode(record) + "\n")
    escaped = _LINE_ENDS.sub(lambda found: f"\\u{ord(found[0]):04x}", "".join(lines))
    return {selection.file: escaped.encode()}
