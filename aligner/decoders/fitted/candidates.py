"""List the beads that the cells allow, with enough features to drop the hopeless ones."""

import numpy as np

from aligner.core.compiled import compiled
from aligner.core.encodings import Array
from aligner.decoders.fitted.feature_table import SUMS
from aligner.decoders.fitted.matches import find_cell
from aligner.decoders.fitted.view import View

# The most target sentences in a bead with 1, 2, 3... source sentences; the same when mirrored.
WIDEST = (8, 5, 4, 3, 2, 1, 1, 1)


@compiled
def list_beads(source: View, first: int, end: int) -> Array:
    """Those whose corner is one of the cells `first:end`, and that have all their cells."""
    matches, count = source.matches, len(source.lengths)
    beads = np.empty(((end - first) * sum(WIDEST), 4), np.int64)
    found = 0
    i = int(np.searchsorted(matches.starts, first, side="right")) - 1
    for corner in range(first, end):
        while matches.starts[i + 1] <= corner:
            i += 1
        j, room = matches.others[corner], WIDEST[0]
        for row in range(i, min(i + len(WIDEST), count)):
            cell, width = find_cell(matches.starts, matches.others, row, j), 0
            if cell < 0:
                break
            room = min(room, WIDEST[row - i], matches.starts[row + 1] - cell)
            while width < room and matches.others[cell + width] == j + width:
                width += 1
                beads[found] = i, row + 1, j, j + width
                found += 1
            room = width
    return beads[:found]


@compiled
def sums(view: View, beads: Array) -> Array:
    """One side's half of what the cells' sums say; the other half comes from the mirrored call."""
    side, matches = view.side, view.matches
    out = np.empty(len(beads), SUMS)
    for b, (first, end, left, right) in enumerate(beads):
        inside = total = mass = length = cosine = behind = np.float32(0)
        least_share = least_linked = np.float32(1e3)
        for i in range(first, end):
            start = find_cell(matches.starts, matches.others, i, left)
            linked, nearest = np.float32(0), np.float32(-1)
            for cell in range(start, start + right - left):
                linked += matches.linked[cell]
                nearest = max(nearest, matches.cosines[cell])
            inside, total = inside + linked, total + matches.totals[i]
            mass, length = mass + side.masses[i], length + view.lengths[i]
            cosine += nearest * side.masses[i]
            behind = max(behind, view.rivals[i, 0] - nearest)
            least_share = min(least_share, (linked + 0.05) / (matches.totals[i] + 0.3))
            least_linked = min(least_linked, linked)
        row = out[b]
        row.single, row.sentences, row.length = (
            end - first == 1,
            np.sqrt(end - first),
            np.log(length + 1),
        )
        row.linked_share, row.linked_density, row.linked_inside = (
            inside / total,
            inside / mass,
            np.sqrt(inside),
        )
        row.linked_outside, row.nearest_cosine = np.sqrt(abs(total - inside)), cosine / mass
        row.behind_rival, row.least_linked_share, row.least_linked, row.pair_level = (
            behind,
            least_share,
            np.sqrt(least_linked),
            view.level,
        )
    return out
