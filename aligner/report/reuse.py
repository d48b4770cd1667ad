"""The pages of shared passages, and the notes that lead to them from a synopsis's margin."""

import heapq
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from itertools import groupby
from typing import NamedTuple
from urllib.parse import quote
from zlib import crc32

from markupsafe import Markup

from aligner.core.groups import Groups
from aligner.report.column import Column, text_attributes
from aligner.report.diff import same_language, successive_marks
from aligner.report.inline import inline
from aligner.report.names import file_name
from aligner.report.occurrences import Occurrence, Passage, read_passages
from aligner.report.templating import render
from aligner.tables.collation import Place
from aligner.tables.synopsis import reading_order
from aligner.tables.tables import Tables
from aligner.tables.witnesses import Witness

# Passages share this many files. It must stay, since it is part of their addresses.
_FILES = 256
_LISTED = 20
# In a long passage, the margin repeats its note after so many sentences.
_NOTE_EVERY = 12
_ALSO_IN = '<a class="also" href="{}" title="{}">also in <bdi>{}</bdi>{}</a>'


class _Cell(NamedTuple):
    ref: str
    text: Markup
    marked: bool


def passage_address(passage: Passage) -> str:
    """From the report's folder."""
    return f"{_file_of(passage.id)}#p-{quote(passage.id)}"


def _file_of(passage: str) -> str:
    return f"passages/{crc32(passage.encode()) % _FILES:02x}.html"


def document_file(name: str) -> str:
    return f"map/{file_name(name)}"


def reuse_names(tables: Tables) -> list[str]:
    links = tables.reuse.select("passage", "source_document", "target_document").unique().collect()
    documents = {*links["source_document"], *links["target_document"]}
    return sorted({*map(_file_of, links["passage"]), *map(document_file, documents)})


class Reuse:
    def __init__(self, tables: Tables, witnesses: Mapping[str, Witness]) -> None:
        self.passages, self.shared = read_passages(tables, witnesses)
        self._sides = {
            side: own for name, own in self.shared.items() for side in witnesses[name].sides
        }

    def longest(self) -> list[Passage]:
        return heapq.nsmallest(_LISTED, self.passages, key=lambda one: (-one.size, one.id))

    def notes(self, pair: str, side: str, root: str = "") -> dict[int, str]:
        """For the margin, by sentence. `root` leads from the page to the report's folder."""
        notes: dict[int, str] = defaultdict(str)
        for passage, own in self._sides.get((pair, side), ()):
            others, due = passage.besides(own), 0
            title = "; ".join(
                f"{other.witness.name}, {other.citation}" for other in others[:_LISTED]
            )
            more = f" +{len(others) - 1}" * (len(others) > 1)
            address, name = root + passage_address(passage), _breakable(others[0].witness.name)
            note = Markup(_ALSO_IN).format(address, title, name, more)
            for sentence in sorted(own.linked):
                if sentence >= due:
                    notes[sentence] += str(note)
                    due = sentence + _NOTE_EVERY
        return dict(notes)

    def locate(self, pair: str, side: str, column: Column, page: str) -> None:
        """Let each occurrence lead to the first page that shows its document."""
        for _, own in self._sides.get((pair, side), ()):
            own.address = own.address or f"{page}#{column.addresses[own.first]}"

    def files(self) -> Iterator[tuple[str, str]]:
        helpers = {"address": passage_address, "attributes": _attributes, "root": "../"}
        filed = sorted((_file_of(one.id), one.id, one) for one in self.passages)
        for name, own in groupby(filed, lambda found: found[0]):
            shown = [(passage, _rows(passage)) for *_, passage in own]
            page = render(
                "passages.html",
                title="A shared passage",
                shown=shown,
                document_page=_document_page,
                **helpers,
            )
            yield name, page
        for name, shared in self.shared.items():
            yield (
                document_file(name),
                render(
                    "document.html", title=name, shared=shared, anchor=map_anchor(name), **helpers
                ),
            )


def map_anchor(name: str) -> str:
    return f"d-{crc32(name.encode()):08x}"


def _breakable(path: str) -> Markup:
    return Markup("/<wbr>").join(path.split("/"))


def _document_page(occurrence: Occurrence) -> str:
    return quote(document_file(occurrence.witness.name))


def _attributes(occurrences: Sequence[Occurrence]) -> list[Markup]:
    return [text_attributes(own.excerpt, own.witness.name) for own in occurrences]


def _rows(passage: Passage) -> list[tuple[bool, list[_Cell | None]]]:
    """A cell an occurrence, and whether the row's sentences are linked."""
    excerpts = [own.excerpt for own in passage.occurrences.values()]
    comparable = cache(lambda a, b: same_language(excerpts[a], excerpts[b]))
    rows = []
    for linked, row in _alignment(passage):
        marks = successive_marks(excerpts, row, comparable) if linked else [[] for _ in row]
        cells: list[_Cell | None] = []
        for excerpt, indices, own in zip(excerpts, row, marks, strict=True):
            sentences = [excerpt.sentences[index] for index in indices]
            text = Markup(" ".join(inline(excerpt.text, sentence, own) for sentence in sentences))
            cells.append(_Cell(sentences[0].ref or "", text, bool(own)) if sentences else None)
        rows.append((linked, cells))
    return rows


def _alignment(passage: Passage) -> Iterator[tuple[bool, Sequence[Sequence[int]]]]:
    """Rows of the excerpts' sentences. What stands alone between two linked rows shares one."""
    excerpts = {str(number): own.excerpt for number, own in passage.occurrences.items()}
    firsts = {number: own.first for number, own in passage.occurrences.items()}
    groups: Groups[Place] = Groups()
    for link in passage.links:
        groups.join((str(number), sentence - firsts[number]) for number, sentence in link)
    ordered = map(groups.of, reading_order(excerpts, groups))
    for linked, run in groupby(ordered, lambda group: len(group) > 1):
        for group in run if linked else [[alone for (alone,) in run]]:
            yield linked, [sorted(i for own, i in group if own == key) for key in excerpts]
