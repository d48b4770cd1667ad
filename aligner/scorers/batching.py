"""Cut work to the sizes that models take."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import TypeVar

import numpy as np

from aligner.core.encodings import Array, unit

Token = TypeVar("Token")


def cut_tokens(tokens: list[Token], limit: int) -> list[list[Token]]:
    """The fewest even parts of at most `limit`, each between the opening and the closing token."""
    opening, *words, closing = tokens
    count = max(1, -(-len(words) // (limit - 2)))
    edges = pairwise(len(words) * part // count for part in range(count + 1))
    return [[opening, *words[start:end], closing] for start, end in edges]


def halves(text: str) -> tuple[str, str]:
    """Cut at a space near the middle, if there is one."""
    middle = len(text) // 2
    space = text.rfind(" ", middle // 2 + 1, middle + 1)
    middle = space if space > 0 else middle
    return text[:middle], text[middle:]


def sorted_batches(lengths: Sequence[int], budget: int) -> Iterator[list[int]]:
    """Indices from longest to shortest, in batches of at most `budget` tokens or one item."""
    batch: list[int] = []
    size = 0
    for index in sorted(range(len(lengths)), key=lambda index: -lengths[index]):
        if batch and size + lengths[index] > budget:
            yield batch
            batch, size = [], 0
        batch.append(index)
        size += lengths[index]
    if batch:
        yield batch


def join_parts(vectors: Array, sizes: Sequence[int], firsts: Sequence[int]) -> Array:
    """One unit vector a sentence from those of its parts, which begin at `firsts`."""
    weighted = unit(vectors) * np.maximum(sizes, 1, dtype=np.float32)[:, None]
    return unit(np.add.reduceat(weighted, firsts))
