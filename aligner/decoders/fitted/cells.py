"""Choose the cells, pairs of one source and one target sentence, that get a closer look."""

from typing import NamedTuple

import numpy as np

from aligner.core.compiled import compiled
from aligner.core.encodings import Array
from aligner.decoders.beads import widen
from aligner.decoders.fitted.side import dot
from aligner.decoders.order import heaviest_chain
from aligner.decoders.search import Nearest

# Anchors this near each other, in order, lie in one passage, moved or not.
_PASSAGE_REACH = 8
# A path is traced between two anchors unless both texts have more sentences there than this.
_TRACED_UP_TO = 200
_PATH_RADIUS = 3


class Anchors(NamedTuple):
    """Sentences that are each other's nearest, in source order."""

    source: Array
    target: Array
    # Those that follow the order of the text as a whole or of a passage.
    trusted: Array


def choose_cells(
    source: Array, target: Array, forward: Nearest, backward: Nearest, pinned: Array
) -> tuple[Array, Anchors]:
    """As `widen` gives them, sorted: a band along each passage, and a patch at each best match."""
    count, width = len(source), len(target)
    best = forward.indices[:, 0]
    rows = np.flatnonzero((best >= 0) & (backward.indices[best, 0] == np.arange(count)))
    columns = best[rows]
    lead = (
        forward.cosines[rows, 0] - (forward.cosines[rows, -1] + backward.cosines[columns, -1]) / 2
    )
    chain = heaviest_chain(columns.tolist(), (lead + 0.01).tolist())
    points = np.stack([rows, columns], axis=1)
    spine = np.concatenate([[[0, 0]], points[chain], [[count - 1, width - 1]]])
    stretches = [np.hstack([spine[:-1], spine[1:]]), np.hstack([pinned, pinned])]
    trusted = np.zeros(len(rows), bool)
    trusted[chain] = True
    astray = points[~trusted]
    steps = np.diff(astray, axis=0)
    near = np.flatnonzero(((steps > 0) & (steps <= _PASSAGE_REACH)).all(axis=1))
    stretches.append(np.hstack([astray[near], astray[near + 1]]))
    trusted[np.flatnonzero(~trusted)[near]] = True

    path = _trace(source, target, np.concatenate(stretches))
    band = widen(np.concatenate([path, astray]), _PATH_RADIUS, count, width)
    matches = np.concatenate(
        [
            np.stack([np.arange(count), best], axis=1),
            np.stack([backward.indices[:, 0], np.arange(width)], axis=1),
        ]
    )
    keys = np.unique(
        np.concatenate([band, widen(matches[matches.min(axis=1) >= 0], 1, count, width)])
    )
    return keys, Anchors(rows, columns, trusted)


@compiled
def _trace(source: Array, target: Array, stretches: Array) -> Array:
    """For each stretch, the path from corner to corner through the most similar cells."""
    path = np.empty((int((stretches[:, 2:] - stretches[:, :2] + 1).sum()) + 1, 2), np.int64)
    length = 0
    for top, left, bottom, right in stretches:
        height, width = bottom - top + 1, right - left + 1
        if min(height, width) > _TRACED_UP_TO:
            for step in range(_PASSAGE_REACH):
                path[length] = top + step, left + step
                path[length + 1] = bottom - step, right - step
                length += 2
            continue
        # A diagonal step counts its cell twice, so that every path has the same weight in all.
        gains = np.full((height + 1, width + 1), -1e9, np.float32)
        gains[0, 0] = 0
        moves = np.empty((height, width), np.int8)
        for i in range(height):
            for j in range(width):
                cosine = np.maximum(dot(source[top + i], target[left + j]), np.float32(0)) ** 2
                options = (
                    gains[i, j] + 2 * cosine,
                    gains[i, j + 1] + cosine,
                    gains[i + 1, j] + cosine,
                )
                best = max(options)
                gains[i + 1, j + 1] = best
                moves[i, j] = 0 if best == options[0] else 1 if best == options[1] else 2
        i, j = height - 1, width - 1
        while i >= 0 and j >= 0:
            path[length] = top + i, left + j
            length += 1
            i, j = i - (moves[i, j] != 2), j - (moves[i, j] != 1)
    return path[:length]
