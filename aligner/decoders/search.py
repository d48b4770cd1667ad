"""Each sentence's nearest sentences anywhere in the other text."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from aligner.core.compiled import compiled
from aligner.core.encodings import Array

KEPT = 4
# Past this many sentences a side, each is compared with about this many, so time stays linear.
_EXACT_UP_TO = 16_384
_PROBES = 8
_BLOCK = 1024
# Among equal sentences, the one at the same place in its text wins.
PLACE_PENALTY = 0.01


class Nearest(NamedTuple):
    """A row a sentence, best first; where the other text is too short, cosine 0 and index -1."""

    cosines: Array
    indices: Array


def nearest(
    source: Array, target: Array, place_penalty: float = PLACE_PENALTY
) -> tuple[Nearest, Nearest]:
    forward, backward = (
        Nearest(np.full((len(side), KEPT), -2, np.float32), np.full((len(side), KEPT), -1))
        for side in (source, target)
    )
    for all_rows, all_columns in _groups(source, target):
        for rows in np.split(all_rows, range(_BLOCK, len(all_rows), _BLOCK)):
            for columns in np.split(all_columns, range(_BLOCK, len(all_columns), _BLOCK)):
                block = source[rows] @ target[columns].T
                _keep_best(block, rows, columns, forward, backward, place_penalty)
    for found in (forward, backward):
        found.cosines[found.indices < 0] = 0
    return forward, backward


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


@compiled
def _keep_best(
    block: Array, rows: Array, columns: Array, forward: Nearest, backward: Nearest, penalty: float
) -> None:
    places = ((columns + 0.5) / len(backward.cosines)).astype(np.float32)
    floors = backward.cosines[columns, KEPT - 1]
    for r, row in enumerate(rows):
        place = np.float32((row + 0.5) / len(forward.cosines))
        floor = forward.cosines[row, KEPT - 1]
        for c in range(len(columns)):
            cosine = block[r, c] - np.float32(penalty) * abs(place - places[c])
            if cosine > floor:
                floor = _insert(forward.cosines[row], forward.indices[row], cosine, columns[c])
            if cosine > floors[c]:
                column = columns[c]
                floors[c] = _insert(backward.cosines[column], backward.indices[column], cosine, row)


@compiled
def _insert(cosines: Array, indices: Array, cosine: float, index: int) -> float:
    rank = KEPT - 1
    while rank and cosines[rank - 1] < cosine:
        cosines[rank], indices[rank] = cosines[rank - 1], indices[rank - 1]
        rank -= 1
    cosines[rank], indices[rank] = cosine, index
    return cosines[KEPT - 1]
