"""List the beads that the cells allow, with enough features to drop the hopeless ones."""

import numpy as np

from aligner.core.compiled import kernel
from aligner.core.encodings import Array
from aligner.decoders.fitted.feature_table import SUMS
from aligner.decoders.fitted.matches import Matches, bead_at, find_cell
from aligner.decoders.fitted.view import View

# The most target sentences in a bead with 1, 2, 3... source sentences; the same when mirrored.
_WIDEST = np.array([8, 5, 4, 3, 2, 1, 1, 1])


def list_beads(source: View, first: int, end: int) -> Array:
    """Those whose corner is one of the cells `first:end`, and that have all their cells."""
    starts, beads = source.matches.starts, np.empty(((end - first) * _WIDEST.sum(), 4), np.int64)
    top = int(starts.searchsorted(first, side="right")) - 1
    return beads[: _list(starts, source.matches.others, top, first, end, beads)]


@kernel
def _list(starts: Array, others: Array, i: int, first: int, end: int, beads: Array) -> int:
    found = 0
    for corner in range(first, end):
        while starts[i + 1] <= corner:
            i += 1
        j, room = others[corner], _WIDEST[0]
        for row in range(i, min(i + len(_WIDEST), len(starts) - 1)):
            cell, width = find_cell(starts, others, row, j), 0
            if cell < 0:
                break
            room = min(room, _WIDEST[row - i], starts[row + 1] - cell)
            while width < room and others[cell + width] == j + width:
                width += 1
                bead = beads[found]
                bead[0], bead[1], bead[2], bead[3] = i, row + 1, j, j + width
                found += 1
            room = width
    return found


def sums(view: View, beads: Array) -> Array:
    """One side's half of what the cells' sums say; the other half comes from the mirrored call."""
    out = np.empty(len(beads), SUMS)
    _sums(view.matches, view.side.masses, view.lengths, view.rivals, beads, out)
    out["pair_level"] = view.level
    return out


@kernel
def _sums(
    matches: Matches, masses: Array, lengths: Array, rivals: Array, beads: Array, out: Array
) -> None:
    for b in range(len(beads)):
        first, end, left, right = bead_at(beads, b)
        inside = total = mass = length = cosine = behind = np.float32(0)
        least_share = least_linked = np.float32(1e3)
        for i in range(first, end):
            start = find_cell(matches.starts, matches.others, i, left)
            linked, nearest = np.float32(0), np.float32(-1)
            for cell in range(start, start + right - left):
                linked += matches.linked[cell]
                nearest = max(nearest, matches.cosines[cell])
            inside, total = inside + linked, total + matches.totals[i]
            mass, length = mass + masses[i], length + lengths[i]
            cosine += nearest * masses[i]
            behind = max(behind, rivals[i, 0] - nearest)
            least_share = min(least_share, (linked + 0.05) / (matches.totals[i] + 0.3))
            least_linked = min(least_linked, linked)
        row, sentences = out[b], np.float32(end - first)
        row.single, row.sentences = end - first == 1, np.sqrt(sentences)
        row.length = np.log(length + np.float32(1))
        row.linked_share, row.linked_density = inside / total, inside / mass
        row.linked_inside, row.linked_outside = np.sqrt(inside), np.sqrt(abs(total - inside))
        row.nearest_cosine, row.behind_rival = cosine / mass, behind
        row.least_linked_share, row.least_linked = least_share, np.sqrt(least_linked)
