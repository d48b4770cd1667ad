"""The task that chooses the sentences to encode ahead, and cuts them into windows."""

from collections import ChainMap
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from typing import Any

import numpy as np

from aligner.cluster.batches import Documents, Item, ReadVersion, texts_of
from aligner.core.document import Document, Pair
from aligner.core.errors import InputError
from aligner.corpus.collations import Collation
from aligner.pipeline.identical import identical_passages
from aligner.pipeline.texts import folded
from aligner.settings.recipe import Recipe


def cut_windows(
    items: Sequence[Item], recipe: Recipe, limit: int, most: int, new: Documents, *others: Documents
) -> tuple[Any, ...]:
    """How many windows hold anything; then `most` windows of distinct sentences, those first."""
    documents = ChainMap(new, *others)
    wanted = dict.fromkeys(text for one in items for text in _wanted(one, recipe, new, documents))
    # Sentences of like length need the least padding.
    sentences = sorted(filter(None, wanted), key=len, reverse=True)
    ends = np.cumsum([0, *(len(text.encode()) for text in sentences)])
    count = min(most, -(-int(ends[-1]) // limit))
    edges = np.unique(np.searchsorted(ends, np.linspace(0, ends[-1], count + 1))).tolist()
    windows = [sentences[start:end] for start, end in pairwise(edges)]
    return len(windows), *windows, *[()] * (most - len(windows))


def _wanted(
    item: Item,
    recipe: Recipe,
    new: Documents,
    documents: Mapping[ReadVersion, Document | InputError],
) -> Iterator[str]:
    """A decoding task asks for whatever else it needs, as a collation does for all."""
    texts = texts_of(item, recipe.reading)
    readable = [one for text in texts if isinstance(one := documents[text], Document)]
    if isinstance(item, Collation) or len(readable) < len(texts) or new.keys().isdisjoint(texts):
        return
    sides = list(map(folded, readable))
    needed: Sequence[Sequence[int]] = [range(len(document)) for document in readable]
    if isinstance(item, Pair) and recipe.decoding.decoder == "fitted":
        needed = identical_passages(sides[0], sides[1]).rest
    for text, side, indices in zip(texts, sides, needed, strict=True):
        if text in new:
            yield from (side.folded[index] for index in indices)
