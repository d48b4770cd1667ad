"""The neighbours of a document's sentences vote for the documents to compare it with."""

from collections.abc import Iterable, Sequence
from itertools import accumulate, groupby
from typing import NamedTuple

import numpy as np

from aligner.core.encodings import Array
from aligner.discovery.diagonals import diagonal_evidence, evidence
from aligner.discovery.neighbours import NEIGHBOURS, Neighbours, Shard, search

# What earns a document a comparison. Less will do for the likeliest, since a short text has little.
_LEAST_EVIDENCE, _LEAST_OF_BEST = 0.25, 0.12
# A sentence is a formula if all its neighbours are this near.
_FORMULA = 0.8
# A text that is all formulas has very many versions, and is compared with this many.
_OF_MANY = 4
# So many sentences take several times as long to search as a shard takes to open.
_BLOCK = 1 << 15


class Sentences(NamedTuple):
    """A row for each sentence of the index. Those of one document stand together, in order."""

    documents: Array
    tokens: Array


class Votes(NamedTuple):
    partners: list[int]
    # Counted from the document's first sentence in the index.
    formulas: list[int]


def in_blocks(spans: Sequence[range]) -> list[list[range]]:
    """Documents that ask together."""
    filled = accumulate(map(len, spans))
    return [list(block) for _, block in groupby(spans, lambda _: next(filled) // _BLOCK)]


def votes_of(
    spans: Sequence[range], vectors: Array, shards: Iterable[Shard], index: Sentences
) -> list[Votes]:
    """For the documents that have these places in the index, and together these vectors."""
    ends = np.cumsum([len(span) for span in spans])[:-1]
    found = (np.split(column, ends) for column in search(shards, vectors))
    return [
        _vote(span.start, Neighbours(*own), index) for span, *own in zip(spans, *found, strict=True)
    ]


def _vote(first: int, found: Neighbours, index: Sentences) -> Votes:
    cosines, sentences = found
    tokens = index.tokens[first : first + len(cosines)]
    foreign = (sentences >= 0) & (index.documents[sentences] != index.documents[first])
    background = cosines[:, -NEIGHBOURS // 4 :].mean(axis=1)
    shorter = np.minimum(tokens[:, None], index.tokens[sentences])
    weights = evidence(cosines, background[:, None], shorter)
    rows, ranks = np.nonzero(foreign & (weights > 0))
    columns = sentences[rows, ranks]
    others = index.documents[columns]
    order = np.argsort(others, kind="stable")
    hits = (column[order] for column in (others, rows, columns, weights[rows, ranks]))
    sums = diagonal_evidence(*hits)
    least = np.clip(sums.max(initial=0), _LEAST_OF_BEST, _LEAST_EVIDENCE)
    partners = set(others[order][sums >= least].tolist())
    formulas = cosines[:, -1] >= _FORMULA
    if 2 * tokens[formulas].sum() > tokens.sum():
        others, hit = np.unique(index.documents[sentences[foreign]], return_inverse=True)
        sums = np.bincount(hit, (cosines * shorter)[foreign])
        partners.update(others[np.argsort(-sums, kind="stable")[:_OF_MANY]].tolist())
    return Votes(sorted(partners), np.flatnonzero(formulas).tolist())
