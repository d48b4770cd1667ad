"""What the classifier is told about each negation: a translator may say "near" for "not far"."""

import numpy as np

from aligner.core.encodings import Array, unit
from aligner.words.kinds.negation import Negations
from aligner.words.matching import grid
from aligner.words.matching.partners import Partners
from aligner.words.matching.vectors import UNIT
from aligner.words.pair import WordPair

# The words that are looked at on either hand: here, and around its place on the other side.
_AROUND, _OPPOSITE = 4, 30
# How far the negation reaches over the words before it and over those after it, the nearest first.
_IN_SCOPE = np.array([1, 0.7, 0.3, 0.2, 1, 1, 0.7, 0.4])
# In words: over these distances a word opposite counts less and less.
_REACHES = 1.7, 7, np.inf
# So many of the nearest words opposite make up the sense there, and from this weight one is close.
_CLOSEST, _CLOSE = 14, 0.2
# The probability from which a word counts as negative.
_NEGATIVE = 0.3
_QUESTION_MARKS, _STOPS = "?？؟", ".!;:。！"
# Stands for the similarity of a neighbour where the passage has ended.
_MIDDLING = 0.6


def negation_features(
    pair: WordPair, partners: Partners, negations: Negations, units: Array, negative: Array
) -> tuple[Array, Array]:
    """A row a negation in doubt: its features, and its vector, which tells idioms apart.

    `negative` is how likely each word has a negation in its meaning.
    """
    places = _Places(pair, partners, negations)
    negative, holders = negative * (pair.lexical & ~negations.plain), negations.holders(pair)
    signs = negations.plain, negations.possible, negations.probability
    columns = [column for sign in signs for column in places.answers(sign)]
    answered = partners.any((negations.possible | (negative > _NEGATIVE))[partners.others])
    for sign in (negative, holders, negative * holders):
        columns += places.implied(sign, answered)
    columns += [*places.itself(), *places.scope(), *places.question(), *places.sense(units)]
    negators = units[places.first] * ~negations.affixed[places.first, None] / np.float32(UNIT)
    return np.array(columns, np.float32).T, negators


class _Places:
    """An array has a row a negation in doubt."""

    def __init__(self, pair: WordPair, partners: Partners, negations: Negations) -> None:
        self.pair, self.partners, self.negations = pair, partners, negations
        self.best, nearest = partners.notes[:, grid.BEST], partners.nearest
        self.chosen = negations.in_doubt(pair)
        self.first = negations.words[negations.starts[self.chosen]]
        first, last = self.first[:, None], self._most(np.arange(len(pair)))[:, None]
        self.passage = pair.passage[self.first]
        steps = np.arange(1, _AROUND + 1)
        self.around, inside = self._within(np.hstack([first - steps, last + steps]), self.passage)
        self.here = inside & pair.lexical[self.around]
        # Its place on the other side is where its neighbours' partners are, and its own best match.
        anchors = np.where(self.here & partners.linked[self.around], nearest[self.around], np.nan)
        ranked = np.sort(np.hstack([anchors, nearest[first]]))
        middle = np.isfinite(anchors).sum(axis=1, keepdims=True) // 2
        centre = np.take_along_axis(ranked, middle, axis=1).astype(np.int64)
        opposite = centre + np.arange(-_OPPOSITE, _OPPOSITE + 1)
        self.opposite, self.there = self._within(opposite, self.passage ^ 1)
        apart = abs(self.opposite - anchors.T[:, :, None])
        self.distance = np.fmin.reduce(apart, initial=_OPPOSITE)
        # A word that answers another negation cannot answer this one.
        rival = nearest[self.opposite]
        self.own = (rival >= first - 1) & (rival <= last + 1)
        self.taken = negations.possible[rival] & partners.linked[self.opposite] & ~self.own
        # How near each word is that is not taken, by three measures.
        self.near = [
            np.exp(-self.distance / reach) * (self.there & ~self.taken) for reach in _REACHES
        ]

    def answers(self, negative: Array) -> list[Array]:
        """What the other side offers of the words that are negative by this sign."""
        offered = negative[self.opposite] * self.there
        totals = self.pair.sum_by_passage(negative)
        return [
            self._most(negative[self.partners.nearest] * self.partners.linked),
            (offered * self.own).max(axis=1),
            (offered * np.exp(-self.distance / 3)).max(axis=1),
            *((offered * near).max(axis=1) for near in self.near),
            # Two negations side by side may cancel out.
            (negative[self.around] * self.here).max(axis=1),
            (totals[self.passage] - totals[self.passage ^ 1]).clip(-2, 3),
            totals[self.passage ^ 1].clip(max=2),
        ]

    def implied(self, negative: Array, answered: Array) -> list[Array]:
        """The other side may say "lacks" for "has not", and this one "never failed" for "did"."""
        beside = negative[self.around] * (self.here & ~answered[self.around]) * _IN_SCOPE
        offered = negative[self.opposite]
        return [*((offered * near).max(axis=1) for near in self.near[:2]), beside.max(axis=1)]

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
            counts[self.passage] > counts[self.passage ^ 1],
            counts[self.passage ^ 1] == 0,
            np.full(len(self.first), self.partners.usual),
            np.diff(self.negations.starts, append=len(words))[self.chosen] > 1,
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

    def question(self) -> list[Array]:
        """A question such as "Won't you come?" asks the same without its negation."""
        asks = self.pair.among(_QUESTION_MARKS)
        stops = np.flatnonzero(asks | self.pair.among(_STOPS))
        stop = np.append(stops, len(asks) - 1)[stops.searchsorted(self.first)]
        asked = asks[stop] & (self.pair.passage[stop] == self.passage)
        both = self.pair.any_by_passage(asks)[self.passage ^ 1]
        return [asked, asked * np.exp((self.first - stop) / (2 * _AROUND)), asked & both]

    def sense(self, units: Array) -> list[Array]:
        """Whether the words opposite are more like its neighbours with the negation or without."""
        weights = self.near[0] * self.pair.lexical[self.opposite]
        nearest = np.argsort(-weights, kind="stable")[:, :_CLOSEST]
        words, weights = (np.take_along_axis(part, nearest, 1) for part in (self.opposite, weights))
        negator, theirs, ours = (
            units[part] / np.float32(UNIT) for part in (self.first, words, self.around)
        )
        there = unit(np.einsum("nw,nwd->nd", weights.astype(np.float32), theirs))
        here = np.einsum("nw,nwd->nd", self.here.astype(np.float32), ours)
        without = np.vecdot(there, unit(here))
        like, close = np.vecdot(negator[:, None], theirs), weights > _CLOSE
        unlike = (1 - self.best[words]) * weights
        return [
            without,
            np.vecdot(there, unit(here + negator)) - without,
            np.vecdot(negator, there - unit(here)),
            (like * close).max(axis=1),
            ((like - self.best[words] + _MIDDLING) * close).max(axis=1),
            (unlike * (self.pair.letters[words] > 3)).max(axis=1),
            unlike.sum(axis=1) / weights.sum(axis=1).clip(0.1),
        ]

    def _most(self, values: Array) -> Array:
        negations = self.negations
        return np.maximum.reduceat(values[negations.words], negations.starts)[self.chosen]

    def _within(self, words: Array, passages: Array) -> tuple[Array, Array]:
        """The words, made safe as indices, and whether each lies in its row's passage."""
        safe = words.clip(0, len(self.pair) - 1)
        return safe, (safe == words) & (self.pair.passage[safe] == passages[:, None])
