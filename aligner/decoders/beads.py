"""Beads as rows of an array: the start and end of the source span, then those of the target."""

import numpy as np

from aligner.core.encodings import Array


def mirrored(beads: Array) -> Array:
    return np.ascontiguousarray(beads[:, [2, 3, 0, 1]])


def per_sentence(beads: Array, values: Array, count: int) -> Array:
    """For each sentence, the sum over the beads that hold it."""
    opened = np.bincount(beads[:, 0], values, count + 1) - np.bincount(
        beads[:, 1], values, count + 1
    )
    return opened.cumsum()[:-1]


def per_bead(beads: Array, values: Array) -> Array:
    """For each bead, the sum over its sentences."""
    running = np.concatenate([[0], np.cumsum(values)])
    return running[beads[:, 1]] - running[beads[:, 0]]


def cells_of(beads: Array, width: int) -> Array:
    """All that these beads hold, each as `row * width + column`."""
    cells = (
        i * width + j
        for first, end, left, right in beads.tolist()
        for i in range(first, end)
        for j in range(left, right)
    )
    return np.fromiter(cells, np.int64)


def widen(points: Array, radius: int, count: int, width: int) -> Array:
    """The cells within `radius` steps of these, each as `row * width + column`."""
    down, across = np.mgrid[-radius : radius + 1, -radius : radius + 1]
    within = abs(down) + abs(across) <= radius
    rows, columns = points[:, :1] + down[within], points[:, 1:] + across[within]
    inside = (rows >= 0) & (rows < count) & (columns >= 0) & (columns < width)
    return (rows * width + columns)[inside]
