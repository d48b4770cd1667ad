"""What the classifier is told about each negation: a translator may say "near" for "not far"."""

import numpy as np

from aligner.core.encodings import Array
from aligner.words.kinds.negation import Negations
from aligner.words.matching import grid
from aligner.words.matching.partners import Partners
from aligner.words.pair import WordPair

# The words that are looked at on either hand: here, and around its place on the other side.
_AROUND, _OPPOSITE = 4, 30
# Stands for the similarity of a neighbour where the passage has ended.
_MIDDLING = 0.6


def negation_features(pair: WordPair, partners: Partners, negations: Negations) -> Array:
    """A row a negation."""
    places = _Places(pair, partners, negations)
    signs = negations.plain, negations.possible, negations.probability
    answers = [column for negative in signs for column in places.answers(negative)]
    return np.array([*answers, *places.itself(), *places.scope()], np.float32).T


class _Places:
    """An array has a row a negation."""

    def __init__(self, pair: WordPair, partners: Partners, negations: Negations) -> None:
        self.pair, self.partners, self.negations = pair, partners, negations
        self.best, nearest = partners.notes[:, grid.BEST], partners.nearest
        self.first = negations.words[negations.starts]
        first, last = self.first[:, None], self._most(np.arange(len(pair)))[:, None]
        self.passage = pair.passage[self.first]
        steps = np.arange(1, _AROUND + 1)
        self.around, inside = self._within(np.hstack([first - steps, last + steps]), self.passage)
        self.here = inside & pair.lexical[self.around]
        # Its place on the other side is where its neighbours' partners are, and its own best match.
        anchors = np.where(self.here & partners.linked[self.around], nearest[self.around], np.nan)
        centre = np.nanmedian(np.hstack([anchors, nearest[first]]), axis=1).astype(np.int64)
        opposite = centre[:, None] + np.arange(-_OPPOSITE, _OPPOSITE + 1)
        self.opposite, self.there = self._within(opposite, self.passage ^ 1)
        apart = abs(self.opposite[:, :, None] - anchors[:, None])
        self.distance = np.fmin.reduce(apart, axis=2, initial=_OPPOSITE)
        # A word that answers another negation cannot answer this one.
        rival = nearest[self.opposite]
        self.own = (rival >= first - 1) & (rival <= last + 1)
        self.taken = negations.possible[rival] & partners.linked[self.opposite] & ~self.own

    def answers(self, negative: Array) -> list[Array]:
        """What the other side offers of the words that are negative by this sign."""
        offered = negative[self.opposite] * self.there
        free = offered * ~self.taken
        totals = self.pair.sum_by_passage(negative)
        return [
            self._most(negative[self.partners.nearest] * self.partners.linked),
            (offered * self.own).max(axis=1),
            (offered * np.exp(-self.distance / 3)).max(axis=1),
            *((free * np.exp(-self.distance / reach)).max(axis=1) for reach in (2, 8, np.inf)),
            # Two negations side by side may cancel out.
            (negative[self.around] * self.here).max(axis=1),
            (totals[self.passage] - totals[self.passage ^ 1]).clip(-2, 3),
            totals[self.passage ^ 1].clip(max=2),
        ]

    def itself(self) -> list[Array]:
        pair, words, notes = self.pair, self.negations.words, self.partners.notes
        sizes = pair.sum_by_passage(pair.weights).clip(1)
        by_side = np.bincount(pair.side[words], minlength=2)[pair.side]
        by_type = np.bincount(pair.type[words], minlength=2 * len(pair.forms))[pair.type]
        counts, affixed = self.negations.counts(pair), self.negations.affixed
        # An affixed word's vector and partner are its stem's, and say nothing of the negation.
        own = [notes[:, note] * ~affixed for note in (grid.BEST, grid.SHARE, grid.SUPPORT)]
        own += [
            np.maximum(sign, affixed)
            for sign in (self.negations.probability, (by_type + 1) / (by_side + 3))
        ]
        return [
            *map(self._most, own),
            (counts[self.passage] - counts[self.passage ^ 1]).clip(-2, 2),
            np.full(len(self.first), self.partners.usual),
            np.diff(self.negations.starts, append=len(words)) > 1,
            (pair.sum_by_passage(self.best * pair.weights) / sizes)[self.passage],
            np.log(sizes[self.passage] + 6),
        ]

    def scope(self) -> list[Array]:
        """How literal its surroundings are. Whoever does without a negation takes another verb."""
        pair, linked, nearest = self.pair, self.partners.linked, self.partners.nearest
        stems = self.negations.affixed | ~self.negations.plain
        full = np.flatnonzero(pair.lexical & (pair.letters > 3) & stems)
        beside = np.append(full, [-1, -1])[
            full.searchsorted(self.first)[:, None] + np.arange(-1, 2)
        ]
        beside, inside = self._within(beside, self.passage)
        of_full = np.where(inside, self.best[beside] * linked[beside], _MIDDLING)
        of_all = np.where(self.here, self.best[self.around], _MIDDLING)
        spare = self.there & ~linked[self.opposite] & pair.lexical[self.opposite]
        return [
            *of_full.T,
            of_full.min(axis=1),
            of_full.max(axis=1),
            *of_all.T,
            of_all.mean(axis=1),
            of_all[:, [0, 1, _AROUND, _AROUND + 1]].min(axis=1),
            *np.where(self.here, self.partners.notes[self.around, grid.SHARE], _MIDDLING).T,
            abs(nearest[self.around[:, _AROUND]] - nearest[self.around[:, 0]]).clip(max=6),
            (spare * np.exp(-self.distance)).sum(axis=1),
        ]

    def _most(self, values: Array) -> Array:
        return np.maximum.reduceat(values[self.negations.words], self.negations.starts)

    def _within(self, words: Array, passages: Array) -> tuple[Array, Array]:
        """The words, made safe as indices, and whether each lies in its row's passage."""
        safe = words.clip(0, len(self.pair) - 1)
        return safe, (safe == words) & (self.pair.passage[safe] == passages[:, None])
