"""Whether a hyphen at a line's end divides a word or belongs to it."""

import re
from collections.abc import Sequence
from itertools import pairwise

from aligner.text.blocks import IsCompound, is_divided

_WORD = re.compile(r"\w+(?:-\w+)*")
_SUFFIXES = ("less", "able", "ward", "wards", "ship", "hood", "some", "wise", "ment")


def compound_test(lines: Sequence[str]) -> IsCompound:
    """The text's own spelling elsewhere decides, and else its habits."""
    divided = [is_divided(line) for line in lines]
    if not any(divided):
        return lambda word: True
    chunks: set[str] = set()
    halves: list[str] = []
    for line, (goes_on, breaks_off) in zip(lines, pairwise([False, *divided]), strict=True):
        parts = line.split() or [""]
        if goes_on:
            halves[-1] += parts[0]
        if breaks_off:
            halves.append(parts[-1][:-1])
        chunks.update(parts[goes_on : len(parts) - breaks_off])
    written = set(_WORD.findall(" ".join(chunks)))
    pairs = {pair for word in written if "-" in word for pair in pairwise(word.split("-"))}
    compounds = {"-".join(pair).lower() for pair in pairs}
    in_compounds = {part.lower() for pair in pairs for part in pair}
    known = {word.lower() for word in written} | in_compounds
    rejoined = sum(word.lower() in known for word in _WORD.findall(" ".join(halves)))
    divides = (
        sum(divided) >= 0.02 * len(lines)
        or 3 * rejoined >= sum(divided)
        or any(line.endswith("¬") for line in lines)
    )
    # English makes a new word of two with a hyphen, and German without.
    hyphenates = sum(second.islower() for _, second in pairs) > 0.01 * len(known)

    def is_compound(word: str) -> bool:
        first, _, second = word.lower().partition("-")
        if word.lower() in compounds or first + second in known:
            return word.lower() in compounds
        two_words = all(
            part in known and len(part) > (2 if part in in_compounds else 3)
            for part in (first, second)
        )
        return not divides or (hyphenates and two_words and second not in _SUFFIXES)

    return is_compound
