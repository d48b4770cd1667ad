"""The lines of a PDF page and where they stand, as PDFium reports them."""

import ctypes
import math
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby, pairwise
from typing import Any

import pypdfium2.raw as pdfium

from aligner.text.scripts import IDEOGRAPHIC

RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹"
RAISE = str.maketrans("0123456789", RAISED)
# PDFium writes a hyphen at a line's end as one of these, and no line end after it.
_HYPHENS = "\x02\ufffe"
_FRAGMENT = re.compile(f"\\S(?:[^\r\n{_HYPHENS}]*[^\\s{_HYPHENS}])?[{_HYPHENS}]?")
_WORD = re.compile(r"\S+")
_FIRST_WORD = re.compile(f"[{IDEOGRAPHIC}]{{1,2}}|[^\\s{IDEOGRAPHIC}]+")
_IDEOGRAPH = re.compile(f"[{IDEOGRAPHIC}]")
_INK = re.compile(r"[^\W\d]{2}")
_LETTERS = re.compile(r"\w+")
_ITALIC = re.compile(rb"(?i)italic|oblique|kursiv|-\w*it$|cmti|sfti")
_DIGITS = re.compile("[0-9]+")
_EDGE_NUMBER = re.compile(r"^\d{1,4}( )|( )\d{1,4}$")
_RIGHT_TO_LEFT = re.compile("[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]")

Range = tuple[int, int]


@dataclass(slots=True, eq=False)
class Line:
    """In points, turned so that lines run to the right and follow each other downwards."""

    text: str
    left: float
    right: float
    baseline: float
    size: float
    font: bytes
    first_word_width: float
    # Its place in the order in which the page is drawn.
    order: int
    # It does not run as the page's text does: a stamp, a watermark or an axis.
    askew: bool = False
    # Each phrase in italics, and how often the line has the same letters before it.
    italics: tuple[tuple[str, int], ...] = ()


class TextPage:
    def __init__(self, page: Any) -> None:
        # The handle lives as long as its owner does.
        self._owner, self._page = page, page.raw
        count = max(page.count_chars(), 0)
        buffer = (ctypes.c_ushort * (2 * count + 1))()
        length = pdfium.FPDFText_GetText(self._page, 0, count, buffer) - 1
        # A character here for each of PDFium's, so that their numbers agree.
        self._text = bytes(buffer)[: 2 * length].decode("utf-16-le", "replace")
        if not len(self._text) == length == count:
            units = (pdfium.FPDFText_GetUnicode(self._page, index) for index in range(count))
            self._text = "".join(chr(min(unit, 0x10FFFF)) for unit in units)
        self._box, self._matrix = pdfium.FS_RECTF(), pdfium.FS_MATRIX()
        self._x, self._y = ctypes.c_double(), ctypes.c_double()
        self._name = ctypes.create_string_buffer(128)
        self._stacked = self._mirrored = False
        self._along = self._down = (0, 0)

    def lines(self) -> list[Line]:
        fragments = [match.span() for match in _FRAGMENT.finditer(self._text)]
        if not fragments:
            return []
        longest = sorted(fragments, key=lambda fragment: fragment[0] - fragment[1])[:5]
        x, y = Counter(map(self._direction, longest)).most_common(1)[0][0]
        # Stacked letters may come as a line each.
        if len(fragments) > 20 and 6 * len(fragments) > len(self._text):
            steps = pairwise(self._origin(start) for start, _ in fragments[:200])
            down = sum(abs(a[0] - b[0]) < 1 and a[1] > b[1] for a, b in steps)
            wide = len(_IDEOGRAPH.findall(self._text)) > len(fragments) / 2
            self._stacked = wide and 2 * down > len(fragments[:200])
            x, y = (0, -1) if self._stacked else (x, y)
        self._along, self._down = (x, y), (y, -x)
        if 3 * len(_RIGHT_TO_LEFT.findall(self._text)) > len(self._text):
            self._along, self._mirrored = (-x, -y), True
        gutters = self._gutters(longest)
        pieces = [piece for fragment in fragments for piece in self._divide(fragment, gutters)]
        return [self._line(group) for group in self._rejoin(pieces)]

    def _direction(self, fragment: Range) -> tuple[int, int]:
        """That of the letters, unless they are stacked, as in Japanese."""
        start, end = fragment
        (x0, y0), (x1, y1) = self._origin(start), self._origin(end - 1)
        pdfium.FPDFText_GetMatrix(self._page, start, self._matrix)
        angle = math.atan2(self._matrix.b, self._matrix.a)
        if abs(angle) < 0.1 and end - start > 3 and y0 - y1 > 3 * abs(x1 - x0):
            return 0, -1
        return round(1.4 * math.cos(angle)), round(1.4 * math.sin(angle))

    def _origin(self, index: int) -> tuple[float, float]:
        pdfium.FPDFText_GetCharOrigin(self._page, index, self._x, self._y)
        return self._x.value, self._y.value

    def _baseline(self, index: int) -> float:
        x, y = self._origin(index)
        return x * self._down[0] + y * self._down[1]

    def _size(self, index: int) -> float:
        pdfium.FPDFText_GetMatrix(self._page, index, self._matrix)
        scale = math.hypot(self._matrix.c, self._matrix.d)
        return abs(pdfium.FPDFText_GetFontSize(self._page, index)) * scale or 1.0

    def _font(self, index: int) -> bytes:
        pdfium.FPDFText_GetFontInfo(self._page, index, self._name, len(self._name), None)
        return self._name.value

    def _edges(self, index: int) -> tuple[float, float]:
        box, (x, y) = self._box, self._along
        pdfium.FPDFText_GetLooseCharBox(self._page, index, box)
        one, other = box.left * x + box.bottom * y, box.right * x + box.top * y
        return (one, other) if one < other else (other, one)

    def _extent(self, start: int, end: int) -> tuple[float, float]:
        """From right to left, the first and last characters need not be the outermost."""
        if self._mirrored:
            edges = [self._edges(i) for i in range(start, end) if not self._text[i].isspace()]
            return min(edges)[0], max(edges)[1]
        first, last = self._edges(start), self._edges(end - 1)
        return min(first[0], last[0]), max(first[1], last[1])

    def _gaps(self, fragment: Range) -> list[tuple[float, float, Range]]:
        """The wide spaces: where each begins and ends, on the page and in the text."""
        words = [word.span() for word in _WORD.finditer(self._text, *fragment)]
        extents, wide = [self._extent(*word) for word in words], 0.8 * self._size(fragment[0])
        return [
            (extents[n][1], extents[n + 1][0], (words[n][1], words[n + 1][0]))
            for n in range(len(words) - 1)
            if extents[n + 1][0] - extents[n][1] > wide
        ]

    def _gutters(self, sample: list[Range]) -> list[int]:
        """A page that is drawn row by row has lines that run on through its columns."""
        if not any(map(self._gaps, sample[:2])):
            return []
        ends = Counter(round(end) for line in sample for _, end, _ in self._gaps(line))
        return [end for end, count in ends.items() if 2 * count > len(sample)]

    def _divide(self, fragment: Range, gutters: list[int]) -> list[Range]:
        """At the gutters, and beside a number that may be the line's."""
        start, end = fragment
        if not (gutters or self._text[start].isdigit() or self._text[end - 1].isdigit()):
            return [fragment]
        numbers = {
            start + m.start(m.lastindex or 0) for m in _EDGE_NUMBER.finditer(self._text[start:end])
        }
        pieces = []
        for left, right, (before, after) in self._gaps(fragment) if gutters or numbers else ():
            if before in numbers or any(left < gutter < right + 1 for gutter in gutters):
                pieces.append((start, before))
                start = after
        return [*pieces, (start, end)]

    def _rejoin(self, pieces: list[Range]) -> list[list[Range]]:
        """PDFium may start a new line at a raised or lowered character."""
        groups: list[list[Range]] = []
        for piece in pieces:
            if groups and self._touch(groups[-1][-1][1] - 1, piece[0]):
                groups[-1].append(piece)
            else:
                groups.append([piece])
        return groups

    def _touch(self, last: int, first: int) -> bool:
        gap = self._edges(first)[0] - self._edges(last)[1]
        if abs(gap) > 30:
            return False
        size = max(self._size(last), self._size(first))
        return (
            abs(gap) < 0.7 * size and abs(self._baseline(first) - self._baseline(last)) < 0.6 * size
        )

    def _line(self, group: list[Range]) -> Line:
        start, end = max(group, key=lambda piece: piece[1] - piece[0])
        # A letter from the middle, since a drop capital or a note's mark has a size of its own.
        middle = _INK.search(self._text, (start + end) // 2, end) or _INK.search(
            self._text, start, end
        )
        index = middle.end() - 1 if middle else start
        size = self._size(index)
        askew = not self._stacked and end - start > 3 and self._is_askew(start, end)
        baseline = self._baseline(index)
        text = self._with_raised(group[0], size, baseline)
        for before, piece in pairwise(group):
            gap = self._extent(*piece)[0] - self._extent(*before)[1]
            text += " " * (gap > 0.15 * size) + self._with_raised(piece, size, baseline)
        if text[-1] in _HYPHENS:
            text = text[:-1] + "-"
        if not text.isprintable():
            text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        first, last = group[0][0], group[-1][1]
        word = _FIRST_WORD.match(self._text, first, group[0][1])
        word_left, word_right = self._extent(first, word.end() if word else first + 1)
        left, right = self._extent(first, last)
        return Line(
            text,
            min(left, word_left),
            max(right, word_right),
            baseline,
            size,
            self._font(index),
            word_right - word_left,
            first,
            askew,
            tuple(phrase for piece in group for phrase in self._italics(first, *piece)),
        )

    def _italics(self, line_start: int, start: int, end: int) -> Iterator[tuple[str, int]]:
        """Most lines are drawn in one piece, which spares asking for the font of each word."""
        in_one = self._drawn_by(start) == self._drawn_by(end - 1)
        if in_one and not self._is_italic(start):
            return
        words = _LETTERS.finditer(self._text, start, end)
        for is_italic, run in groupby(words, lambda word: in_one or self._is_italic(word.start())):
            if is_italic:
                first, *rest = run
                phrase = self._text[first.start() : [first, *rest][-1].end()]
                yield phrase, self._text.count(phrase, line_start, first.start())

    def _drawn_by(self, index: int) -> bytes:
        return bytes(pdfium.FPDFText_GetTextObject(self._page, index))

    def _is_italic(self, index: int) -> bool:
        return bool(_ITALIC.search(self._font(index)))

    def _is_askew(self, start: int, end: int) -> bool:
        """The matrix is that of the character last measured."""
        upright = self._down == (0, -1) and self._matrix.a > 0 and not self._matrix.b
        return not upright and self._direction((start, end)) != (-self._down[1], self._down[0])

    def _with_raised(self, piece: Range, size: float, baseline: float) -> str:
        def spell(number: re.Match[str]) -> str:
            start = piece[0] + number.start()
            return "".join(
                digit.translate(RAISE) if baseline - self._baseline(index) > 0.2 * size else digit
                for index, digit in enumerate(number[0], start)
            )

        return _DIGITS.sub(spell, self._text[piece[0] : piece[1]])
