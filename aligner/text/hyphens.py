"""Whether a hyphen at a line's end divides a word or belongs to it."""

import re
from collections.abc import Sequence
from itertools import pairwise

from aligner.text.blocks import IsCompound, is_divided
from aligner.text.splitting.word_lists import words

_WORD = re.compile(r"\w+(?:-\w+)*")
_SUFFIXES = ("less", "able", "ward", "wards", "ship", "hood", "some", "wise", "ment")
# Second halves that are no words, in English, German and French.
_ENDING = re.compile(
    r"(?:\w{0,4}[ts]ion|[^\W\daeiou]?(?:ing|ed|e[nr]|ent|ence|ance|al|ous|it[yé]|ung)|ly|ness|ment"
    r"|[hk]eit|lich|schaft)(?:s|en?|ed|ing)?"
)
# English words that open compounds, and hardly any word that is written as one.
_OPENS_COMPOUNDS = words("""
    self well half ill long short full old ever
    twenty thirty forty fifty sixty seventy eighty ninety
""")
# At most this share of a text's compounds comes to stand across the end of a line.
_BROKEN_COMPOUNDS = 0.25
# A longer text that divides words at all divides more than one.
_FEW_LINES = 20


def compound_test(lines: Sequence[str]) -> IsCompound:
    """The text's own spelling elsewhere decides, and else its habits."""
    divided = [is_divided(line) for line in lines]
    if not any(divided):
        return lambda word: True
    chunks: set[str] = set()
    halves: list[str] = []
    endings = 0
    for line, (goes_on, breaks_off) in zip(lines, pairwise([False, *divided]), strict=True):
        parts = line.split() or [""]
        if goes_on:
            halves[-1] += parts[0]
            endings += bool(_ENDING.fullmatch(parts[0].rstrip(".,;:!?")))
        if breaks_off:
            halves.append(parts[-1][:-1])
        chunks.update(parts[goes_on : len(parts) - breaks_off])
    written = set(_WORD.findall(" ".join(chunks)))
    pairs = {pair for word in written if "-" in word for pair in pairwise(word.split("-"))}
    compounds = {"-".join(pair).lower() for pair in pairs}
    in_compounds = {part.lower() for pair in pairs for part in pair}
    known = {word.lower() for word in written} | in_compounds
    rejoined = sum(word.lower() in known for word in _WORD.findall(" ".join(halves)))
    # English makes a new word of two with a hyphen, and German without.
    made = sum(second.islower() for _, second in pairs)
    hyphenates = made > 0.01 * len(known)
    by_chance = (len(lines) > _FEW_LINES) + _BROKEN_COMPOUNDS * made
    divides = (
        (sum(divided) >= 0.02 * len(lines) and sum(divided) > by_chance)
        or 3 * max(rejoined, endings) >= sum(divided)
        or any(line.endswith("¬") for line in lines)
    )

    def is_compound(word: str) -> bool:
        first, _, second = word.lower().partition("-")
        if word.lower() in compounds or first + second in known:
            return word.lower() in compounds
        if second in _SUFFIXES or _ENDING.fullmatch(second):
            return not divides
        two_words = all(
            part in known and len(part) > (2 if part in in_compounds else 3)
            for part in (first, second)
        )
        opens = first in _OPENS_COMPOUNDS and len(second) > 3
        return not divides or opens or (hyphenates and two_words)

    return is_compound
