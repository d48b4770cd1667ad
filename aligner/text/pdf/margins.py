"""Takes out what stands around the text: running heads, page numbers and line numbers."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from aligner.text.pdf.columns import rows_of
from aligner.text.pdf.lines import Line
from aligner.text.pdf.notes import is_called

_NUMBER = re.compile(r"\d{1,5}|\b(?=[ivxl])l?x{0,4}(?:ix|iv|v?i{0,3})\b|^(?=[IVXL]+$)\w+")
_BARE_NUMBER = re.compile(
    r"(?:(?i:page|seite|p\.|s\.) )?[\W_]*(\d+|[ivxl]+)[\W_]*(?:(?:of|von) \d+|\d+)?"
)
_ROMAN = {"i": 1, "v": 5, "x": 10, "l": 50}
# Heads alternate between left and right, and chapters open without one.
_NEIGHBOURS = (-4, -3, -2, -1, 1, 2, 3, 4)


class _Edge(NamedTuple):
    """A row at the top or the foot of a page, with room between it and the text."""

    page: int
    row: Line
    lines: list[Line]

    @property
    def wording(self) -> str:
        return "".join(_NUMBER.sub("", self.row.text).split())


def remove_running_heads(pages: list[list[Line]], size: float, leading: float) -> dict[int, str]:
    """Returns the numbers printed on the pages, by page."""
    edges = [edge for n, lines in enumerate(pages) for edge in _edges(n, lines, size, leading)]
    places: defaultdict[int, list[_Edge]] = defaultdict(list)
    for edge in edges:
        places[edge.page].append(edge)
    numbers: dict[int, str] = {}
    sure = set()
    for edge in edges:
        near = [
            other
            for step in _NEIGHBOURS
            for other in places.get(edge.page + step, ())
            if abs(other.row.baseline - edge.row.baseline) < size
        ]
        if number := _page_number(edge, near, size):
            numbers[edge.page] = number
        if number or any(_repeats(edge, other, size) for other in near):
            sure.add(edge.row)
    # A head that names its own page's subject stands where the others do, and no text does.
    heights = Counter(round(line.baseline) for lines in pages for line in lines)
    of_heads = Counter(round(line.baseline) for e in edges if e.row in sure for line in e.lines)
    for edge in edges:
        height = round(edge.row.baseline)
        if edge.row in sure or (
            2 * of_heads[height] > heights[height] and edge.row.size <= 1.1 * size
        ):
            pages[edge.page] = [line for line in pages[edge.page] if line not in edge.lines]
    return numbers


def _edges(page: int, lines: list[Line], size: float, leading: float) -> Iterator[_Edge]:
    rows = rows_of(lines) if lines else []
    taken: list[Line] = []
    for inward in (rows[:4], rows[:-5:-1]):
        gaps = [abs(a.baseline - b.baseline) for a, b in pairwise(inward)] + [2 * leading]
        apart = [n for n, gap in enumerate(gaps[:2], 1) if gap > 1.15 * leading]
        # A number needs no room to be known.
        for row in inward[: max(apart, default=0)] or [
            r for r in inward[:1] if _looks_apart(r, size)
        ]:
            if row not in taken and not is_called(row, rows):
                taken.append(row)
                level = [e for e in lines if abs(e.baseline - row.baseline) < 0.5 * row.size]
                yield _Edge(page, row, level)


def _looks_apart(row: Line, size: float) -> bool:
    words = row.text.split()
    return row.size < 0.95 * size or words[0].isdigit() or words[-1].isdigit() or row.text.isupper()


def _repeats(edge: _Edge, other: _Edge, size: float) -> bool:
    """Headings such as "Chapter 2" and "Chapter 3" differ in a number that is not the page's."""
    return edge.row.text == other.row.text and (
        edge.row.size < 1.3 * size or abs(edge.page - other.page) < 3
    )


def _page_number(edge: _Edge, near: list[_Edge], size: float) -> str | None:
    """A number that counts on from page to page, or that stands alone."""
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
    bare = _BARE_NUMBER.fullmatch(edge.row.text)
    return bare[1] if bare and len(bare[1]) < 4 and not edge.row.text.endswith(".") else None


def _outermost(text: str, numbers: list[str]) -> list[str]:
    ends = text.strip("[]()-–— ").split() or [""]
    return [number for number in numbers if number in (ends[0], ends[-1])]


def _value(number: str) -> int:
    if number.isdecimal():
        return int(number)
    values = [_ROMAN[letter] for letter in number.lower()]
    return sum(-value if value < later else value for value, later in pairwise([*values, 0]))


def split_marginalia(lines: list[Line], size: float) -> tuple[list[Line], list[Line]]:
    """The text, and the small notes beside it. Line numbers are in neither."""
    long = [line for line in lines if len(line.text) > 20 and line.size > 0.95 * size]
    if len(long) < 4:
        return lines, []
    left, right = min(line.left for line in long), max(line.right for line in long)
    top, foot = min(line.baseline for line in long), max(line.baseline for line in long)
    beside = [line for line in lines if line.right < left or line.left > right]
    numbers = sorted((line for line in beside if line.text.isdecimal()), key=lambda n: n.baseline)
    every_line = 10 * len(numbers) > 9 * len(long)
    dropped = {line for line in numbers if every_line or line.text[-1] in "05"}
    if len(dropped) < len(numbers):
        dropped.clear()
    notes = [
        line
        for line in beside
        if line.size < 0.95 * size and top <= line.baseline <= foot and not line.text.isdigit()
    ]
    dropped.update(notes)
    return [line for line in lines if line not in dropped], notes
