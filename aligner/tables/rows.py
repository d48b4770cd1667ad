"""Turn the outcomes of many pairs into one Arrow table for each table name."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

import msgspec
import pyarrow as pa

from aligner.core.alignment import Alignment, Link
from aligner.core.document import Document, Pair, Version
from aligner.core.locations import name_of, without_folders
from aligner.tables.paragraphs import paragraph_links
from aligner.tables.references import first_sentence, references_of, section_name
from aligner.tables.schema import SCHEMAS, SIDES
from aligner.tables.sections import section_links
from aligner.tables.words import words_table

# Values by column. The schema picks its columns from them, and one that is missing is null.
Row = dict[str, Any]


class Outcome(NamedTuple):
    """A pair with its alignment, or with the message that says why it has none."""

    pair: Pair
    alignment: Alignment | None = None
    gold: Sequence[Link] | None = None
    error: str | None = None
    # Why the pair's gold file could not be used.
    gold_error: str | None = None

    @property
    def warnings(self) -> list[str]:
        found = self.alignment.warnings if self.alignment else ()
        return [self.pair.without_folders(warning) for warning in found]


def to_tables(outcomes: Iterable[Outcome]) -> dict[str, pa.Table]:
    rows: defaultdict[str, list[Row]] = defaultdict(list)
    alignments = {}
    for outcome in outcomes:
        rows["pairs"].append(_pair_row(outcome))
        if (alignment := outcome.alignment) is None:
            continue
        pair = outcome.pair.id
        alignments[pair] = alignment
        for side, document in zip(SIDES, (alignment.source, alignment.target), strict=True):
            rows["sentences"] += _sentence_rows(pair, side, document)
        rows["links"] += link_rows(pair, alignment)
        rows["sections"] += section_rows(pair, alignment)
        rows["paragraphs"] += _link_rows(pair, paragraph_links(alignment))
        rows["gold"] += _link_rows(pair, outcome.gold or ())
        rows["unaided"] += _link_rows(pair, alignment.unaided)
    tables = {name: to_table(rows[name], schema) for name, schema in SCHEMAS.items()}
    return tables | {"words": words_table(alignments)}


def to_table(rows: Iterable[Row | tuple[Any, ...]], schema: pa.Schema) -> pa.Table:
    structs = pa.array(list(rows), pa.struct(schema))
    return pa.Table.from_arrays(structs.flatten(), schema=schema)


def _pair_row(outcome: Outcome) -> Row:
    pair, alignment, error = outcome.pair, outcome.alignment, outcome.error
    row: Row = {
        "pair": pair.id,
        "work": pair.work,
        "status": "ok" if alignment else "failed",
        "error": error and pair.without_folders(error),
        "outdated": False,
        "warnings": outcome.warnings,
        "links": len(alignment.links) if alignment else 0,
        "gold_links": None if outcome.gold is None else len(outcome.gold),
        "gold_error": outcome.gold_error and pair.without_folders(outcome.gold_error),
    }
    if alignment:
        row["signature"] = without_folders(alignment.signature)
        row["related"] = alignment.related
        row["one_language"] = alignment.one_language
        if alignment.corrections:
            row["corrections"] = msgspec.json.encode(alignment.corrections).decode()
    for side in SIDES:
        columns = _side_columns(getattr(pair, side), getattr(alignment, side, None))
        row |= {f"{side}_{name}": value for name, value in columns.items()}
    return row


def _side_columns(version: Version, document: Document | None) -> Row:
    # Folders are left out: tables get published, and a corpus gets moved.
    row = {"version": version.name, "files": list(map(name_of, version.files))}
    if document is None:
        return row | {"lang": version.language, "sentences": 0}
    return row | {
        "name": document.name,
        "lang": document.language,
        "date": document.date,
        "sentences": len(document),
        "tail": document.text[document.sentences[-1].end if document.sentences else 0 :],
    }


def _sentence_rows(pair: str, side: str, document: Document) -> Iterator[Row]:
    end = 0
    for index, (sentence, text) in enumerate(zip(document.sentences, document.texts, strict=True)):
        before, end = document.text[end : sentence.start], sentence.end
        yield dict(
            sentence._asdict(), pair=pair, side=side, sentence=index, text=text, before=before
        )


def link_rows(pair: str, alignment: Alignment) -> Iterator[Row]:
    for link, row in zip(alignment.links, _link_rows(pair, alignment.links), strict=True):
        row["source_text"], row["target_text"] = alignment.texts(link)
        row |= references_of(alignment, link)._asdict()
        yield row


def section_rows(pair: str, alignment: Alignment) -> Iterator[Row]:
    for number, link in enumerate(section_links(alignment)):
        row: Row = dict(link._asdict(), pair=pair, link=number, kind=link.kind, fate=link.fate)
        for side in SIDES:
            chapters = getattr(link, side)
            openings = [chapter.opening for chapter in chapters]
            row[side] = [section_name(chapter.section) for chapter in chapters]
            row[f"{side}_sentences"] = sum(len(chapter.sentences) for chapter in chapters)
            row[f"{side}_first"] = openings[0] if openings else None
            row[f"{side}_ref"] = first_sentence(getattr(alignment, side), openings).ref
            row[f"{side}_sections"] = [chapter.section for chapter in chapters]
        yield row


def _link_rows(pair: str, links: Iterable[Link]) -> Iterator[Row]:
    for number, link in enumerate(links):
        yield dict(link._asdict(), pair=pair, link=number, kind=link.kind)
