"""Give a link the unmatched sentence, elsewhere in the text, that says the rest of it."""

from collections.abc import Sequence

import numpy as np

from aligner.core.alignment import Link
from aligner.core.compiled import compiled
from aligner.core.encodings import Array
from aligner.decoders.fitted.feature_table import GAP, as_matrix
from aligner.decoders.fitted.matches import find_cell
from aligner.decoders.fitted.network import Network
from aligner.decoders.fitted.view import View

# The word links between the sentence and the link, as a share of the sentence, that earn a look.
_LEAST_LINKED = 0.04


def close_gaps(links: Sequence[Link], views: Sequence[View], network: Network) -> list[Link]:
    """What might have been joined, and is not, becomes that much less sure."""
    found: list[Link | None] = list(links)
    joins, features = possible_joins(links, views)
    probabilities = network.probabilities(features)
    done: set[int] = set()
    for number in np.argsort(-probabilities, kind="stable").tolist():
        (matched, alone), probability = joins[number], float(probabilities[number])
        if done & {matched, alone}:
            continue
        done |= {matched, alone}
        if probability > 0.5:
            found[matched], found[alone] = joined(links[matched], links[alone], probability), None
        else:
            for place in (matched, alone):
                found[place] = links[place]._replace(score=min(links[place].score, 1 - probability))
    return list(filter(None, found))


def joined(link: Link, alone: Link, score: float = 1) -> Link:
    source, target = (tuple(sorted(a + b)) for a, b in zip(link[:2], alone[:2], strict=True))
    return Link(source, target, score)


def possible_joins(links: Sequence[Link], views: Sequence[View]) -> tuple[list[list[int]], Array]:
    """The places in `links` of a matched link and an unmatched sentence, and their features."""
    spans = np.array(
        [
            [edge for side in link[:2] for edge in ((side[0], side[-1] + 1) if side else (0, 0))]
            for link in links
        ],
        np.int64,
    ).reshape(-1, 2, 2)
    scores = np.array([link.score for link in links])
    found = [
        _joins(
            views[side], views[1 - side], spans[:, side].copy(), spans[:, 1 - side].copy(), scores
        )
        for side in (0, 1)
    ]
    joins, features = map(np.concatenate, zip(*found, strict=True))
    return joins.tolist(), as_matrix(features)


@compiled
def _joins(
    view: View, other: View, ours: Array, theirs: Array, scores: Array
) -> tuple[Array, Array]:
    matches, owners = view.matches, np.full(len(other.lengths), -1)
    for link in range(len(ours)):
        if ours[link, 1]:
            owners[theirs[link, 0] : theirs[link, 1]] = link
    joins, out, count = np.empty((len(ours), 2), np.int64), np.zeros(len(ours), GAP), 0
    for alone in range(len(ours)):
        i, link, most = ours[alone, 0], -1, 0.0
        if theirs[alone, 1]:
            continue
        for cell in range(matches.starts[i], matches.starts[i + 1]):
            if owners[matches.others[cell]] >= 0 and matches.linked[cell] > most:
                link, most = owners[matches.others[cell]], matches.linked[cell]
                out[count].behind_rival = view.rivals[i, 0] - matches.cosines[cell]
                out[count].cosine = matches.cosines[cell]
        (first, end), (left, right) = ours[link], theirs[link]
        distance = max(first - i, i - end + 1)
        if most < _LEAST_LINKED * view.side.masses[i] or distance < 2:
            continue
        row, mass = out[count], view.side.masses[i]
        before, own = (
            _similarities(other, left, right, first, end),
            _similarities(other, left, right, i, i + 1),
        )
        weights = other.side.weights[other.side.offsets[left] : other.side.offsets[right]]
        gain = (weights * np.maximum(own - np.maximum(before, 0.3), 0)).sum()
        row.coverage_before = (weights * before).sum() / (weights.sum() + 1e-3)
        row.gain, row.gain_share, row.gain_density = (
            np.sqrt(gain),
            gain / (weights.sum() + 1e-3),
            gain / mass,
        )
        row.said_twice = (weights * np.maximum(np.minimum(own, before) - 0.3, 0)).sum() / mass
        own_weights = view.side.weights[view.side.offsets[i] : view.side.offsets[i + 1]]
        row.coverage = (own_weights * _similarities(view, i, i + 1, left, right)).sum() / mass
        row.linked_density, row.linked_share = most / mass, most / matches.totals[i]
        length, their_length = view.lengths[first:end].sum(), other.lengths[left:right].sum()
        row.ratio_before = np.log((length + 1) / (their_length + 1))
        row.ratio_after = abs(np.log((length + view.lengths[i] + 1) / (their_length + 1)))
        row.length, row.nearness = np.log1p(view.lengths[i]), 1 / np.sqrt(distance)
        row.link_score, row.unmatched_score, row.pair_level = (
            scores[link],
            scores[alone],
            view.level,
        )
        row.sentences = end - first + right - left
        joins[count] = link, alone
        count += 1
    return joins[:count], out[:count]


@compiled
def _similarities(view: View, first: int, end: int, left: int, right: int) -> Array:
    """Of each token of these sentences with its best match in those of the other side."""
    offsets, matches = view.side.offsets, view.matches
    best = np.zeros(offsets[end] - offsets[first], np.float32)
    for i in range(first, end):
        for j in range(left, right):
            cell = find_cell(matches.starts, matches.others, i, j)
            for place in range(offsets[i + 1] - offsets[i] if cell >= 0 else 0):
                token = offsets[i] - offsets[first] + place
                best[token] = max(best[token], matches.similarities[matches.slots[cell] + place])
    return best
