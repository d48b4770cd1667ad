"""Cuts long sentences into clauses, by punctuation alone, so that it works in any language."""

import re
from collections.abc import Iterator

from aligner.core.alignment import Span
from aligner.text.scripts import IDEOGRAPHIC
from aligner.text.splitting.sentences import trim

_CLOSERS = "[\"'“”‘’«»‹›)]*"
_STRONG = re.compile(
    f"[;:؛·]{_CLOSERS}(?=\\s)|[；：]|\\s[–—](?=\\s)|(?<=[^\\s\\d])(?:—+|--)(?=[^\\W\\d])"
)
_WEAK = re.compile(f"[,،]{_CLOSERS}(?=\\s)|，")
_IDEOGRAPH = re.compile(f"[{IDEOGRAPHIC}]")

# In Latin letters; an ideograph counts as three.
_SHORTEST = 30
_LONGEST_WITH_COMMAS = 120


def split_clauses(text: str, start: int, end: int) -> Iterator[Span]:
    """Cut at the mark nearest the middle, semicolons and their kin first, then cut each half."""
    scale = 3 if _IDEOGRAPH.search(text, start, end) else 1
    shortest = _SHORTEST // scale
    long = (end - start) * scale > _LONGEST_WITH_COMMAS
    for marks in (_STRONG, _WEAK) if long else (_STRONG,):
        found = (match.end() for match in marks.finditer(text, start, end))
        if cuts := [cut for cut in found if start + shortest <= cut <= end - shortest]:
            cut = min(cuts, key=lambda cut: abs(2 * cut - start - end))
            for half in (trim(text, start, cut), trim(text, cut, end)):
                if half[0] < half[1]:
                    yield from split_clauses(text, *half)
            return
    yield start, end
