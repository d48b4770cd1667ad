"""Beads as rows of an array: the start and end of the source span, then those of the target."""

from collections.abc import Callable
from functools import cache
from typing import TypeVar

import numpy as np

from aligner.core.encodings import Array
from aligner.core.threads import in_threads

Result = TypeVar("Result")

# Work on fewer is done before a thread has started.
_MANY_BEADS = 2000


def for_both_sides(work: Callable[[int], Result], beads: Array) -> tuple[Result, Result]:
    """From the source's view, side 0, and from the target's."""
    source, target = in_threads(work, (0, 1), worthwhile=len(beads) > _MANY_BEADS)
    return source, target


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
    running = running_sum(values)
    return running[beads[:, 1]] - running[beads[:, 0]]


def running_sum(values: Array) -> Array:
    """From 0 to the sum of all."""
    running = np.zeros(len(values) + 1)
    running[1:] = values
    return np.add.accumulate(running, out=running)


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
    down, across = _steps_within(radius)
    rows, columns = points[:, :1] + down, points[:, 1:] + across
    inside = (rows >= 0) & (rows < count) & (columns >= 0) & (columns < width)
    return (rows * width + columns)[inside]


@cache
def _steps_within(radius: int) -> tuple[Array, Array]:
    down, across = np.mgrid[-radius : radius + 1, -radius : radius + 1]
    within = abs(down) + abs(across) <= radius
    return down[within], across[within]
