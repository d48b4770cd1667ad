"""Tell, sentence by sentence, whether an edited passage is still the one that was quoted.

A passage stays much alike as a whole when it loses a short sentence or gains one.
"""

import re
from collections.abc import Sequence
from itertools import pairwise

from rapidfuzz.distance.Indel import normalized_similarity as similarity
from rapidfuzz.distance.LCSseq import similarity as shared
from rapidfuzz.fuzz import partial_ratio

# The least share of a sentence that the other text must have. Unrelated prose has about 0.4.
_KEPT = 0.6
# Too many ends only add caution. The letters of an abbreviation stay together.
_SENTENCE_END = re.compile(r"(?<=[.!?:])[^\w\s]*\s(?!\w\.)|(?<=[。！？।؟])")


def quoted_sentences(text: str) -> list[str]:
    """Format 1 does not mark their ends, so there they are guessed."""
    if "\n" in text:
        return text.split("\n")
    ends = [0, *(end.end() for end in _SENTENCE_END.finditer(text)), len(text)]
    return [text[start:end] for start, end in pairwise(ends)]


def successors(quoted: Sequence[str], found: Sequence[str]) -> list[int]:
    """Which of the found sentences were quoted. None of them, if a quoted one is gone."""
    whole = "".join(quoted)

    def text_of(kept: Sequence[int], without: int | None = None) -> str:
        return "".join(found[index] for index in kept if index != without)

    kept = [i for i, one in enumerate(found) if partial_ratio(one, whole) >= 100 * _KEPT]
    while len(kept) > 1:
        best, stranger = max((similarity(whole, text_of(kept, index)), index) for index in kept)
        if best < similarity(whole, text_of(kept)):
            break
        kept.remove(stranger)
    lost = _has_a_stranger(quoted, text_of(kept))
    return [] if lost or _has_a_stranger([found[index] for index in kept], whole) else kept


def _has_a_stranger(sentences: Sequence[str], other: str) -> bool:
    """One that adds too little to what they all share with the other text."""
    together = shared("".join(sentences), other)
    return len(sentences) > 1 and any(
        together - shared("".join([*sentences[:at], *sentences[at + 1 :]]), other)
        < _KEPT * len(one)
        for at, one in enumerate(sentences)
    )
