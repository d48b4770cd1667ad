"""What speaks for and against a bead, seen from one side.

Cosine alone always prefers longer spans. Coverage does not: it falls when a span holds words with
no counterpart, or words that a sentence outside the bead would match better.
"""

import numpy as np

from aligner.core.compiled import compiled
from aligner.core.encodings import Array
from aligner.decoders.fitted import surface
from aligner.decoders.fitted.candidates import rough_evidence
from aligner.decoders.fitted.matches import find_cell
from aligner.decoders.fitted.side import dot
from aligner.decoders.fitted.view import View

# The first column of `evidence`: the weighted mean similarity of tokens to their best match.
COVERAGE = 0
# The columns that tell of letters and punctuation, whose meaning differs between languages.
SURFACE = slice(41, 60)


def evidence(view: View, other: View, beads: Array) -> Array:
    """A row a bead. The network reads this beside the same from the other side."""
    parts = (_coverage, _word_links, _sentences)
    return np.hstack([*(part(view, other, beads) for part in parts), rough_evidence(view, beads)])


@compiled
def _coverage(view: View, other: View, beads: Array) -> Array:
    side, matches = view.side, view.matches
    similarities, slots = matches.similarities, matches.slots
    out = np.zeros((len(beads), 22), np.float32)
    zero = np.float32(0)
    for b, (first, end, left, right) in enumerate(beads):
        opening, closing = side.offsets[first], side.offsets[end]
        mass = covered = sure = poor = lost = lead = before = after = zero
        head = head_mass = tail = tail_mass = hole = worst_hole = zero
        weakest, weakest_lead, weakest_mass = np.float32(1), np.float32(1), zero
        needed = np.zeros(right - left, np.float32)
        row = out[b]
        for i in range(first, end):
            start = find_cell(matches.starts, matches.others, i, left)
            previous, following = (
                find_cell(matches.starts, matches.others, i, left - 1),
                find_cell(matches.starts, matches.others, i, right),
            )
            own = own_lead = zero
            for token in range(side.offsets[i], side.offsets[i + 1]):
                place, weight = token - side.offsets[i], side.weights[token]
                best, second, winner = zero, zero, 0
                for k in range(right - left):
                    similarity = similarities[slots[start + k] + place]
                    second = max(second, min(best, similarity))
                    if similarity > best:
                        best, winner = similarity, k
                earlier = similarities[slots[previous] + place] if previous >= 0 else zero
                later = similarities[slots[following] + place] if following >= 0 else zero
                needed[winner] += weight * max(best - max(second, np.float32(0.25)), zero)
                own += weight * best
                own_lead += weight * (best - max(earlier, later, np.float32(0.25)))
                sure += weight * max(best - np.float32(0.55), zero)
                poor += weight * max(np.float32(0.4) - best, zero)
                lost += weight * (matches.best[token] - best)
                before += weight * max(earlier - max(best, np.float32(0.3)), zero)
                after += weight * max(later - max(best, np.float32(0.3)), zero)
                # The longest stretch that is poorly covered.
                hole = max(hole + weight * (np.float32(0.42) - best), zero)
                worst_hole = max(worst_hole, hole)
                if token - opening < 5:
                    head, head_mass = head + weight * best, head_mass + weight
                if closing - token <= 6:
                    tail, tail_mass = tail + weight * best, tail_mass + weight
            mass, covered, lead = mass + side.masses[i], covered + own, lead + own_lead
            if own / side.masses[i] < weakest:
                weakest, weakest_mass = own / side.masses[i], side.masses[i]
            weakest_lead = min(weakest_lead, own_lead / side.masses[i])
            if i == first:
                row[18], row[19] = own / side.masses[i], own_lead / side.masses[i]
            row[20], row[21] = own / side.masses[i], own_lead / side.masses[i]
        row[0], row[1], row[2], row[3] = covered / mass, sure / mass, poor / mass, lost / mass
        row[4], row[5], row[6], row[7] = (
            lead / mass,
            np.sqrt(abs(lost)),
            np.sqrt(before),
            np.sqrt(after),
        )
        row[8], row[9] = head / (head_mass + 1e-3), tail / (tail_mass + 1e-3)
        row[10], row[11], row[12] = np.sqrt(worst_hole), worst_hole / mass, np.sqrt(poor)
        row[13], row[14], row[15] = weakest, weakest_lead, np.log1p(weakest_mass)
        row[16] = np.sqrt(needed.min())
        row[17] = (needed / other.side.masses[left:right]).min() ** 0.5
    return out


@compiled
def _word_links(view: View, other: View, beads: Array) -> Array:
    """Where the bead's word links lie, and how much is linked to the sentences next to it."""
    side, matches = view.side, view.matches
    out = np.zeros((len(beads), 12), np.float32)
    for b, (first, end, left, right) in enumerate(beads):
        opening, size = side.offsets[first], max(side.offsets[end] - side.offsets[first], 1)
        their_opening = other.side.offsets[left]
        their_size = max(other.side.offsets[right] - their_opening, 1)
        total = skew = spread = centre = same = before = after = 0.0
        earliest, latest = size, 0
        # For each way to cut the bead in two, the weight of the links that the cut would sever.
        cells = np.zeros((end - first, right - left), np.float32)
        for i in range(first, end):
            start = find_cell(matches.starts, matches.others, i, left)
            previous, following = (
                find_cell(matches.starts, matches.others, i, left - 1),
                find_cell(matches.starts, matches.others, i, right),
            )
            before += matches.linked[previous] if previous >= 0 else 0
            after += matches.linked[following] if following >= 0 else 0
            for cell in range(start, start + right - left):
                cells[i - first, cell - start] = matches.linked[cell]
                for token in range(side.offsets[i], side.offsets[i + 1]):
                    slot = matches.slots[cell] + token - side.offsets[i]
                    link, partner = matches.links[slot], matches.partners[slot]
                    if link > 0:
                        place = (token - opening + 0.5) / size
                        shift = place - (partner - their_opening + 0.5) / their_size
                        total, centre = total + link, centre + link * (place - 0.5)
                        skew, spread = skew + link * shift, spread + link * abs(shift)
                        same += link * (side.ids[token] == other.side.ids[partner])
                        if link > 0.15:
                            earliest = min(earliest, token - opening)
                            latest = max(latest, token - opening + 1)
        row, scale = out[b], 1 / (total + 0.3)
        row[0], row[1], row[2] = skew * scale, (spread + 0.1) * scale, centre * scale
        row[3], row[4], row[5] = np.sqrt(same), np.sqrt(before), np.sqrt(after)
        row[6], row[7] = np.log1p(earliest), np.log1p(size - latest)
        row[8], row[9] = earliest / size, latest / size
        if min(cells.shape) > 1:
            severed = _cheapest_cut(cells)
            row[10], row[11] = np.sqrt(severed), severed * scale
    return out


@compiled
def _cheapest_cut(cells: Array) -> float:
    """The least weight of word links that is severed when the bead is cut in two."""
    height, width = cells.shape
    cheapest = 1e3
    for top in range(1, height):
        for left in range(1, width):
            severed = 0.0
            for i in range(height):
                for j in range(width):
                    severed += cells[i, j] * ((i < top) != (j < left))
            cheapest = min(cheapest, severed)
    return cheapest


@compiled
def _sentences(view: View, other: View, beads: Array) -> Array:
    """Sentence vectors, lengths and punctuation."""
    marks, last = view.side.surface, len(view.lengths) - 1
    out = np.zeros((len(beads), 27), np.float32)
    ours, theirs = np.empty((2, view.side.vectors.shape[1]), np.float32)
    for b, (first, end, left, right) in enumerate(beads):
        _joined(view, first, end, ours)
        _joined(other, left, right, theirs)
        cosine = dot(ours, theirs) / np.sqrt(dot(ours, ours) * dot(theirs, theirs) + 1e-12)
        length, their_length = view.lengths[first:end].sum(), other.lengths[left:right].sum()
        row = out[b]
        row[0], row[1] = cosine, cosine - view.rivals[first:end, 0].max()
        row[2] = cosine - view.rivals[first:end, 1:].max()
        row[3] = cosine - view.rivals[first:end, -1].mean()
        row[4] = max(np.log((length + 1) / (their_length + 1)), 0)
        row[5] = np.log1p(max(length - their_length, 0) / np.sqrt(length + their_length))
        row[6] = np.log1p(view.lengths[first:end].min())
        row[7], row[8] = (
            marks[first:end, surface.LETTERS].min(),
            marks[first:end, surface.CAPITALS].max(),
        )
        row[9] = marks[first:end, surface.DIGITS].max()
        row[10] = np.log1p(marks[first:end, surface.COMMAS].sum())
        row[11] = np.log1p(marks[first:end, surface.STOPS].sum())
        row[12] = np.log1p(marks[first:end, surface.STOPS].sum() + end - first)
        row[13], row[14] = marks[first, surface.LOWER_START], marks[first, surface.QUOTE_START]
        row[15] = marks[end - 1, surface.QUOTE_END]
        row[16:20] = marks[end - 1, surface.FULL_STOP :]
        row[20] = _runs_on(marks, first - 1) if first else 0
        row[21] = _runs_on(marks, end - 1) if end <= last else 0
        for i in range(first, end - 1):
            row[22] += _runs_on(marks, i) / (end - first - 1)
            row[23] = max(row[23], marks[i, surface.QUOTE_END], marks[i + 1, surface.QUOTE_START])
            row[24] = max(row[24], 1 - marks[i, surface.FULL_STOP :].sum())
        row[25] = np.abs(row[16:20] - other.side.surface[right - 1, surface.FULL_STOP :]).sum()
        row[26] = 1 / np.sqrt(len(other.lengths))
    return out


@compiled
def _joined(view: View, first: int, end: int, out: Array) -> None:
    out[:] = 0
    for i in range(first, end):
        vector, size = view.side.vectors[i], view.side.sizes[i]
        for k in range(len(out)):
            out[k] += vector[k] * size


@compiled
def _runs_on(marks: Array, sentence: int) -> float:
    """How much it looks as if the next sentence continued this one."""
    return (marks[sentence, surface.PAUSE] + marks[sentence + 1, surface.LOWER_START]) / 2
