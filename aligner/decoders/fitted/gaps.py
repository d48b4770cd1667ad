"""Links with a gap. A link gains a distant sentence, or loses one that was put into its midst."""

from collections.abc import Sequence

import numpy as np

from aligner.core.alignment import Link
from aligner.core.compiled import kernel
from aligner.core.encodings import Array
from aligner.decoders.fitted.feature_table import GAP, as_matrix
from aligner.decoders.fitted.matches import Matches, find_cell
from aligner.decoders.fitted.network import Network
from aligner.decoders.fitted.side import Side
from aligner.decoders.fitted.surface import LETTERS, runs_on
from aligner.decoders.fitted.view import View

# The word links between a sentence and a link, as a share of the sentence, that earn a look.
_LEAST_LINKED = 0.04
_SURELY_CUT = 0.9
# Log odds: insertions are rarer in real texts than in the training examples.
_RARER = -2.0

# A matched link's place in the list, a side, and a sentence there.
Question = tuple[int, int, int]


def open_gaps(links: Sequence[Link], views: Sequence[View], network: Network) -> list[Link]:
    found, (questions, features) = list(links), inner_sentences(links, views)
    for (place, side, index), probability in zip(
        questions, network.probabilities(features, _RARER).tolist(), strict=True
    ):
        link = found[place]
        if probability > 0.5:
            link = _toggled(link, side, index)
            found.append(_toggled(Link((), (), probability), side, index))
        found[place] = link._replace(score=min(link.score, max(probability, 1 - probability)))
    return found


def close_gaps(
    links: Sequence[Link], views: Sequence[View], network: Network, parts: Sequence[Array]
) -> list[Link]:
    """Within one part of a text. What might have been joined, and is not, becomes less sure."""
    found: list[Link | None] = list(links)
    alone = {link[:2]: place for place, link in enumerate(links) if not link.matched}
    questions, features = distant_sentences(links, views)
    probabilities = network.probabilities(features)
    done: set[int] = set()
    for number in np.argsort(-probabilities, kind="stable").tolist():
        (place, side, index), probability = questions[number], float(probabilities[number])
        if place in done or parts[side][index] != parts[side][links[place][:2][side][0]]:
            continue
        done.add(place)
        other = alone[_toggled(Link((), ()), side, index)[:2]]
        if probability > 0.5:
            found[place] = _toggled(links[place], side, index)._replace(score=probability)
            found[other] = None
        else:
            for one in (place, other):
                found[one] = links[one]._replace(score=min(links[one].score, 1 - probability))
    return list(filter(None, found))


def _toggled(link: Link, side: int, index: int) -> Link:
    """With the sentence if it lacked it, and else without."""
    sides = [set(link.source), set(link.target)]
    sides[side] ^= {index}
    return Link(tuple(sorted(sides[0])), tuple(sorted(sides[1])), link.score)


def inner_sentences(links: Sequence[Link], views: Sequence[View]) -> tuple[list[Question], Array]:
    """Those between the first and the last of a link's side, with their features."""
    questions = [
        (place, side, index)
        for place, link in enumerate(links)
        for side, indices in enumerate((link.source, link.target))
        for index in indices[1:-1]
    ]
    return questions, as_matrix(_features(questions, links, views))


def distant_sentences(links: Sequence[Link], views: Sequence[View]) -> tuple[list[Question], Array]:
    """Each unmatched sentence with the link that has most of its words, unless it adjoins it."""
    questions, unmatched = [], {}
    for side, (view, other) in enumerate((views, views[::-1])):
        sides = [_sides(link, side) for link in links]
        owners = np.full(len(other.lengths), -1)
        for place, (ours, theirs) in enumerate(sides):
            for j in theirs if ours else ():
                owners[j] = place
        matches = view.matches
        linked = matches.linked * (owners[matches.others] >= 0)
        for link, (ours, theirs) in zip(links, sides, strict=True):
            if ours and not theirs:
                (i,), unmatched[side, ours[0]] = ours, link.score
                own = linked[matches.starts[i] : matches.starts[i + 1]]
                if own.max(initial=0) > _LEAST_LINKED * view.side.masses[i]:
                    place = int(owners[matches.others[matches.starts[i] + own.argmax()]])
                    if not sides[place][0][0] - 1 <= i <= sides[place][0][-1] + 1:
                        questions.append((place, side, i))
    features = _features(questions, links, views)
    features["link_score"] = [links[place].score for place, *_ in questions]
    features["unmatched_score"] = [unmatched[side, i] for _, side, i in questions]
    return questions, as_matrix(features)


def _sides(link: Link, side: int) -> tuple[tuple[int, ...], tuple[int, ...]]:
    return (link.target, link.source) if side else (link.source, link.target)


def _features(questions: Sequence[Question], links: Sequence[Link], views: Sequence[View]) -> Array:
    out, cut = np.zeros(len(questions), GAP), np.zeros(2)
    if not questions:
        return out
    for link in links:
        if not link.matched and link.score > _SURELY_CUT:
            side = int(not link.source)
            cut[side] += views[side].lengths[link[:2][side][0]]
    shares = np.log((cut + 10) / [view.lengths.sum() + 300 for view in views])
    out["cut_share"] = shares[[side for _, side, _ in questions]]
    out["pair_level"] = views[0].level
    for row, (place, side, i) in enumerate(questions):
        view, other, (ours, theirs) = views[side], views[1 - side], _sides(links[place], side)
        spans, record = (
            (np.array([k for k in ours if k != i]), np.array(theirs)),
            out[row : row + 1],
        )
        mass = view.side.masses[i]
        _gains(other.side.offsets, other.side.weights, other.matches, i, mass, *spans, record)
        lengths = view.lengths, other.lengths
        _describe(view.side, view.matches, view.rivals, *lengths, i, *spans, record)
    return out


@kernel
def _gains(
    offsets: Array,
    weights: Array,
    matches: Matches,
    i: int,
    mass: float,
    rest: Array,
    theirs: Array,
    out: Array,
) -> None:
    """What sentence `i` adds to the link of `rest` and `theirs`, as their tokens see it."""
    starts, others, slots = matches.starts, matches.others, matches.slots
    total = covered = gain = twice = 0.0
    for j in theirs:
        cell = find_cell(starts, others, j, i)
        for place in range(offsets[j + 1] - offsets[j]):
            weight, before = weights[offsets[j] + place], _best(matches, j, place, rest)
            own = matches.similarities[slots[cell] + place] if cell >= 0 else 0.0
            total, covered = total + weight, covered + weight * before
            gain += weight * max(own - max(before, 0.3), 0)
            twice += weight * max(min(own, before) - 0.3, 0)
    row = out[0]
    row.coverage_before, row.said_twice = covered / (total + 1e-3), twice / mass
    row.gain, row.gain_share, row.gain_density = np.sqrt(gain), gain / (total + 1e-3), gain / mass


@kernel
def _describe(
    side: Side,
    matches: Matches,
    rivals: Array,
    lengths: Array,
    their_lengths: Array,
    i: int,
    rest: Array,
    theirs: Array,
    out: Array,
) -> None:
    """How sentence `i` suits the link of `rest` and `theirs`."""
    row, mass, marks = out[0], side.masses[i], side.surface
    linked = length = their_length = 0.0
    for j in theirs:
        cell = find_cell(matches.starts, matches.others, i, j)
        their_length += their_lengths[j]
        if cell >= 0:
            linked += matches.linked[cell]
            row.cosine = max(row.cosine, matches.cosines[cell])
    for sentence in rest:
        length += lengths[sentence]
        row.nearness = max(row.nearness, 1 / np.sqrt(abs(sentence - i)))
    for place in range(side.offsets[i + 1] - side.offsets[i]):
        weight = side.weights[side.offsets[i] + place]
        row.coverage += weight * _best(matches, i, place, theirs) / mass
    row.linked_density, row.linked_share = linked / mass, linked / matches.totals[i]
    row.ratio_before = np.log((length + 1) / (their_length + 1))
    row.ratio_after = abs(np.log((length + lengths[i] + 1) / (their_length + 1)))
    row.length, row.sentences = np.log1p(lengths[i]), len(rest) + len(theirs)
    row.behind_rival, row.letters = rivals[i, 0] - row.cosine, marks[i, LETTERS]
    for sentence in range(max(i - 1, 0), min(i + 1, len(marks) - 1)):
        row.runs_on += runs_on(marks, sentence)


@kernel
def _best(matches: Matches, i: int, place: int, theirs: Array) -> float:
    """The similarity of one token of sentence `i` to its best match in those of theirs."""
    best = 0.0
    for j in theirs:
        cell = find_cell(matches.starts, matches.others, i, j)
        if cell >= 0:
            best = max(best, matches.similarities[matches.slots[cell] + place])
    return best
