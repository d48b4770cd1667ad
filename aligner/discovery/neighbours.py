"""Each sentence's nearest sentences in the whole corpus, by faiss."""

from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np

from aligner.core.compiled import kernel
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
# So many vectors are made floats at once, and so many products are taken at once.
_BLOCK, _PRODUCTS = 1 << 14, 1 << 22


class Shard(NamedTuple):
    # The number of its first sentence in the corpus.
    first: int
    vectors: Array
    # The bytes of a faiss index. Each search copies them, so they hold nothing but short codes.
    lists: Array | None = None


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
    lists.train(vectors[:: _LIST_LENGTH // 32].astype(np.float32))
    for start in range(0, len(vectors), _BLOCK):
        lists.add(vectors[start : start + _BLOCK].astype(np.float32))
    return Shard(first, vectors, faiss.serialize_index(lists))


def search(shards: Iterable[Shard], vectors: Array) -> Neighbours:
    """One shard is open at a time."""
    import faiss

    queries = vectors.astype(np.float32)
    best: Any = faiss.ResultHeap(len(queries), NEIGHBOURS, keep_max=True)
    everyone, step = np.arange(len(queries)), _PRODUCTS // max(len(queries), 1 << 11)
    for first, indexed, lists in shards:
        if lists is not None:
            _, found = faiss.deserialize_index(lists).search(queries, _PROPOSED * NEIGHBOURS)
            products = np.full(found.shape, -np.inf, np.float32)
            _multiply(vectors, indexed, found, products)
            best.add_result(products, found + first)
            continue
        # For a few queries `faiss.knn` uses no matrix product, and is several times slower.
        for start in range(0, len(indexed), step):
            block = indexed[start : start + step].astype(np.float32)
            numbers = first + start + np.arange(len(block))
            best.add_result_subset(everyone, queries @ block.T, numbers)
    best.finalize()
    return Neighbours(np.where(best.I < 0, 0, best.D / UNIT**2).astype(np.float32), best.I)


@kernel
def _multiply(queries: Array, indexed: Array, found: Array, products: Array) -> None:
    for row in range(len(found)):
        query = queries[row]
        for rank in range(found.shape[1]):
            if found[row, rank] >= 0:
                other, total = indexed[found[row, rank]], np.int32(0)
                for k in range(len(query)):
                    total = np.int32(total + np.int32(query[k]) * np.int32(other[k]))
                products[row, rank] = total
