"""The lines of a PDF page and where they stand, as PDFium reports them."""

import ctypes
import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby, pairwise
from statistics import median
from typing import Any

import pypdfium2.raw as pdfium

from aligner.text.pdf.right_to_left import RIGHT_TO_LEFT, Glyph, in_reading_order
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
# A centimetre, in points.
_EDGE = 28.3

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
    # It stands so near the paper's top or foot that no text of the page would.
    at_edge: bool = False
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
        # PDFium's number of each character of the text.
        self._numbers: Sequence[int] = range(len(self._text))
        # Where a line was put in order, its baseline: vowel marks move that of their letters.
        self._baselines: dict[int, float] = {}
        self._box, self._matrix = pdfium.FS_RECTF(), pdfium.FS_MATRIX()
        self._x, self._y = ctypes.c_double(), ctypes.c_double()
        self._name = ctypes.create_string_buffer(128)
        self._stacked = self._mirrored = self._two_ways = False
        self._along = self._down = (0, 0)

    def lines(self) -> list[Line]:
        fragments, longest = self._fragments()
        if not fragments:
            return []
        x, y = Counter(map(self._direction, longest)).most_common(1)[0][0]
        # Stacked letters may come as a line each.
        if len(fragments) > 20 and 6 * len(fragments) > len(self._text):
            steps = pairwise(self._origin(start) for start, _ in fragments[:200])
            down = sum(abs(a[0] - b[0]) < 1 and a[1] > b[1] for a, b in steps)
            wide = len(_IDEOGRAPH.findall(self._text)) > len(fragments) / 2
            self._stacked = wide and 2 * down > len(fragments[:200])
            x, y = (0, -1) if self._stacked else (x, y)
        self._along, self._down = (x, y), (y, -x)
        if right_to_left := len(RIGHT_TO_LEFT.findall(self._text)):
            self._two_ways = True
            if 3 * right_to_left > len(self._text):
                self._along, self._mirrored = (-x, -y), True
            self._put_in_order(fragments)
            fragments, longest = self._fragments()
        gutters = self._gutters(longest)
        pieces = [piece for fragment in fragments for piece in self._divide(fragment, gutters)]
        return [self._line(group) for group in self._rejoin(pieces)]

    @cached_property
    def _paper(self) -> list[float]:
        """The baselines of its top and foot."""
        box, (x, y) = self._owner.page.get_bbox(), self._down
        return [box[0] * x + box[1] * y, box[2] * x + box[3] * y]

    def _fragments(self) -> tuple[list[Range], list[Range]]:
        """All, and the five longest."""
        fragments = [match.span() for match in _FRAGMENT.finditer(self._text)]
        return fragments, sorted(fragments, key=lambda fragment: fragment[0] - fragment[1])[:5]

    def _put_in_order(self, fragments: list[Range]) -> None:
        text, numbers = "", list[int]()
        for start, end in self._rows(fragments):
            line, own = self._text[start:end], list(range(start, end))
            if RIGHT_TO_LEFT.search(line) and not self._is_turned((start, end)):
                own = [index for index in own if self._text[index] not in "\r\n"]
                size, glyphs = median(map(self._size, own)), list(self._glyphs(own))
                baseline = median(map(self._baseline, own))
                self._baselines |= {n: baseline for n in own if not self._text[n].isdigit()}
                line, own = in_reading_order(glyphs, size, mirrored=self._mirrored)
            text, numbers = f"{text}{line}\n", [*numbers, *own, own[-1]]
        self._text, self._numbers = text, numbers

    def _rows(self, fragments: list[Range]) -> list[Range]:
        """PDFium starts a new line at many a vowel mark, and none at some ends of lines."""
        rows: list[Range] = []
        level = math.inf
        for fragment in fragments:
            if self._is_turned(fragment):
                rows.append(fragment)
                level = math.inf
                continue
            for index in (n for n in range(*fragment) if self._text[n] != " "):
                last, level = level, self._baseline(index)
                goes_on = abs(level - last) < 0.6 * self._size(index)
                rows.append((rows.pop()[0] if goes_on else index, index + 1))
        return rows

    def _glyphs(self, indices: list[int]) -> Iterator[Glyph]:
        """The spaces that PDFium made up have no width, and often stand in the wrong place."""
        edges = {index: self._edges(index) for index in indices}
        drawn = (
            n
            for n in indices
            if self._text[n] != " " or (edges[n][1] > edges[n][0] and not self._is_reflected(n))
        )
        for (owner, origin), group in groupby(drawn, self._drawn_as):
            own = list(group)
            if origin is None or any(RIGHT_TO_LEFT.match(self._text[n]) for n in own):
                own.sort(key=lambda n: edges[n][0] if self._mirrored else -edges[n][0])
            reach = [edge for n in own for edge in edges[n]]
            if origin:
                reach.append(origin[0] * self._along[0] + origin[1] * self._along[1])
                reach += self._silent_ink.get(owner, []) if len(own) > 1 else []
            text = "".join(self._text[n] for n in own)
            yield Glyph(text, tuple(own), min(reach), max(reach), ordered=origin is None)

    def _drawn_as(self, index: int) -> tuple[bytes, tuple[float, float] | None]:
        """The same for the characters of a ligature, or of a word from OCR, which may overlap."""
        return self._drawn_by(index), None if self._is_reflected(index) else self._origin(index)

    @cached_property
    def _silent_ink(self) -> dict[bytes, list[float]]:
        """A vowel mark may carry the text of the letter drawn after it: how far that reaches."""
        speaking = set(map(self._drawn_by, range(len(self._text))))
        ink: dict[bytes, list[float]] = {}
        owner, (x, y) = b"", self._along
        for drawn in self._owner.page.get_objects([pdfium.FPDF_PAGEOBJ_TEXT], max_depth=1):
            if bytes(drawn.raw) in speaking:
                owner = bytes(drawn.raw)
            elif (box := drawn.get_bounds())[2] > box[0]:
                ink.setdefault(owner, []).extend([box[0] * x + box[1] * y, box[2] * x + box[3] * y])
        return ink

    def _direction(self, fragment: Range) -> tuple[int, int]:
        """That of the letters, unless they are stacked, as in Japanese."""
        start, end = fragment
        (x0, y0), (x1, y1) = self._origin(start), self._origin(end - 1)
        sign = -1 if self._is_reflected(start) else 1
        angle = math.atan2(sign * self._matrix.b, sign * self._matrix.a)
        if abs(angle) < 0.1 and end - start > 3 and y0 - y1 > 3 * abs(x1 - x0):
            return 0, -1
        return round(1.4 * math.cos(angle)), round(1.4 * math.sin(angle))

    def _is_reflected(self, index: int) -> bool:
        """As Tesseract's invisible letters are, to run from right to left."""
        pdfium.FPDFText_GetMatrix(self._page, self._numbers[index], self._matrix)
        return bool(self._matrix.a < 0 < self._matrix.d)

    def _origin(self, index: int) -> tuple[float, float]:
        pdfium.FPDFText_GetCharOrigin(self._page, self._numbers[index], self._x, self._y)
        return self._x.value, self._y.value

    def _baseline(self, index: int) -> float:
        if self._numbers[index] in self._baselines:
            return self._baselines[self._numbers[index]]
        x, y = self._origin(index)
        return x * self._down[0] + y * self._down[1]

    def _size(self, index: int) -> float:
        pdfium.FPDFText_GetMatrix(self._page, self._numbers[index], self._matrix)
        scale = math.hypot(self._matrix.c, self._matrix.d)
        return abs(pdfium.FPDFText_GetFontSize(self._page, self._numbers[index])) * scale or 1.0

    def _font(self, index: int) -> bytes:
        pdfium.FPDFText_GetFontInfo(
            self._page, self._numbers[index], self._name, len(self._name), None
        )
        return self._name.value

    def _edges(self, index: int) -> tuple[float, float]:
        box, (x, y) = self._box, self._along
        pdfium.FPDFText_GetLooseCharBox(self._page, self._numbers[index], box)
        one, other = box.left * x + box.bottom * y, box.right * x + box.top * y
        return (one, other) if one < other else (other, one)

    def _extent(self, start: int, end: int) -> tuple[float, float]:
        """From right to left, the first and last characters need not be the outermost."""
        if self._two_ways:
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
            any(abs(baseline - edge) < _EDGE for edge in self._paper),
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
        return bytes(pdfium.FPDFText_GetTextObject(self._page, self._numbers[index]))

    def _is_italic(self, index: int) -> bool:
        return bool(_ITALIC.search(self._font(index)))

    def _is_askew(self, start: int, end: int) -> bool:
        """The matrix is that of the character last measured."""
        upright = self._down == (0, -1) and self._matrix.a > 0 and not self._matrix.b
        return not upright and self._is_turned((start, end))

    def _is_turned(self, fragment: Range) -> bool:
        return self._direction(fragment) != (-self._down[1], self._down[0])

    def _with_raised(self, piece: Range, size: float, baseline: float) -> str:
        def spell(number: re.Match[str]) -> str:
            start = piece[0] + number.start()
            return "".join(
                digit.translate(RAISE) if baseline - self._baseline(index) > 0.2 * size else digit
                for index, digit in enumerate(number[0], start)
            )

        return _DIGITS.sub(spell, self._text[piece[0] : piece[1]])
