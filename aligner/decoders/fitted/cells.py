"""Choose the cells, pairs of one source and one target sentence, that get a closer look."""

from typing import NamedTuple

import numpy as np

from aligner.core.compiled import kernel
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


def _trace(source: Array, target: Array, stretches: Array) -> Array:
    """For each stretch, the path from corner to corner through the most similar cells."""
    sizes = stretches[:, 2:] - stretches[:, :2] + 1
    traced = sizes.min(axis=1) <= _TRACED_UP_TO
    sizes, long, steps = sizes[traced], stretches[~traced, None], np.arange(_PASSAGE_REACH)[:, None]
    path = np.empty((sizes.sum(), 2), np.int64)
    gains = np.empty((2, len(target) + 1), np.float32)
    moves = np.empty(sizes.prod(axis=1).max(initial=0), np.int8)
    length = _best_paths(source, target, stretches[traced], gains, moves, path)
    ends = np.concatenate([long[..., :2] + steps, long[..., 2:] - steps]).reshape(-1, 2)
    return np.concatenate([path[:length], ends])


@kernel
def _best_paths(
    source: Array, target: Array, stretches: Array, gains: Array, moves: Array, path: Array
) -> int:
    length = 0
    for stretch in range(len(stretches)):
        top, left, bottom, right = stretches[stretch]
        height, width = bottom - top + 1, right - left + 1
        above, row = gains[0], gains[1]
        for j in range(width + 1):
            above[j] = -1e9 if j else 0
        for i in range(height):
            row[0] = -1e9
            for j in range(width):
                cosine = max(dot(source[top + i], target[left + j]), np.float32(0))
                cosine *= cosine
                # A diagonal step counts its cell twice, so that every path has the same weight.
                both, down, across = above[j] + 2 * cosine, above[j + 1] + cosine, row[j] + cosine
                row[j + 1] = best = max(both, down, across)
                moves[i * width + j] = 0 if best == both else 1 if best == down else 2
            above, row = row, above
        i, j = height - 1, width - 1
        while i >= 0 and j >= 0:
            path[length, 0], path[length, 1] = top + i, left + j
            length += 1
            move = moves[i * width + j]
            i, j = i - (move != 2), j - (move != 1)
    return length
