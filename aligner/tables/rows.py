"""Turn the outcomes of many pairs into one Arrow table for each table name."""

import posixpath
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

import msgspec
import pyarrow as pa

from aligner.core.alignment import Alignment, Link
from aligner.core.document import Document, Pair, Version
from aligner.tables.paragraphs import paragraph_links
from aligner.tables.schema import SCHEMAS, SIDES

# Values in the order of the schema's columns.
Row = tuple[Any, ...]


class Outcome(NamedTuple):
    """A pair with its alignment, or with the message that says why it has none."""

    pair: Pair
    alignment: Alignment | None = None
    gold: Sequence[Link] | None = None
    error: str | None = None


def to_tables(outcomes: Iterable[Outcome]) -> dict[str, pa.Table]:
    rows: dict[str, list[Row]] = {name: [] for name in SCHEMAS}
    for outcome in outcomes:
        rows["pairs"].append(_pair_row(outcome))
        if (alignment := outcome.alignment) is None:
            continue
        pair = outcome.pair.id
        for side, document in zip(SIDES, (alignment.source, alignment.target), strict=True):
            rows["sentences"] += _sentence_rows(pair, side, document)
        rows["links"] += _link_rows(pair, alignment)
        rows["paragraphs"] += (
            (pair, number, link.source, link.target, link.kind, link.score, link.moved)
            for number, link in enumerate(paragraph_links(alignment))
        )
        rows["gold"] += ((pair, link.source, link.target) for link in outcome.gold or ())
        rows["unaided"] += (
            (pair, link.source, link.target, link.score) for link in alignment.unaided
        )
    return {name: to_table(rows[name], schema) for name, schema in SCHEMAS.items()}


def to_table(rows: Sequence[Row], schema: pa.Schema) -> pa.Table:
    structs = pa.array(rows, pa.struct(schema))
    return pa.Table.from_arrays(structs.flatten(), schema=schema)


def _pair_row(outcome: Outcome) -> Row:
    pair, alignment, gold, error = outcome
    if alignment is None:
        sides = (*_side_columns(pair.source, None), *_side_columns(pair.target, None))
        return pair.id, pair.work, "failed", error, (), None, 0, None, None, *sides
    return (
        *(pair.id, pair.work, "ok", None, alignment.warnings, alignment.signature),
        *(len(alignment.links), None if gold is None else len(gold)),
        msgspec.json.encode(alignment.corrections).decode() if alignment.corrections else None,
        *_side_columns(pair.source, alignment.source),
        *_side_columns(pair.target, alignment.target),
    )


def _side_columns(version: Version, document: Document | None) -> Row:
    # Folders are left out: tables get published, and a corpus gets moved.
    files = [posixpath.basename(file) for file in version.files]
    if document is None:
        return version.name, files, None, version.language, 0, None
    tail = document.text[document.sentences[-1].end if document.sentences else 0 :]
    return version.name, files, document.name, document.language, len(document), tail


def _sentence_rows(pair: str, side: str, document: Document) -> Iterator[Row]:
    end = 0
    for index, (sentence, text) in enumerate(zip(document.sentences, document.texts, strict=True)):
        yield pair, side, index, text, *sentence, document.text[end : sentence.start]
        end = sentence.end


def _link_rows(pair: str, alignment: Alignment) -> Iterator[Row]:
    for number, link in enumerate(alignment.links):
        yield (
            *(pair, number, link.source, link.target, *alignment.texts(link), link.kind),
            *(link.score, link.moved, link.corrected, link.change),
            *(link.source_only, link.target_only),
        )
