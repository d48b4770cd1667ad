"""Scores of chosen pairs of sentences from their vectors."""

from itertools import pairwise

import numpy as np

from aligner.core.encodings import Array, Encodings

MOST_CELLS = 1 << 25


def cosines(source: Array, target: Array, rows: Array, columns: Array) -> Array:
    """Of the unit vectors `source[rows[k]]` and `target[columns[k]]`; `rows` is sorted."""
    scores = np.empty(len(rows), np.float32)
    for row, run in _runs(rows, 4096):
        scores[run] = target[columns[run]] @ source[row]
    return scores


def bertscores(
    source: Encodings, target: Encodings, rows: Array, columns: Array, idf_sentences: int = 0
) -> Array:
    """BERTScore's F. The first `idf_sentences` of the target give the tokens' IDF weights."""
    source_weights, target_weights = (
        _weights(side, target, idf_sentences) for side in (source, target)
    )
    scores = np.empty(len(rows), np.float32)
    # Where sentences are very long, fewer candidates are matched at a time.
    longest = np.diff(source.offsets).max() * np.diff(target.offsets).max()
    for row, run in _runs(rows, max(1, MOST_CELLS // longest)):
        own = slice(source.offsets[row], source.offsets[row + 1])
        starts, stops = target.offsets[columns[run]], target.offsets[columns[run] + 1]
        theirs = np.concatenate(list(map(np.arange, starts, stops)))
        firsts = np.cumsum(stops - starts) - (stops - starts)
        matches = _floats(source.vectors[own]) @ _floats(target.vectors[theirs]).T
        precision = source_weights[own] @ np.maximum.reduceat(matches, firsts, axis=1)
        recall = np.add.reduceat(matches.max(axis=0) * target_weights[theirs], firsts)
        scores[run] = 2 * precision * recall / np.maximum(precision + recall, 1e-12)
    return scores


def _floats(vectors: Array) -> Array:
    return vectors.astype(np.float32, copy=False)


def _runs(rows: Array, most: int) -> list[tuple[int, slice]]:
    edges = [*np.flatnonzero(np.diff(rows, prepend=-1)).tolist(), len(rows)]
    return [
        (rows[start], slice(first, min(first + most, stop)))
        for start, stop in pairwise(edges)
        for first in range(start, stop, most)
    ]


def _weights(side: Encodings, target: Encodings, idf_sentences: int) -> Array:
    """They sum to 1 in each sentence. [CLS] and [SEP] cover no text and weigh nothing."""
    ids, starts, ends = side.tokens.T
    weights = (ends > starts).astype(float)
    if idf_sentences:
        spans = pairwise(target.offsets[: idf_sentences + 1])
        present = np.concatenate([np.unique(target.tokens[start:end, 0]) for start, end in spans])
        frequency = np.bincount(present, minlength=ids.max() + 1)
        # The small term decides where every token is in every sentence, as in a text of one.
        weights *= np.log((idf_sentences + 1) / (frequency[ids] + 1)) + 1e-9
    totals = np.add.reduceat(weights, side.offsets[:-1])
    return weights / np.repeat(np.maximum(totals, 1e-30), np.diff(side.offsets))
