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
_LIST_LENGTH, _PROBES = 1024, 48
# The lists are scanned by codes of four bits for each of so many parts of a vector. They propose so
# many times the neighbours, which are then measured exactly.
_PARTS, _PROPOSED = 64, 3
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

    width, product = vectors.shape[1], faiss.METRIC_INNER_PRODUCT
    lists = faiss.IndexIVFPQFastScan(
        faiss.IndexFlatIP(width), width, len(vectors) // _LIST_LENGTH, _PARTS, 4, product
    )
    lists.cp.niter, lists.cp.spherical, lists.cp.min_points_per_centroid = 4, True, 1
    lists.pq.cp.niter, lists.pq.cp.min_points_per_centroid, lists.nprobe = 4, 1, _PROBES
    exact = faiss.IndexScalarQuantizer(width, faiss.ScalarQuantizer.QT_8bit_direct_signed, product)
    index = faiss.IndexRefine(lists, exact)
    index.k_factor = _PROPOSED
    index.train(vectors[:: _LIST_LENGTH // 32].astype(np.float32))
    for start in range(0, len(vectors), _BLOCK):
        index.add(vectors[start : start + _BLOCK].astype(np.float32))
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
