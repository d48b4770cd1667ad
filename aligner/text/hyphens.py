"""Whether a hyphen at a line's end divides a word or belongs to it."""

import re
from collections.abc import Sequence
from itertools import pairwise

from aligner.text.blocks import IsCompound, is_divided

_WORD = re.compile(r"\w+(?:-\w+)*")


def compound_test(lines: Sequence[str]) -> IsCompound:
    """The text's own spelling elsewhere decides, and else whether it divides words at all."""
    ends = [(line, following) for line, following in pairwise(lines) if is_divided(line)]
    if not ends:
        return lambda word: True
    chunks = set(" ".join(lines).lower().split())
    known = set(_WORD.findall(" ".join(chunks)))
    compounds = {
        "-".join(pair) for word in known if "-" in word for pair in pairwise(word.split("-"))
    }
    halves = [
        (_WORD.findall(line[-40:]) or [""])[-1] + "".join(_WORD.findall(following[:60])[:1])
        for line, following in ends
    ]
    divides = (
        len(ends) >= 0.02 * len(lines)
        or 3 * sum(word.lower() in known for word in halves) >= len(ends)
        or any(line.endswith("¬") for line, _ in ends)
    )

    def is_compound(word: str) -> bool:
        word = word.lower()
        return word in compounds or not (divides or word.replace("-", "") in known)

    return is_compound
