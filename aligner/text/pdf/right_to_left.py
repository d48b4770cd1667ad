"""Puts a line with Arabic or Hebrew letters into reading order, from where its glyphs stand.

PDFium's own order is wrong for Latin phrases, brackets, and letters that are drawn one by one.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple
from unicodedata import bidirectional

RIGHT_TO_LEFT = re.compile("[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]")
# In ems. The narrowest spaces are a fifth, and letters that do not join leave a tenth.
_SPACE = 0.17
# A letter for each of Unicode's bidirectional classes that matters here.
_CLASSES = {"L": "L", "R": "R", "AL": "R", "EN": "0", "AN": "0", "CS": ".", "ES": "-", "ET": "%"}
_IN_HEBREW = re.compile(r"L(?:[^R]*L)?|%?0+(?:[.-]0+)*")
_IN_ARABIC = re.compile(r"L(?:[^R]*L)?|0+(?:\.0+)*")
_IN_LATIN = re.compile(r"R(?:[^L]*R)?")
_LAM_ALEF_REVERSED = re.compile("[اأإآ]ل")
_OPENING = re.compile(r"(?<![\w.,!?؟،])[()\[\]«»]+(?=\w)")
_CLOSING = re.compile(r"(?<=[^\s()\[\]«»])[()\[\]«»]+(?![\w()\[\]«»])")
_OPEN, _CLOSE = str.maketrans(")]»", "([«"), str.maketrans("([«", ")]»")


class Glyph(NamedTuple):
    """What is drawn as one: a letter, a ligature, or a letter with its vowel marks."""

    text: str
    # PDFium's number of each character.
    numbers: tuple[int, ...]
    # Along the line, in the direction in which the page is read.
    start: float
    end: float
    # It is a whole word in reading order, even if it is a number.
    ordered: bool = False

    @property
    def middle(self) -> float:
        return (self.start + self.end) / 2


def in_reading_order(
    glyphs: Sequence[Glyph], size: float, *, mirrored: bool
) -> tuple[str, list[int]]:
    """The line's text, and the number of each character. A `mirrored` page starts at the right."""
    placed = sorted(_with_marks(list(map(_unreversed, glyphs))), key=lambda glyph: glyph.middle)
    spaced = list(_with_spaces(placed, size))
    if mirrored:
        ordered = _from_the_right(spaced)
    else:
        ordered = _with_runs(spaced, _IN_LATIN, lambda run: _from_the_right(run[::-1]))
    return "".join(own.text for own in ordered), [n for own in ordered for n in own.numbers]


def _is_mark(character: str) -> bool:
    return bidirectional(character) == "NSM"


def _unreversed(glyph: Glyph) -> Glyph:
    if not glyph.ordered and (_is_mark(glyph.text[0]) or _LAM_ALEF_REVERSED.fullmatch(glyph.text)):
        return glyph._replace(text=glyph.text[::-1], numbers=glyph.numbers[::-1])
    return glyph


def _with_marks(glyphs: list[Glyph]) -> list[Glyph]:
    """A mark that is drawn by itself follows the letter that it is nearest to."""
    letters = [glyph for glyph in glyphs if not _is_mark(glyph.text[0])]
    for mark in (glyph for glyph in glyphs if letters and _is_mark(glyph.text[0])):
        *_, at = min(
            (not own.text[0].isalpha(), max(own.start - mark.middle, mark.middle - own.end), at)
            for at, own in enumerate(letters)
        )
        own = letters[at]
        letters[at] = own._replace(text=own.text + mark.text, numbers=own.numbers + mark.numbers)
    return letters or glyphs


def _with_spaces(glyphs: list[Glyph], size: float) -> Iterator[Glyph]:
    yield glyphs[0]
    for before, glyph in pairwise(glyphs):
        apart = glyph.start - before.end > _SPACE * size or before.ordered or glyph.ordered
        if apart and " " not in (before.text, glyph.text):
            yield Glyph(" ", before.numbers[-1:], before.end, glyph.start)
        yield glyph


def _from_the_right(glyphs: list[Glyph]) -> list[Glyph]:
    is_arabic = any(bidirectional(glyph.text[0]) == "AL" for glyph in glyphs)
    ordered = _with_runs(glyphs, _IN_ARABIC if is_arabic else _IN_HEBREW, lambda run: run[::-1])
    # Programs differ on whether a mirrored bracket is the one seen or the one meant.
    text = "".join(glyph.text for glyph in ordered)
    text = _OPENING.sub(lambda found: found[0].translate(_OPEN), text)
    letters = iter(_CLOSING.sub(lambda found: found[0].translate(_CLOSE), text))
    return [glyph._replace(text="".join(next(letters) for _ in glyph.text)) for glyph in ordered]


def _with_runs(
    glyphs: list[Glyph], pattern: re.Pattern[str], turn: Callable[[list[Glyph]], list[Glyph]]
) -> list[Glyph]:
    """Turns each stretch that runs against the line."""
    classes = "".join(
        "R" if own.ordered else _CLASSES.get(bidirectional(own.text[0]), " ") for own in glyphs
    )
    ordered = list(glyphs)
    for run in pattern.finditer(classes):
        ordered[run.start() : run.end()] = turn(glyphs[run.start() : run.end()])
    return ordered
