"""What a sentence's characters say about it, in any script."""

import re
from collections.abc import Sequence

import numpy as np

from aligner.core.compiled import compiled
from aligner.core.encodings import Array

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
_COMMA = re.compile("[,，、،]")
_INNER_STOP = re.compile(r"[.!?;:]\W*\s\W*\w|[。！？；：]\W*\w")


def surface_of(texts: Sequence[str]) -> Array:
    return np.array([_row(text) for text in texts], np.float32).reshape(-1, COLUMNS)


def _row(text: str) -> list[float]:
    bare = text.replace(" ", "") or " "
    letters = sum(map(str.isalpha, bare))
    row: list[float] = [
        len(bare),
        letters / len(bare),
        sum(map(str.isdigit, bare)) / len(bare),
        sum(map(str.isupper, bare)) / max(letters, 1),
        len(_COMMA.findall(bare)),
        len(_INNER_STOP.findall(text)),
        next(filter(str.isalnum, bare), "").islower(),
        bare[0] in _QUOTES or bare[0] in "–—-",
        bare[-1] in _QUOTES,
        *(0, 0, 0, 0),
    ]
    if ending := _ENDINGS.get(bare.rstrip(_QUOTES + ")]）_*")[-1:]):
        row[ending] = 1
    return row


@compiled
def runs_on(marks: Array, sentence: int) -> float:
    """How much it looks as if the next sentence continued this one."""
    return (marks[sentence, PAUSE] + marks[sentence + 1, LOWER_START]) / 2
