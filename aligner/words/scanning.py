"""Find the words of a text and number them, without making a string of each."""

from functools import cache

import numpy as np
import regex

from aligner.core.compiled import kernel
from aligner.core.encodings import Array
from aligner.text.scripts import UNSPACED

_VISIBLE, _LETTER, _MARK, _DIGIT, _SEPARATOR, _APOSTROPHE = (1 << bit for bit in range(6))
_CHARACTERS = {
    _VISIBLE: r"\S",
    _LETTER: rf"[\w--[_{UNSPACED}]]",
    _MARK: r"\p{M}",
    _DIGIT: r"\d",
    _SEPARATOR: "[.,'’٫٬]",
    _APOSTROPHE: "['’]",
}
# So many letters after an apostrophe belong to the word before it.
_CLITIC = 2


def word_edges(text: str) -> Array:
    """Starts and ends, as two rows. 1,000.5 and don't are one word each; l'homme is two."""
    codes = _codes(text + "  ")
    kinds = _kinds_below(1 << int(codes.max()).bit_length()).take(codes)
    edges = np.empty((len(text), 2), np.int64)
    return edges[: _scan(kinds, edges)].T.copy()


def numbered_words(text: str, start: Array, end: Array) -> tuple[list[str], Array]:
    """The distinct words, and each word's place among them."""
    places, firsts = np.empty((2, len(start)), np.int64)
    slots = np.zeros(2 << len(start).bit_length(), np.int32)
    firsts = firsts[: _number(_codes(text), start, end, slots, places, firsts)]
    edges = zip(start[firsts].tolist(), end[firsts].tolist(), strict=True)
    return [text[left:right] for left, right in edges], places


def _codes(text: str) -> Array:
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)


@cache
def _kinds_below(limit: int) -> Array:
    codes = np.arange(min(limit, 0x110000), dtype="<u4")
    alphabet, kinds = (
        codes.tobytes().decode("utf-32-le", "surrogatepass"),
        np.zeros(limit, np.uint8),
    )
    for kind, pattern in _CHARACTERS.items():
        for run in regex.finditer(f"{pattern}+", alphabet, regex.VERSION1):
            kinds[run.start() : run.end()] |= kind
    return kinds


@kernel
def _scan(kinds: Array, edges: Array) -> int:
    """The text ends in two spaces."""
    count = start = 0
    while start < len(kinds) - 2:
        end = digits = _run(kinds, start, _DIGIT)
        while end > start and kinds[end] & _SEPARATOR and kinds[end + 1] & _DIGIT:
            end = _run(kinds, end + 1, _DIGIT)
        if end == digits:
            end = max(digits, _run(kinds, start, _LETTER))
            while end > start and kinds[end] & _APOSTROPHE and kinds[end + 1] & _LETTER:
                further = _run(kinds, end + 1, _LETTER)
                end = further if further <= end + 1 + _CLITIC else end + 1
        if end == start and kinds[start] & _VISIBLE:
            end = _run(kinds, start + 1, _MARK)
        if end > start:
            edges[count, 0], edges[count, 1] = start, end
            count += 1
        start = max(end, start + 1)
    return count


@kernel
def _run(kinds: Array, place: int, kind: int) -> int:
    while kinds[place] & kind:
        place += 1
    return place


@kernel
def _number(
    codes: Array, start: Array, end: Array, slots: Array, places: Array, firsts: Array
) -> int:
    """`slots` is a hash table of places, plus one. Its size is a power of two."""
    count = 0
    for word in range(len(start)):
        size, slot = end[word] - start[word], 0
        for k in range(size):
            slot = ((slot ^ codes[start[word] + k]) * 16777619) & 0xFFFFFFFF
        slot ^= slot >> 15
        while True:
            slot = (slot + 1) & (len(slots) - 1)
            if not slots[slot]:
                firsts[count] = word
                count += 1
                slots[slot] = count
            first = firsts[slots[slot] - 1]
            same = end[first] - start[first] == size
            for k in range(size if same else 0):
                same &= codes[start[first] + k] == codes[start[word] + k]
            if same:
                break
        places[word] = slots[slot] - 1
    return count
