"""Each sentence's nearest sentences anywhere in the other text."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from aligner.core.compiled import kernel
from aligner.core.encodings import Array
from aligner.core.threads import blocks, in_threads

KEPT = 4
# Past this many sentences a side, each is compared with about this many, so time stays linear.
_EXACT_UP_TO = 16_384
_PROBES = 8
_BLOCK, _BLOCKS_AT_ONCE = 1024, 8
# Among equal sentences, the one at the same place in its text wins.
PLACE_PENALTY = 0.01


class Nearest(NamedTuple):
    """A row a sentence, best first; where the other text is too short, cosine 0 and index -1."""

    cosines: Array
    indices: Array


def nearest(
    source: Array, target: Array, place_penalty: float = PLACE_PENALTY
) -> tuple[Nearest, Nearest]:
    penalty = np.float32(place_penalty)
    forward, backward = (
        Nearest(np.full((len(side), KEPT), -2, np.float32), np.full((len(side), KEPT), -1))
        for side in (source, target)
    )
    for all_rows, all_columns in _groups(source, target):
        for some_columns in blocks(len(all_columns), _BLOCK):
            columns = all_columns[some_columns]
            theirs, places = target[columns].T, ((columns + 0.5) / len(target)).astype(np.float32)
            floors = backward.cosines[columns, KEPT - 1]
            for rows, block in _products(source, all_rows, theirs):
                _keep_best(block, rows, columns, places, floors, forward, backward, penalty)
    for found in (forward, backward):
        found.cosines[found.indices < 0] = 0
    return forward, backward


def _products(source: Array, rows: Array, theirs: Array) -> Iterator[tuple[Array, Array]]:
    """Block after block of these rows, with its cosines."""
    parts = [rows[block] for block in blocks(len(rows), _BLOCK)]
    for some in (parts[turn] for turn in blocks(len(parts), _BLOCKS_AT_ONCE)):
        yield from zip(some, in_threads(lambda part: source[part] @ theirs, some), strict=True)


def _groups(source: Array, target: Array) -> Iterator[tuple[Array, Array]]:
    """Sentences worth comparing: all, or those near the same landmark sentence."""
    if min(len(source), len(target)) <= _EXACT_UP_TO:
        yield np.arange(len(source)), np.arange(len(target))
        return
    count = _PROBES * len(target) // _EXACT_UP_TO
    landmarks = target[np.linspace(0, len(target) - 1, count).astype(int)]
    homes = (target @ landmarks.T).argmax(axis=1)
    probed = np.argpartition(source @ landmarks.T, -_PROBES, axis=1)[:, -_PROBES:]
    for landmark in range(count):
        yield np.nonzero(probed == landmark)[0], np.flatnonzero(homes == landmark)


@kernel
def _keep_best(
    block: Array,
    rows: Array,
    columns: Array,
    places: Array,
    floors: Array,
    forward: Nearest,
    backward: Nearest,
    penalty: np.float32,
) -> None:
    """`floors` are the cosines that the columns' candidates must beat."""
    for r in range(len(rows)):
        row = rows[r]
        place = np.float32((row + 0.5) / len(forward.cosines))
        floor = forward.cosines[row, KEPT - 1]
        for c in range(len(columns)):
            cosine = block[r, c] - penalty * abs(place - places[c])
            if cosine > floor:
                floor = _insert(forward, row, cosine, columns[c])
            if cosine > floors[c]:
                floors[c] = _insert(backward, columns[c], cosine, row)


@kernel
def _insert(found: Nearest, row: int, cosine: float, index: int) -> float:
    (cosines, indices), rank = found, KEPT - 1
    while rank and cosines[row, rank - 1] < cosine:
        cosines[row, rank], indices[row, rank] = cosines[row, rank - 1], indices[row, rank - 1]
        rank -= 1
    cosines[row, rank], indices[row, rank] = cosine, index
    return cosines[row, KEPT - 1]
