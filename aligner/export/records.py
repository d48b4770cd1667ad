"""Formats with a record a link: TSV and JSON Lines."""

import csv
import io
import json
import re
from collections.abc import Iterator
from typing import NamedTuple

from aligner.export.selection import Selection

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


def rows(selection: Selection) -> Iterator[Row]:
    for number, link in selection.links():
        yield Row(
            number,
            *selection.texts(link),
            link.kind,
            round(link.score, 4),
            link.moved,
            link.corrected,
            None if link.change is None else round(link.change, 4),
            " ".join(map(str, link.source)),
            " ".join(map(str, link.target)),
        )


def write_tsv(selection: Selection) -> dict[str, bytes]:
    output = io.StringIO()
    writer = csv.writer(output, csv.excel_tab, lineterminator="\n")
    writer.writerow(Row._fields)
    writer.writerows(
        row._replace(source_text=_inert(row.source_text), target_text=_inert(row.target_text))
        for row in rows(selection)
    )
    return {selection.file: output.getvalue().encode()}


def _inert(text: str) -> str:
    return f"'{text}" if _FORMULA.match(text) else text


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
        }
        lines.append(encode(record) + "\n")
    escaped = _LINE_ENDS.sub(lambda found: f"\\u{ord(found[0]):04x}", "".join(lines))
    return {selection.file: escaped.encode()}
