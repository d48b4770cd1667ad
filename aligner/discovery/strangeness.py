"""Whether the encoder lacks a text's language. It then cuts the words into very small pieces."""

from bisect import bisect_left
from collections.abc import Sequence
from itertools import pairwise

import numpy as np
import regex
from rapidfuzz import fuzz

from aligner.core.encodings import Array, Encodings

# Short words are one token in any language. These scripts write a syllable as one letter.
_LONG_WORD = regex.compile(r"(?V1)[[\pL\pM]--[\p{Han}\p{Hira}\p{Kana}\p{Hang}\p{Ethi}]]{4,}")
# Letters a token in long words: Kabyle has 2.2 and Manx 2.6, old Basque 3.1 and English 5.
_STRANGE, _KNOWN = 2.9, 3.3
# Scripts without capitals have fewer letters to a word, and so to a token.
_WITHOUT_CAPITALS = 1.3
# The share of one token in a text whose script is unknown.
_ILLEGIBLE = 0.4
# Unrelated sentences in one language have up to 0.62 of their letters in common. That much of a
# cosine would count for something.
_CHANCE_SPELLING = 0.05


def strangeness(text: str, starts: Sequence[int]) -> float:
    """From 0 to 1. `starts` are the places of its tokens."""
    spans = [word.span() for word in _LONG_WORD.finditer(text)]
    tokens = sum(bisect_left(starts, end) - bisect_left(starts, start) for start, end in spans)
    letters = sum(end - start for start, end in spans)
    scale = _WITHOUT_CAPITALS if text == text.swapcase() else 1
    # One more token of a known language, so that a name or two do not decide.
    each = (scale * letters + 4) / (tokens + 1)
    return min(max((_KNOWN - each) / (_KNOWN - _STRANGE), 0), 1)


def strangeness_of_document(texts: Sequence[str], encodings: Encodings) -> list[float]:
    """By sentence. In a script that the encoder lacks, each word is the same unknown token."""
    ids, starts = encodings.tokens[:, 0], encodings.tokens[:, 1].tolist()
    if np.unique(ids, return_counts=True)[1].max(initial=0) > _ILLEGIBLE * (len(ids) + 20):
        return [1] * len(texts)
    spans = pairwise(encodings.offsets.tolist())
    return [strangeness(text, starts[a:b]) for text, (a, b) in zip(texts, spans, strict=True)]


def believed(cosines: Array, doubts: Array, couples: Sequence[tuple[str, str]]) -> Array:
    """In a language that the encoder lacks, a few shared words give a high cosine. So two such
    texts are no more alike than their spelling. A doubt is the lesser strangeness of two."""
    spelling = np.ones(len(couples))
    for place in np.flatnonzero(doubts).tolist():
        spelling[place] = fuzz.ratio(*couples[place], processor=str.casefold) / 100
    return cosines - doubts * (cosines - spelling + _CHANCE_SPELLING).clip(0)
