"""What a sentence's characters say about it, in any script."""

import re
from collections.abc import Callable, Sequence
from functools import cache

import numpy as np

from aligner.core.compiled import kernel
from aligner.core.encodings import Array
from aligner.core.threads import blocks

LENGTH, LETTERS, DIGITS, CAPITALS, COMMAS, STOPS, LOWER_START, QUOTE_START, QUOTE_END = range(9)
# How a sentence ends, one column each; none is set where it ends without punctuation.
FULL_STOP, QUESTION, EXCLAMATION, PAUSE = range(9, 13)
COLUMNS = 13

_QUOTES = "\"'«»‹›„“”‚‘’「」『』"
_ENDINGS = {
    mark: column
    for column, marks in {
        FULL_STOP: ".。…।۔։።",
        QUESTION: "?？؟",
        EXCLAMATION: "!！",
        PAUSE: ";:,；：，、،؛–—-",
    }.items()
    for mark in marks
}
_INNER_STOP = re.compile(r"[.!?;:]\W*\s\W*\w|[。！？；：]\W*\w")
# What is counted of a sentence's characters. Each has a bit for each of these that it is.
_COUNTED: dict[int, Callable[[str], bool]] = {
    LENGTH: " ".__ne__,
    LETTERS: str.isalpha,
    DIGITS: str.isdigit,
    CAPITALS: str.isupper,
    COMMAS: ",，、،".__contains__,
}
_BITS = np.arange(2 ** len(_COUNTED))[:, None] >> np.arange(len(_COUNTED)) & 1
_SENTENCES_AT_ONCE = 8192


def surface_of(texts: Sequence[str]) -> Array:
    surface = np.zeros((len(texts), COLUMNS), np.float32)
    for block in blocks(len(texts), _SENTENCES_AT_ONCE):
        length, letters, digits, capitals, commas = _counts(texts[block]).T
        length = np.maximum(length, 1)
        shares = letters / length, digits / length, capitals / np.maximum(letters, 1)
        surface[block, :STOPS] = np.transpose([length, *shares, commas])
        surface[block, STOPS:] = list(map(_marks, texts[block]))
    return surface


def _counts(texts: Sequence[str]) -> Array:
    codes = np.frombuffer("".join(texts).encode("utf-32-le", "surrogatepass"), "<u4")
    kinds = np.bincount(codes)
    used = np.flatnonzero(kinds)
    kinds[used] = list(map(_kind, used.tolist()))
    rows = np.repeat(np.arange(len(texts)) * len(_BITS), list(map(len, texts)))
    counts = np.bincount(rows + kinds[codes], minlength=len(texts) * len(_BITS))
    return counts.reshape(len(texts), -1) @ _BITS


@cache
def _kind(code: int) -> int:
    return sum(holds(chr(code)) << bit for bit, holds in enumerate(_COUNTED.values()))


def _marks(text: str) -> list[int]:
    """The columns from STOPS on."""
    bare = text.strip(" ") or " "
    row = [
        len(_INNER_STOP.findall(text)),
        next(filter(str.isalnum, bare), "").islower(),
        bare[0] in _QUOTES or bare[0] in "–—-",
        bare[-1] in _QUOTES,
        *(0, 0, 0, 0),
    ]
    if ending := _ENDINGS.get(bare.rstrip(_QUOTES + ")]）_* ")[-1:]):
        row[ending - STOPS] = 1
    return row


@kernel
def runs_on(marks: Array, sentence: int) -> float:
    """How much it looks as if the next sentence continued this one."""
    return (marks[sentence, PAUSE] + marks[sentence + 1, LOWER_START]) / 2
