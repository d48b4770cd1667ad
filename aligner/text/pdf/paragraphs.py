"""Joins the lines of columns and pages into paragraphs."""

import math
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from aligner.text.blocks import (
    LINE_BREAK,
    Block,
    Call,
    IsCompound,
    LineNumber,
    Mark,
    Note,
    Passage,
    is_divided,
    tidy,
)
from aligner.text.marks import Marks
from aligner.text.pdf.lines import Line
from aligner.text.readers.plain import is_title
from aligner.text.seams import dangles, is_closed, starts_small

_BULLET = re.compile("[•◦▪‣\uf0b7]")
_LONGEST_HEADING = 200


class Column(NamedTuple):
    lines: list[Line]
    page: str
    # It is one of several side by side, or above each other.
    partial: bool = False
    # The lines with which a note begins.
    openings: Mapping[Line, Note] = {}
    # The notes that each line calls, by the offset in it.
    calls: Mapping[Line, list[tuple[int, Call]]] = {}
    numbers: Mapping[Line, LineNumber] = {}


class _Placed(NamedTuple):
    line: Line
    column: Column
    indent: float
    # What is left between its end and the margin.
    room: float


def paragraphs(
    columns: Sequence[Column],
    size: float,
    leading: float,
    is_compound: IsCompound,
    *,
    note_type: str | None = None,
) -> Iterator[Block]:
    """With a `note_type`, the columns hold notes."""
    run: list[_Placed] = []
    note = Note(None, note_type) if note_type else None
    lines = list(_place(columns))
    rooms = [placed.room for placed in lines if not is_closed(placed.line.text)]
    justified = sum(room < 0.3 * size for room in rooms) > max(0.8 * len(rooms), 5)
    for placed in lines:
        if run and not _runs_on(run, placed, leading / size, justified):
            yield from _block(run, size, is_compound, note)
            run = []
        # With no mark to go by, each paragraph is a note.
        if note and not run and not note.number:
            note = Note(None, note_type)
        note = placed.column.openings.get(placed.line, note)
        run.append(placed)
    yield from _block(run, size, is_compound, note)


def _place(columns: Sequence[Column]) -> Iterator[_Placed]:
    """A page of short lines takes its margin from the pages that are set like it."""
    edges = [(min(e.left for e in c.lines), max(e.right for e in c.lines)) for c in columns]
    margins = defaultdict(list)
    for column, (left, right) in zip(columns, edges, strict=True):
        margins[round(left / 4), column.partial].append(right)
    usual = {key: sorted(rights)[len(rights) // 2] for key, rights in margins.items()}
    starts = [line.text[0] for column in columns for line in column.lines]
    is_verse = len(starts) > 3 and sum(map(str.isupper, starts)) > 0.9 * len(starts)
    for column, (left, right) in zip(columns, edges, strict=True):
        margin = math.inf if is_verse else max(right, usual[round(left / 4), column.partial])
        yield from (_Placed(e, column, e.left - left, margin - e.right) for e in column.lines)


def _runs_on(run: list[_Placed], placed: _Placed, spacing: float, justified: bool) -> bool:
    before, last, line = run[-1], run[-1].line, placed.line
    if line in placed.column.openings or _BULLET.match(line.text):
        return False
    # A script without capitals does not show that a sentence goes on.
    caseless = line.text[0].isalpha() and line.text[0].title() == line.text[0].lower()
    if abs(last.size - line.size) > 0.08 * line.size:
        goes_on = starts_small(line.text) or (caseless and 3 * before.room < last.right - last.left)
        return goes_on and not is_closed(last.text) and last.size < 1.15 * line.size
    gap = line.baseline - last.baseline if before.column is placed.column else 0
    apart = gap > 1.25 * spacing * line.size
    # A quotation has a margin of its own. A centred line only looks as if it had.
    flush = any(
        abs(other.indent - before.indent) < 0.3 * line.size for other in (placed, *run[-2:-1])
    )
    room = min(before.room, abs(before.room - before.indent)) if flush else before.room
    full = room < line.first_word_width + 0.6 * line.size
    if caseless and not (apart or is_closed(last.text)) and 3 * room < last.right - last.left:
        return True
    if not is_closed(last.text) and (starts_small(line.text) or dangles(last.text)):
        return full or not apart or is_divided(last.text)
    if apart:
        return False
    indented = placed.indent > before.indent + 0.5 * line.size
    # The lines of an item hang under its first.
    hangs = len(run) == 1 and before.indent < 0.5 * line.size
    if not is_closed(last.text):
        ends_title = last.font != line.font and len(run) < 3 and run[0].line.font == last.font
        if ends_title and not (justified and room < 0.3 * line.size):
            return False
        return full and (len(run) == 1 or not indented)
    if justified:
        full = room < line.size or (
            len(run) > 1 and abs(run[-2].room - before.room) < 0.3 * line.size
        )
    return full and (not indented or (hangs and starts_small(line.text)))


def _block(
    run: list[_Placed], size: float, is_compound: IsCompound, note: Note | None
) -> Iterator[Block]:
    marks, place = Marks(), None
    for line, column, _, _ in run:
        if place != (place := (column.page, column.numbers.get(line))):
            marks.add("page", place[0])
            marks.add("line", place[1])
        written = 0
        calls = [Mark(offset, "call", call) for offset, call in column.calls.get(line, ())]
        for offset, kind, value in sorted([*calls, *_emphasis(line)], key=lambda mark: mark.offset):
            marks.passed(line.text[written:offset])
            marks.add(kind, value, opens=kind != "call")
            written = offset
        marks.passed(line.text[written:])
    text = tidy(LINE_BREAK.join(placed.line.text for placed in run), is_compound)
    if not text:
        return
    larger = run[0].line.size > 1.1 * size and len(text) < _LONGEST_HEADING
    heading = not note and (larger or (len(run) == 1 and is_title(text)))
    # The larger the type, the higher the heading.
    level = max(1, round(100 - 10 * run[0].line.size / size)) if heading and larger else None
    yield from marks.place([Block((Passage(text),), heading, note, level)])


def _emphasis(line: Line) -> Iterator[Mark]:
    for phrase, earlier in line.italics:
        start = -len(phrase)
        for _ in range(earlier + 1):
            if (start := line.text.find(phrase, start + len(phrase))) < 0:
                break
        else:
            yield Mark(start, "emphasis", True)
            yield Mark(start + len(phrase), "emphasis", False)
