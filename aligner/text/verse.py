"""Tells the forced line breaks of verse from those of wrapped prose."""

import re

from aligner.text.blocks import BLANK, FORCED_BREAK, is_divided
from aligner.text.seams import COMMAS, STOP, dangles
from aligner.text.splitting.word_lists import OPENERS

_FIRST_WORD = re.compile(r"[^\W\d_]+|$")
_LONGEST_LINE = 100


def lines_of(text: str, *, marked: bool) -> list[str]:
    """The lines, if it is verse or a list; otherwise the text as it is."""
    if FORCED_BREAK not in text:
        return [text]
    lines = [line for part in text.split(FORCED_BREAK) if (line := part.strip(BLANK))]
    if len(lines) < 2 or any(map(is_divided, lines[:-1])):
        return [text]
    return lines if marked or _look_like_verse(lines) else [text]


def _look_like_verse(lines: list[str]) -> bool:
    """Prose has stops, and hardly ever a capital at the start of every line."""
    if max(map(len, lines)) > _LONGEST_LINE or 4 * sum(map(dangles, lines[:-1])) >= len(lines):
        return False
    if not any(map(STOP.search, lines)):
        return True
    starts = [_FIRST_WORD.findall(line)[0] for line in lines]
    telling = len(lines) > 2 or starts[1] in OPENERS or lines[0].endswith(COMMAS)
    return telling and all(word[:1].isupper() for word in starts)
