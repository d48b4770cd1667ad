"""Put the words of some re-aligned sentences in place of the old ones."""

from collections.abc import Sequence

import numpy as np

from aligner.core.document import Sentence
from aligner.core.encodings import Array
from aligner.core.words import Words

Wording = tuple[Words, Words]


def spliced(old: Wording, new: Wording | None, renewed: Sequence[Sequence[Sentence]]) -> Wording:
    """`renewed` has the sentences of each side. Without `new`, they are left without words."""
    parts = [(old, [~_lie_in(old[side], renewed[side]) for side in (0, 1)])]
    if new:
        parts.append((new, [_lie_in(new[side], renewed[side]) for side in (0, 1)]))

    def column(side: int, name: str) -> Array:
        return np.concatenate([getattr(words[side], name)[taken[side]] for words, taken in parts])

    orders = [np.argsort(column(side, "start"), kind="stable") for side in (0, 1)]
    starts = [column(side, "start")[orders[side]] for side in (0, 1)]

    def words_of(side: int) -> Words:
        pairs = [_partners(words[side], words[1 - side], taken[side]) for words, taken in parts]
        owners, partners = (np.concatenate(own) for own in zip(*pairs, strict=True))
        order = np.argsort(owners, kind="stable")
        offsets = np.append(owners[order].searchsorted(starts[side]), len(owners))
        end, difference, marked = (
            column(side, name)[orders[side]] for name in ("end", "difference", "marked")
        )
        others = starts[1 - side].searchsorted(partners[order], "right") - 1
        offsets, others = offsets.astype(np.int32), others.clip(0).astype(np.int32)
        return Words(starts[side], end, difference, marked, offsets, others)

    return words_of(0), words_of(1)


def _lie_in(words: Words, sentences: Sequence[Sentence]) -> Array:
    edges = sorted(edge for sentence in sentences for edge in (sentence.start, sentence.end))
    return np.searchsorted(edges, words.start, "right") % 2 == 1


def _partners(own: Words, other: Words, taken: Array) -> tuple[Array, Array]:
    """Where each taken word starts, once for each of its partners, and where those do."""
    counts = np.diff(own.offsets)
    chosen = np.repeat(taken, counts)
    return np.repeat(own.start, counts)[chosen], other.start[own.partners[chosen]]
