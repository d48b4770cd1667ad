"""Links from the scores of single sentences, for any scorer and with no threshold to set.

Each possible bead gains what its scores and its lengths say. The best chain of beads is then
found, in which a cut, an insertion and a move of any length each cost the same one break.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import product
from typing import NamedTuple

import numpy as np

from aligner.core.alignment import Link
from aligner.core.encodings import Array
from aligner.decoders.order import disjoint
from aligner.decoders.windowed.candidates import Candidates, ranks
from aligner.settings.sections import Window

# These and the weights in `_gains` were searched for strict F1 on training pairs, with MiniLM and
# LaBSE alike. A clear 1:1 match gains about 0.9.
INTERRUPTION = 0.5
PROMISING = 0.25
PINNED_GAIN = 100.0


# A chain's total gain, and its last bead.
Chain = tuple[float, int]


class Bead(NamedTuple):
    source: int
    source_end: int
    target: int
    target_end: int
    gain: float


def choose_chain(
    candidates: Candidates,
    calibrated: Array,
    lengths: tuple[Array, Array],
    window: Window,
    pinned: Sequence[Link] = (),
) -> list[Link]:
    """The matched links, from calibrated scores.

    `lengths` are in characters, and 0 for the sentences of the `pinned` links, which lend their
    order to the chain but are not returned.
    """
    if not len(calibrated):
        return []
    beads = sorted(_beads(candidates, calibrated, lengths, window))
    fixed = {
        Bead(link.source[0], link.source[-1] + 1, link.target[0], link.target[-1] + 1, PINNED_GAIN)
        for link in pinned
        if link.matched and link.source[-1] - link.source[0] < len(link.source)
    }
    chain = set(_best_chain(sorted([*beads, *fixed]), len(lengths[0]))) - fixed
    # A chain may visit a target twice. The better bead keeps it, and the other tries again.
    spare = (bead for bead in beads if bead.gain > INTERRUPTION)
    return list(disjoint([*_best_first(chain), *_best_first(spare)]))


def _beads(
    candidates: Candidates, calibrated: Array, lengths: tuple[Array, Array], window: Window
) -> Iterator[Bead]:
    best = (ranks(candidates.source, calibrated) == 0) & (calibrated > 0.7)
    # A few sure pairs give the ratio of the languages' lengths; 100 characters hold it near 1.
    ratio = (lengths[1][candidates.target[best]].sum() + 100) / (
        lengths[0][candidates.source[best]].sum() + 100
    )
    width = len(lengths[1])
    codes = candidates.source * width + candidates.target
    seeds = candidates.take(calibrated > PROMISING)
    for rows, columns in _shapes(window):
        # A bead holds at least one promising pair, at any of its places.
        corners = np.unique(
            [
                (seeds.source - row) * width + seeds.target - column
                for row, column in product(range(rows), range(columns))
            ]
        )
        first, start = np.divmod(corners, width)
        inside = (first >= 0) & (first + rows <= len(lengths[0])) & (start + columns <= width)
        sources = first[inside, None] + np.arange(rows)
        targets = start[inside, None] + np.arange(columns)
        free = lengths[0][sources].all(axis=1) & lengths[1][targets].all(axis=1)
        sources, targets = sources[free], targets[free]
        wanted = sources[:, :, None] * width + targets[:, None, :]
        places = np.minimum(np.searchsorted(codes, wanted), len(codes) - 1)
        cells = np.where(codes[places] == wanted, calibrated[places], 0)
        sizes = lengths[0][sources], lengths[1][targets]
        gains = _gains(cells, sizes, ratio) - window.span_penalty * (rows + columns - 2)
        kept = gains > -INTERRUPTION
        for i, j, gain in zip(
            sources[kept, 0].tolist(), targets[kept, 0].tolist(), gains[kept].tolist(), strict=True
        ):
            yield Bead(i, i + rows, j, j + columns, gain)


def _shapes(window: Window) -> list[tuple[int, int]]:
    sizes = range(1, (window.max_span or 1) + 1)
    return [
        (rows, columns)
        for rows, columns in product([1] if window.one_to_one else sizes, sizes)
        if min(rows, columns) == 1 or rows + columns <= 5
    ]


def _gains(cells: Array, sizes: tuple[Array, Array], ratio: float) -> Array:
    """For beads of one shape, from the scores of their sentence pairs and their lengths."""
    _, rows, columns = cells.shape
    shares = [np.sqrt(size / size.sum(axis=1, keepdims=True)) for size in sizes]
    # The cosine that the joined sentences would have, were neighbours unrelated to each other.
    joined = np.einsum("nij,ni,nj->n", cells, *shares)
    weakest = np.minimum(cells.max(axis=1).min(axis=1), cells.max(axis=2).min(axis=1))
    expected, found = sizes[0].sum(axis=1) * ratio**0.5, sizes[1].sum(axis=1) / ratio**0.5
    mismatch = np.abs(expected - found) / np.sqrt(expected + found + 20)
    extra = rows + columns - 2
    shape = 0.15 + 0.03 * extra + 0.27 * (min(rows, columns) - 1)
    return (0.8 + 0.1 * extra) * joined + 0.3 * weakest - 0.075 * mismatch - shape


def _best_chain(beads: list[Bead], sources: int) -> Iterator[Bead]:
    """Beads in source order; each starts where the last one ended, or pays for an interruption."""
    ending: dict[tuple[int, int], Chain] = {(0, 0): (0.0, -1)}
    best_before: list[Chain] = [(0.0, -1)] * (sources + 1)
    previous: list[int] = []
    row = 0
    for index, bead in enumerate(beads):
        while row < bead.source:
            row += 1
            best_before[row] = max(best_before[row], best_before[row - 1])
        total, last = best_before[row]
        resumed = (total - INTERRUPTION, last)
        total, last = max(resumed, ending.get((row, bead.target), resumed))
        previous.append(last)
        chain, end = (total + bead.gain, index), (bead.source_end, bead.target_end)
        ending[end] = max(chain, ending.get(end, chain))
        best_before[bead.source_end] = max(chain, best_before[bead.source_end])
    _, last = max(best_before)
    while last >= 0:
        yield beads[last]
        last = previous[last]


def _best_first(beads: Iterable[Bead]) -> list[Link]:
    return [
        Link(
            tuple(range(bead.source, bead.source_end)),
            tuple(range(bead.target, bead.target_end)),
            float(1 / (1 + np.exp(-4 * bead.gain))),
        )
        for bead in sorted(beads, key=lambda bead: (-bead.gain, bead))
    ]
