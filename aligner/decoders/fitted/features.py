"""What speaks for and against a bead, seen from one side.

Cosine alone always prefers longer spans. Coverage does not: it falls when a span holds words with
no counterpart, or words that a sentence outside the bead would match better.
"""

import numpy as np

from aligner.core.compiled import kernel
from aligner.core.encodings import Array
from aligner.decoders.fitted import surface
from aligner.decoders.fitted.candidates import sums
from aligner.decoders.fitted.feature_table import (
    COVERAGE,
    SENTENCES,
    SURFACE,
    WORD_LINKS,
    as_matrix,
)
from aligner.decoders.fitted.matches import Matches, bead_at, find_cell
from aligner.decoders.fitted.pair_features import lexicon_features, pair_features, path_features
from aligner.decoders.fitted.side import Side, dot, join
from aligner.decoders.fitted.view import PairView


def screen_features(pair: PairView, side: int, beads: Array) -> Array:
    found = as_matrix(sums(pair.views[side], beads))
    return np.hstack([found, path_features(pair, side, beads)])


def bead_features(pair: PairView, side: int, beads: Array) -> Array:
    """A row a bead. The network reads this beside the same from the other side."""
    view, other = pair.views[side], pair.views[1 - side]
    ours, theirs, matches = view.side, other.side, view.matches
    groups = [np.zeros(len(beads), group) for group in (COVERAGE, WORD_LINKS, SENTENCES, SURFACE)]
    coverage, word_links, sentences, marks = groups
    height, width = (beads[:, 1::2] - beads[:, ::2]).max(axis=0, initial=0)
    scratch = np.empty((max(height, 1), width), np.float32)
    _coverage(ours, matches, theirs.masses, beads, scratch[0], coverage)
    _word_links(ours, matches, theirs.offsets, theirs.ids, beads, scratch, word_links)
    joined = np.empty((2, ours.vectors.shape[1]), np.float32)
    _cosines(ours.vectors, ours.sizes, theirs.vectors, theirs.sizes, beads, joined, sentences)
    _sentences(view.rivals, view.lengths, other.lengths, beads, sentences)
    sentences["anchored"] = view.anchors[beads[:, 0]] == beads[:, 2]
    sentences["repeated"] = ours.repeated[beads[:, 0]]
    _surface(ours.surface, theirs.surface, beads, marks)
    return np.hstack(
        [
            *map(as_matrix, groups),
            lexicon_features(pair, side, beads),
            pair_features(pair, side, len(beads)),
            screen_features(pair, side, beads),
        ]
    )


@kernel
def _coverage(
    side: Side, matches: Matches, their_masses: Array, beads: Array, needed: Array, out: Array
) -> None:
    similarities, slots = matches.similarities, matches.slots
    zero = np.float32(0)
    for b in range(len(beads)):
        first, end, left, right = bead_at(beads, b)
        opening, closing = side.offsets[first], side.offsets[end]
        mass = covered = sure = poor = lost = lead = before = after = zero
        excess = top = second_top = third_top = rare = rare_mass = zero
        run_before = run_after = clause_before = clause_after = zero
        head = head_mass = tail = tail_mass = hole = worst_hole = zero
        weakest, weakest_lead, weakest_mass = np.float32(1), np.float32(1), zero
        for k in range(right - left):
            needed[k] = 0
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
                above = weight * (best - matches.background[token])
                excess, third_top = excess + above, max(third_top, min(second_top, above))
                top, second_top = max(top, above), max(second_top, min(top, above))
                rarity = weight * weight * side.letters[token]
                rare, rare_mass = rare + rarity * best, rare_mass + rarity
                own_lead += weight * (best - max(earlier, later, np.float32(0.25)))
                sure += weight * max(best - np.float32(0.55), zero)
                poor += weight * max(np.float32(0.4) - best, zero)
                lost += weight * (matches.best[token] - best)
                held = max(best, np.float32(0.3))
                before += weight * max(earlier - held, zero)
                after += weight * max(later - held, zero)
                run_before = max(run_before + (weight + np.float32(0.3)) * (earlier - held), zero)
                run_after = max(run_after + (weight + np.float32(0.3)) * (later - held), zero)
                clause_before = max(clause_before, run_before)
                clause_after = max(clause_after, run_after)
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
            if first < i < end - 1:
                row.inner_gap = max(row.inner_gap, 0.6 - own / side.masses[i])
            if i == first:
                row.first_coverage, row.first_lead = own / side.masses[i], own_lead / side.masses[i]
            row.last_coverage, row.last_lead = own / side.masses[i], own_lead / side.masses[i]
        row.coverage, row.well_covered, row.poorly_covered, row.lost_share = (
            covered / mass,
            sure / mass,
            poor / mass,
            lost / mass,
        )
        row.lead, row.lost, row.better_before, row.better_after = (
            lead / mass,
            np.sqrt(abs(lost)),
            np.sqrt(before),
            np.sqrt(after),
        )
        row.head_coverage, row.tail_coverage = head / (head_mass + 1e-3), tail / (tail_mass + 1e-3)
        row.hole, row.hole_share, row.poor_mass = (
            np.sqrt(worst_hole),
            worst_hole / mass,
            np.sqrt(poor),
        )
        row.weakest_coverage, row.weakest_lead, row.weakest_mass = (
            weakest,
            weakest_lead,
            np.log1p(weakest_mass),
        )
        row.excess, row.strongest = excess / mass, top + second_top + third_top
        row.rare_coverage = rare / (rare_mass + 1e-3)
        row.clause_before, row.clause_after = np.sqrt(clause_before), np.sqrt(clause_after)
        least = least_share = np.float32(1e9)
        for k in range(right - left):
            least = min(least, needed[k])
            least_share = min(least_share, needed[k] / their_masses[left + k])
        row.least_needed, row.least_needed_share = np.sqrt(least), np.sqrt(least_share)


@kernel
def _word_links(
    side: Side,
    matches: Matches,
    their_offsets: Array,
    their_ids: Array,
    beads: Array,
    cells: Array,
    out: Array,
) -> None:
    """Where the bead's word links lie, and how much is linked to the sentences next to it."""
    for b in range(len(beads)):
        first, end, left, right = bead_at(beads, b)
        opening, size = side.offsets[first], max(side.offsets[end] - side.offsets[first], 1)
        their_opening = their_offsets[left]
        their_size = max(their_offsets[right] - their_opening, 1)
        total = skew = spread = centre = same = before = after = phrase = verbatim = 0.0
        earliest, latest = size, 0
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
                # Runs of tokens whose partners follow each other; and of the very same tokens.
                run, same_run, last = 0.0, 0.0, -2
                for token in range(side.offsets[i], side.offsets[i + 1]):
                    slot = matches.slots[cell] + token - side.offsets[i]
                    link, partner = matches.links[slot], matches.partners[slot]
                    weight, follows = side.weights[token] + 0.3, 0 < partner - last <= 2
                    is_same = partner >= 0 and side.ids[token] == their_ids[partner]
                    run = run * follows + weight * max(matches.similarities[slot] - 0.3, 0)
                    same_run = (same_run * follows + weight) * is_same
                    phrase, verbatim, last = max(phrase, run), max(verbatim, same_run), partner
                    if link > 0:
                        place = (token - opening + 0.5) / size
                        shift = place - (partner - their_opening + 0.5) / their_size
                        total, centre = total + link, centre + link * (place - 0.5)
                        skew, spread = skew + link * shift, spread + link * abs(shift)
                        same += link * is_same
                        if link > 0.15:
                            earliest = min(earliest, token - opening)
                            latest = max(latest, token - opening + 1)
        row, scale = out[b], 1 / (total + 0.3)
        row.link_skew, row.link_spread, row.link_centre = (
            skew * scale,
            (spread + 0.1) * scale,
            centre * scale,
        )
        row.same_tokens, row.linked_before, row.linked_after = (
            np.sqrt(same),
            np.sqrt(before),
            np.sqrt(after),
        )
        row.unlinked_head, row.unlinked_tail = np.log1p(earliest), np.log1p(size - latest)
        row.unlinked_head_share, row.last_link_place = earliest / size, latest / size
        row.phrase, row.verbatim = np.log1p(phrase), np.log1p(verbatim)
        if min(end - first, right - left) > 1:
            severed = _cheapest_cut(cells, end - first, right - left)
            row.severed, row.severed_share = np.sqrt(severed), severed * scale


@kernel
def _cheapest_cut(cells: Array, height: int, width: int) -> float:
    """The least weight of word links that is severed when the bead is cut in two."""
    cheapest = 1e3
    for top in range(1, height):
        for left in range(1, width):
            severed = 0.0
            for i in range(height):
                for j in range(width):
                    severed += cells[i, j] * ((i < top) != (j < left))
            cheapest = min(cheapest, severed)
    return cheapest


@kernel
def _cosines(
    vectors: Array,
    sizes: Array,
    their_vectors: Array,
    their_sizes: Array,
    beads: Array,
    joined: Array,
    out: Array,
) -> None:
    ours, theirs = joined[0], joined[1]
    for b in range(len(beads)):
        first, end, left, right = bead_at(beads, b)
        join(vectors, sizes, first, end, ours)
        join(their_vectors, their_sizes, left, right, theirs)
        out[b].cosine = dot(ours, theirs)


@kernel
def _sentences(
    rivals: Array, lengths: Array, their_lengths: Array, beads: Array, out: Array
) -> None:
    for b in range(len(beads)):
        first, end, left, right = bead_at(beads, b)
        length = their_length = background = 0.0
        best, second, shortest = -2.0, -2.0, 1e9
        for i in range(first, end):
            length, shortest = length + lengths[i], min(shortest, lengths[i])
            best, background = max(best, rivals[i, 0]), background + rivals[i, -1] / (end - first)
            for rank in range(1, rivals.shape[1]):
                second = max(second, rivals[i, rank])
        for j in range(left, right):
            their_length += their_lengths[j]
        row = out[b]
        row.cosine_over_best, row.cosine_over_second = row.cosine - best, row.cosine - second
        row.cosine_over_background = row.cosine - background
        row.longer_by_ratio = max(np.log((length + 1) / (their_length + 1)), 0)
        excess = max(length - their_length, 0)
        row.longer_by_deviations = np.log1p(excess / np.sqrt(length + their_length))
        row.shortest_length = np.log1p(shortest)


@kernel
def _surface(marks: Array, their_marks: Array, beads: Array, out: Array) -> None:
    for b in range(len(beads)):
        first, end, _, right = bead_at(beads, b)
        row, opening, closing = out[b], marks[first], marks[end - 1]
        row.letters, commas, stops = 1, 0.0, 0.0
        for i in range(first, end):
            own = marks[i]
            row.letters = min(row.letters, own[surface.LETTERS])
            row.capitals = max(row.capitals, own[surface.CAPITALS])
            row.digits = max(row.digits, own[surface.DIGITS])
            commas, stops = commas + own[surface.COMMAS], stops + own[surface.STOPS]
        row.commas, row.inner_stops = np.log1p(commas), np.log1p(stops)
        row.stops = np.log1p(stops + end - first)
        row.lower_start = opening[surface.LOWER_START]
        row.quote_start, row.quote_end = opening[surface.QUOTE_START], closing[surface.QUOTE_END]
        row.ends_full_stop, row.ends_pause = closing[surface.FULL_STOP], closing[surface.PAUSE]
        row.ends_question = closing[surface.QUESTION]
        row.ends_exclamation = closing[surface.EXCLAMATION]
        row.runs_on_before = surface.runs_on(marks, first - 1) if first else 0
        row.runs_on_after = surface.runs_on(marks, end - 1) if end < len(marks) else 0
        for i in range(first, end - 1):
            row.runs_on_inside += surface.runs_on(marks, i) / (end - first - 1)
            quoted = max(marks[i, surface.QUOTE_END], marks[i + 1, surface.QUOTE_START])
            row.quote_inside, bare = max(row.quote_inside, quoted), 1.0
            for ending in range(surface.FULL_STOP, surface.COLUMNS):
                bare -= marks[i, ending]
            row.unpunctuated_inside = max(row.unpunctuated_inside, bare)
        for ending in range(surface.FULL_STOP, surface.COLUMNS):
            row.endings_differ += abs(closing[ending] - their_marks[right - 1, ending])
