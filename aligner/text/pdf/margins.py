"""Takes out what stands around the text: running heads, page numbers and line numbers."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from aligner.text.pdf.columns import rows_of
from aligner.text.pdf.lines import Line
from aligner.text.pdf.notes import calls_in, opening_mark
from aligner.text.seams import is_closed
from aligner.text.structure.labels import roman_value

_NUMBER = re.compile(r"\d{1,5}|\b(?=[ivxl])l?x{0,4}(?:ix|iv|v?i{0,3})\b|^(?=[IVXL]+$)\w+")
_BARE_NUMBER = re.compile(
    r"(?:(?i:page|seite|p\.|s\.) )?[\W_]*(\d+|[ivxl]+)[\W_]*(?:(?:of|von) \d+|\d+)?"
)
# Heads alternate between left and right, and chapters open without one.
_NEIGHBOURS = (-4, -3, -2, -1, 1, 2, 3, 4)
# Lines enough for four rows of three columns.
_OUTERMOST = 12


class _Edge(NamedTuple):
    """A row at the top or the foot of a page."""

    page: int
    row: Line
    lines: list[Line]
    # There is room between it and the text.
    apart: bool
    # The row between it and the edge of the page.
    outer: Line | None

    @property
    def wording(self) -> str:
        return "".join(_NUMBER.sub("", self.row.text).split())


def remove_running_heads(pages: list[list[Line]], size: float, leading: float) -> dict[int, str]:
    """Returns the numbers printed on the pages, by page."""
    by_page = {n: list(_edges(n, lines, leading)) for n, lines in enumerate(pages)}
    edges = [edge for found in by_page.values() for edge in found]
    # A speaker's name or a refrain opens some pages too, but it stands within many more.
    anywhere = Counter(line.text for lines in pages for line in lines)
    placed = Counter((edge.row.text, round(edge.row.baseline)) for edge in edges)
    numbers: dict[int, str] = {}
    sure: set[Line] = set()
    for edge in edges:
        near = [
            other
            for step in _NEIGHBOURS
            for other in by_page.get(edge.page + step, ())
            if abs(other.row.baseline - edge.row.baseline) < size / 2
        ]
        own_place = 2 * placed[edge.row.text, round(edge.row.baseline)] > anywhere[edge.row.text]
        if (edge.apart or edge.outer is None) and (number := _page_number(edge, near, size)):
            numbers.setdefault(edge.page, number)
            sure.add(edge.row)
        elif own_place and _repeats(edge, near, size):
            sure.add(edge.row)
    for edge, number in list(_lone_numbers(edges, numbers, size, few_pages=len(pages) < 3)):
        numbers[edge.page] = number
        sure.add(edge.row)
    if len(pages) < 3:
        for edge, printed in _lone_heads(edges, size):
            numbers |= {edge.page: printed} if printed else {}
            sure.add(edge.row)
    # A head that names its own page's subject stands where the others do, and no text does.
    heights = Counter(round(line.baseline) for lines in pages for line in lines)
    of_heads = Counter(round(line.baseline) for e in edges if e.row in sure for line in e.lines)
    gone: set[Line | None] = {None}
    for edge in edges:
        height = round(edge.row.baseline)
        among_heads = 2 * of_heads[height] > heights[height] and edge.row.size <= 1.1 * size
        if edge.outer in gone and (edge.row in sure or among_heads):
            gone.add(edge.row)
            pages[edge.page] = [line for line in pages[edge.page] if line not in edge.lines]
    return numbers


def _edges(page: int, lines: list[Line], leading: float) -> Iterator[_Edge]:
    lines = sorted(lines, key=lambda line: line.baseline)
    calls = calls_in(lines)
    lines = lines[:_OUTERMOST] + lines[_OUTERMOST:][-_OUTERMOST:]
    rows = rows_of(lines) if lines else []
    for inward in (rows[:4], rows[:-5:-1]):
        gaps = [abs(a.baseline - b.baseline) for a, b in pairwise(inward)] + [2 * leading]
        apart = max((n for n, gap in enumerate(gaps[:2], 1) if gap > 1.15 * leading), default=0)
        for depth, (outer, row) in enumerate(pairwise([None, *inward[:3]])):
            if row is not None and opening_mark(row) not in calls:
                level = [e for e in lines if abs(e.baseline - row.baseline) < 0.5 * row.size]
                yield _Edge(page, row, level, depth < apart, outer)


def _repeats(edge: _Edge, near: list[_Edge], size: float) -> bool:
    same = sum(other.row.text == edge.row.text for other in near)
    return same >= (1 if edge.apart and edge.row.size < 1.3 * size else 2)


def _lone_numbers(
    edges: list[_Edge], numbers: dict[int, str], size: float, *, few_pages: bool
) -> Iterator[tuple[_Edge, str]]:
    """A number alone is a chapter's, unless it fits the count or there is nothing to count by."""
    offsets = {_value(number) - page for page, number in numbers.items()}
    for edge in edges:
        bare = _BARE_NUMBER.fullmatch(edge.row.text) if edge.outer is None else None
        if bare and edge.page not in numbers and edge.row.size < 1.25 * size:
            lone = few_pages and len(bare[1]) < 4 and not edge.row.text.endswith(".")
            if lone or _value(bare[1]) - edge.page in offsets:
                yield edge, bare[1]


def _lone_heads(edges: list[_Edge], size: float) -> Iterator[tuple[_Edge, str | None]]:
    """With no other page to go by: small type at the paper's edge, or a number far from words."""
    numbered = {edge.row: number for edge in edges if (number := _far_number(edge, size))}
    # The rows of a table of contents are numbered so too.
    listed = {edge.outer for edge in edges if edge.row in numbered}
    for edge in edges:
        if edge.apart and edge.outer is None and edge.row.size <= 1.1 * size:
            if edge.row in numbered and edge.row not in listed:
                yield edge, numbered[edge.row]
            elif edge.row.size < 0.9 * size and all(line.at_edge for line in edge.lines):
                yield edge, None


def _far_number(edge: _Edge, size: float) -> str | None:
    lines = sorted(edge.lines, key=lambda line: line.left)
    if len(lines) < 2 or is_closed(edge.row.text):
        return None
    ends = (lines[0], lines[1].left - lines[0].right), (lines[-1], lines[-1].left - lines[-2].right)
    far = (line.text for line, gap in ends if gap > 4 * size)
    return next((text for text in far if text.isdecimal() and len(text) < 4), None)


def _page_number(edge: _Edge, near: list[_Edge], size: float) -> str | None:
    """A number that counts on from page to page."""
    if edge.row.size > 1.25 * size:
        return None
    found = _NUMBER.findall(edge.row.text)
    for other in near:
        theirs = _NUMBER.findall(other.row.text)
        alike = edge.wording == other.wording
        for number in found if alike else _outermost(edge.row.text, found):
            wanted = _value(number) + other.page - edge.page
            if wanted in map(_value, theirs if alike else _outermost(other.row.text, theirs)):
                return str(number)
    return None


def _outermost(text: str, numbers: list[str]) -> list[str]:
    ends = text.strip("[]()-–— ").split() or [""]
    return [number for number in numbers if number in (ends[0], ends[-1])]


def _value(number: str) -> int:
    return int(number) if number.isdecimal() else roman_value(number)


def split_marginalia(lines: list[Line], size: float) -> tuple[list[Line], list[Line], list[Line]]:
    """The text, the small notes beside it, and the numbers of its lines."""
    long = [line for line in lines if len(line.text) > 20 and line.size > 0.95 * size]
    if len(long) < 4:
        return lines, [], []
    left, right = min(line.left for line in long), max(line.right for line in long)
    top, foot = min(line.baseline for line in long), max(line.baseline for line in long)
    beside = [line for line in lines if line.right < left or line.left > right]
    numbers = sorted((line for line in beside if line.text.isdecimal()), key=lambda n: n.baseline)
    every_line = 10 * len(numbers) > 9 * len(long)
    dropped = {line for line in numbers if every_line or line.text[-1] in "05"}
    if len(dropped) < len(numbers):
        dropped, numbers = set(), []
    notes = [
        line
        for line in beside
        if line.size < 0.95 * size and top <= line.baseline <= foot and not line.text.isdigit()
    ]
    dropped.update(notes)
    return [line for line in lines if line not in dropped], notes, numbers
