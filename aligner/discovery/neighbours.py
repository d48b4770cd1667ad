"""Each sentence's nearest sentences in the whole corpus, by faiss."""

from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np

from aligner.core.encodings import Array
from aligner.discovery.vectors import UNIT

NEIGHBOURS = 32
# Half a gigabyte of vectors.
SHARD_SENTENCES = 1 << 21
# Up to so many sentences on either side, comparing all takes no longer than sorting into lists.
_FEW_INDEXED, _FEW_QUERIES = 1 << 15, 1 << 11
# Lists keep their length as the corpus grows, and so a query keeps its cost.
_LIST_LENGTH, _PROBES = 256, 24
_BLOCK = 1 << 14


class Shard(NamedTuple):
    # The number of its first sentence in the corpus.
    first: int
    # The vectors themselves, or the bytes of a faiss index that has them in lists.
    data: Array


class Neighbours(NamedTuple):
    """A row a query, the nearest first. Where there are too few, the sentence is -1."""

    cosines: Array
    sentences: Array


def build_shard(vectors: Array, first: int, queries: int) -> Shard:
    if len(vectors) <= _FEW_INDEXED or queries <= _FEW_QUERIES:
        return Shard(first, vectors)
    import faiss

    width, lists = vectors.shape[1], len(vectors) // _LIST_LENGTH
    codes, product = faiss.ScalarQuantizer.QT_8bit_direct_signed, faiss.METRIC_INNER_PRODUCT
    index = faiss.IndexIVFScalarQuantizer(
        faiss.IndexFlatIP(width), width, lists, codes, product, False
    )
    index.cp.niter, index.cp.spherical, index.cp.min_points_per_centroid = 4, True, 1
    index.train(vectors[:: _LIST_LENGTH // 32].astype(np.float32))
    for start in range(0, len(vectors), _BLOCK):
        index.add(vectors[start : start + _BLOCK].astype(np.float32))
    index.nprobe = _PROBES
    return Shard(first, faiss.serialize_index(index))


def search(shards: Iterable[Shard], vectors: Array) -> Neighbours:
    """One shard is open at a time."""
    import faiss

    queries = vectors.astype(np.float32)
    best: Any = faiss.ResultHeap(len(queries), NEIGHBOURS, keep_max=True)

    def add(products: Array, found: Array, first: int) -> None:
        best.add_result(products, np.where(found < 0, -1, found + first))

    for first, data in shards:
        if data.ndim == 1:
            add(*faiss.deserialize_index(data).search(queries, NEIGHBOURS), first)
            continue
        for start in range(0, len(data), _BLOCK):
            block = data[start : start + _BLOCK].astype(np.float32)
            add(*faiss.knn(queries, block, NEIGHBOURS, faiss.METRIC_INNER_PRODUCT), first + start)
    best.finalize()
    return Neighbours(np.where(best.I < 0, 0, best.D / UNIT**2).astype(np.float32), best.I)
