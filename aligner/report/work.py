"""The page that shows all versions of a work in columns."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache
from itertools import pairwise
from typing import NamedTuple
from zlib import crc32

from aligner.core.alignment import Alignment
from aligner.core.document import PARATEXT, Pair
from aligner.core.groups import Groups
from aligner.core.natural import natural
from aligner.report.arrivals import stops_of
from aligner.report.chapters import ChapterRow, chapter_rows
from aligner.report.column import Column
from aligner.report.diff import same_language, successive_marks
from aligner.report.names import short_names
from aligner.report.notes import Passage, below_hosts, called_by
from aligner.report.rows import (
    Row,
    Sign,
    count_kinds,
    differ_in_spelling,
    opens_paragraph,
    role_classes,
    roles_in,
)
from aligner.report.templating import render
from aligner.tables.synopsis import Synopsis


class ShownPair(NamedTuple):
    """What a work's page takes over from the page of one of its pairs."""

    pair: Pair
    alignment: Alignment
    packed_words: str | None
    # HTML for each side's margin, by sentence.
    notes: Sequence[Mapping[int, str]]


# Each pair, by the numbers of its two columns.
_Placed = Mapping[tuple[int, int], ShownPair]


def in_reading_order(synopsis: Synopsis, pairs: Sequence[Pair]) -> Synopsis:
    """The oldest version first, whichever is the base: by their names, where those tell.

    They do if they are numbered, or were paired by them. Otherwise sources stay before targets.
    """
    names = synopsis.versions
    numbered = all(name[:1].isdigit() for name in names)
    alike = len({re.sub(r"\d+", "", name) for name in names}) == 1
    paired = all(pair.id.endswith(f"--{pair.source.name}--{pair.target.name}") for pair in pairs)
    if not (numbered or alike or paired):
        return synopsis
    return replace(synopsis, versions={name: names[name] for name in sorted(names, key=natural)})


def work_page(
    work: str,
    synopsis: Synopsis,
    pair_pages: Mapping[str, Sequence[str]],
    outdated: Mapping[str, str],
    root: str,
    uncollated: str | None = None,
    pairs: Sequence[ShownPair] = (),
) -> str:
    """`pair_pages` has the two versions' names for each address.

    `outdated` has the errors of the pairs that show their last good result.
    """
    placed = {synopsis.places_of(own.pair): own for own in pairs}
    notes = {
        place: margin
        for places, own in placed.items()
        for place, margin in zip(places, own.notes, strict=True)
        if margin
    }
    labels = short_names(list(synopsis.versions))
    columns = [
        Column(document, labels[place], f"v{crc32(name.encode()):x}", notes.get(place))
        for place, (name, document) in enumerate(synopsis.versions.items())
    ]
    passages = [[passage[name] for name in synopsis.versions] for passage in synopsis.passages]
    rows = _rows(columns, passages, _language_test(columns, placed))
    return render(
        "work.html",
        title=work,
        root=root,
        columns=columns,
        rows=rows,
        counts=count_kinds(rows),
        chapters=dict(_chapters(columns, placed)),
        wordings=dict(_wordings(placed)),
        pair_pages=pair_pages,
        outdated=outdated,
        uncollated=uncollated,
    )


def _chapters(
    columns: Sequence[Column], placed: _Placed
) -> Iterator[tuple[tuple[str, str], list[ChapterRow]]]:
    for (first, second), own in placed.items():
        source, target = columns[first], columns[second]
        if len(rows := chapter_rows(own.alignment, source, target)) > 1:
            yield (source.name, target.name), rows


def _wordings(placed: _Placed) -> Iterator[tuple[tuple[int, int], str]]:
    """Of just enough pairs to connect the versions, since all pairs of many would be very large."""
    connected: Groups[int] = Groups()
    for (first, second), own in placed.items():
        if own.packed_words and second not in connected.of(first):
            connected.join((first, second))
            yield (first, second), own.packed_words


def _language_test(columns: Sequence[Column], placed: _Placed) -> Callable[[int, int], bool]:
    """Whether two columns are in one language. Where they are a pair, its page says the same."""
    known = {frozenset(places): own.alignment.one_language for places, own in placed.items()}

    @cache
    def in_one_language(first: int, second: int) -> bool:
        ours, theirs = columns[first], columns[second]
        found = known.get(frozenset((first, second)))
        return same_language(ours.document, theirs.document) if found is None else found

    return in_one_language


def _rows(
    columns: Sequence[Column], passages: Sequence[Passage], comparable: Callable[[int, int], bool]
) -> list[Row]:
    """A row a passage, and an arrival where a version that moved the passage has it."""
    documents = [column.document for column in columns]
    stops = list(stops_of(columns, passages))
    departures = {stop.passage: stop.own for stop, arrival in stops if not arrival}
    hosts = called_by([stop.own for stop, _ in stops], [column.calls for column in columns])
    rows = []
    for at in below_hosts(len(stops), hosts):
        (number, own), arrival = stops[at]
        passage = passages[number]
        marks = successive_marks(documents, passage, comparable)
        if arrival:
            signs = [_way_back(columns, departures[number])]
        else:
            signs = [*_moves(columns, passage, own)]
        if (roles := roles_in(columns, passage)) <= PARATEXT:
            kinds = ["paratext"]
            signs.append(Sign("paratext", min(roles)))
        else:
            signs += () if arrival else _gaps(columns, passage)
            kinds = list(dict.fromkeys(sign.kind for sign in signs))
            if any(marks) and not arrival:
                kinds += ["revised", *["spelling-only"] * differ_in_spelling(marks)]
        kinds += ["arrival"] * arrival + role_classes(columns, passage)
        cells = [
            column.cell(home if arrival else indices, marked, copy=not home)
            for column, indices, home, marked in zip(columns, passage, own, marks, strict=True)
        ]
        rows.append(Row(kinds, cells, opens_paragraph(columns, own), signs))
    for above, row in pairwise(row for row in rows if "notes" not in row.kinds):
        row.continues = bool(row.signs) and above.signs == row.signs
    return rows


def _gaps(columns: Sequence[Column], passage: Passage) -> Iterator[Sign]:
    for column, (old, new) in zip(columns[1:], pairwise(passage), strict=True):
        if bool(old) != bool(new):
            kind = "added" if new else "cut"
            yield Sign(kind, f"{kind} in {column.name}")


def _moves(columns: Sequence[Column], passage: Passage, own: Passage) -> Iterator[Sign]:
    for column, indices, home in zip(columns, passage, own, strict=True):
        if indices and not home:
            label = f"moved in {column.name} to {column.references[indices[0]]}"
            yield Sign("moved", label, column.addresses[indices[0]])


def _way_back(columns: Sequence[Column], departure: Passage) -> Sign:
    column, (first, *_) = next(side for side in zip(columns, departure, strict=True) if side[1])
    label = f"moved from {column.references[first]} in {column.name}"
    return Sign("moved", label, column.addresses[first])
