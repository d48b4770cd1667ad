"""Counterparts that the decoder passes over: much reworded sentences beside a passage or in its
gaps, and single ones that stand out."""

from collections.abc import Iterator, Sequence

import numpy as np

from aligner.core.alignment import Link
from aligner.core.encodings import Array
from aligner.decoders.order import disjoint
from aligner.decoders.search import Nearest
from aligner.discovery.second_opinion import SecondOpinion
from aligner.discovery.vectors import UNIT

# The log odds that two sentences correspond, by a logistic regression on planted passages. The
# margin is their cosine's lead over their other neighbours, and the distance is that to a link.
_BASE, _DEEP, _COSINE, _MARGIN, _LOG_DISTANCE, _ONE_LANGUAGE = -2.1, 8.3, -4.6, 14, -1.7, -1.3
# A link speaks for sentences up to this far from it in both texts. Any other is twice as far.
_REACH = 12
# Beside a link, the best of so many sentences on each side is tried, though it be no nearest one.
_BESIDE = 3
# In a very short text, the other neighbours count as no farther than this.
_BACKGROUND = 0.25
# The whole encoder is asked where a cosine that is so much higher would be enough.
_HOPE = 0.2
# The probability that is needed near a link, and away from any. There it takes some ten words too.
_NEAR, _ALONE, _LEAST_TOKENS = 0.35, 0.5, 12
# Unrelated sentences get up to this from the whole encoder: in two languages, and in one.
_CHANCE = 0.45, 0.55
# Each round may carry a passage a link further.
_ROUNDS = 3


def leftovers(
    links: Sequence[Link], nearest: tuple[Nearest, Nearest], opinion: SecondOpinion
) -> Iterator[Link]:
    """Between sentences that have none of these links. The score is the probability."""
    source, target = opinion.source, opinion.target
    # For each sentence, the first and the last that it is linked with; -1 for none.
    partners, taken = np.full((len(source.texts), 2), -1), np.zeros(len(target.texts), bool)
    rivals = [side.cosines[:, 1:].mean(axis=1).clip(_BACKGROUND) for side in nearest]
    forward, backward = (side.indices[:, 0] for side in nearest)
    mutual = np.flatnonzero(backward[forward] == np.arange(len(forward)))
    cells = set(zip(mutual.tolist(), forward[mutual].tolist(), strict=True))
    one_language = source.may_share_language(target)

    for _ in range(_ROUNDS):
        for link in links:
            partners[list(link.source)] = link.target[0], link.target[-1]
            taken[list(link.target)] = True
        free = partners[:, 0] < 0, ~taken
        cells.update(cell for link in links for cell in _beside(link, free, opinion))
        if not (cells := {(i, j) for i, j in cells if free[0][i] and free[1][j]}):
            return
        rows, columns = np.array(sorted(cells)).T
        cosines = (source.vectors[rows].astype(np.float32) * target.vectors[columns]).sum(axis=1)
        cosines /= UNIT**2
        margins = cosines - (rivals[0][rows] + rivals[1][columns]) / 2
        distances = _distances(rows, columns, partners)
        odds = _BASE + _COSINE * cosines + _MARGIN * margins + _LOG_DISTANCE * np.log(distances)
        odds += _ONE_LANGUAGE * one_language
        alone = distances >= 2 * _REACH
        bars = np.where(alone, _ALONE, _NEAR)
        short = np.minimum(source.tokens[rows], target.tokens[columns]) < _LEAST_TOKENS
        hopeful = _probability(odds, (cosines + _HOPE).clip(0, 1)) >= bars
        asked = np.flatnonzero(hopeful & ~(alone & short))
        tried = [Link((i,), (j,)) for i, j in np.column_stack([rows, columns])[asked].tolist()]
        deep = opinion(tried, cosines[asked])
        scores = _probability(odds[asked], deep) * (deep > _CHANCE[one_language])
        likely = (one._replace(score=s) for one, s in zip(tried, scores.tolist(), strict=True))
        links = best_links(
            [one for one, bar in zip(likely, bars[asked], strict=True) if one.score >= bar]
        )
        if not links:
            return
        yield from links


def _probability(odds: Array, deep: Array) -> Array:
    return 1 / (1 + np.exp(-odds - _DEEP * deep))


def _beside(
    link: Link, free: tuple[Array, Array], opinion: SecondOpinion
) -> Iterator[tuple[int, int]]:
    """The most alike of the free sentences that follow it, and of those before it."""
    for edge, step in ((-1, 1), (0, -1)):
        rows, columns = (
            [
                n
                for n in range(own[edge], own[edge] + step * (_BESIDE + 1), step)
                if 0 <= n < len(side) and side[n]
            ]
            for own, side in zip(link[:2], free, strict=True)
        )
        if rows and columns:
            ours = opinion.source.vectors[rows].astype(np.float32)
            row, column = divmod(
                int((ours @ opinion.target.vectors[columns].T).argmax()), len(columns)
            )
            yield rows[row], columns[column]


def _distances(rows: Array, columns: Array, partners: Array) -> Array:
    """The steps to the nearest link that lies before a cell in both texts, or after it."""
    distances = np.full(len(rows), 2 * _REACH + 1)
    padded, down = (
        np.pad(partners, [(_REACH, _REACH), (0, 0)], constant_values=-1),
        np.arange(1, _REACH + 1),
    )
    for edge, step in ((1, 1), (0, -1)):
        theirs = padded[rows[:, None] + _REACH - step * down, edge]
        across = step * (columns[:, None] - theirs)
        is_near = (theirs >= 0) & (across > 0) & (across <= _REACH)
        distances = np.minimum(
            distances, np.where(is_near, down + across - 1, distances[:, None]).min(axis=1)
        )
    return distances


def best_links(links: Sequence[Link]) -> list[Link]:
    """The best for each sentence."""
    return list(disjoint(sorted(links, key=lambda link: -link.score)))
