"""Find negations, and those that the other side of their link lacks."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import regex

from aligner.core.encodings import Array
from aligner.words.kinds.negators import WITHOUT_CONCORD, Negators, lower, negators
from aligner.words.matching.partners import Partners
from aligner.words.pair import WordPair

# By its vector, a word may be a negation at the first probability, and plainly is at the second.
_POSSIBLE, _PLAIN = 0.1, 0.8
# Negators this few words apart in one clause are one negation, as "ne" and "pas" are.
_TOGETHER = 4
# The letters that a negating affix may have.
_AFFIX = 4


class Negations(NamedTuple):
    # A row a word: whether it plainly negates, whether it may, and the probability by its vector.
    plain: Array
    possible: Array
    probability: Array
    # Whether it is a verb or the like with a negating affix, and has a partner for that reason.
    affixed: Array
    # The plain words of matched links, and where among them each negation starts.
    words: Array
    starts: Array

    @property
    def group(self) -> Array:
        """For each of `words`, the number of its negation."""
        return self.starts.searchsorted(np.arange(len(self.words)), "right") - 1

    def counts(self, pair: WordPair) -> Array:
        """For each passage, how many negations it has."""
        return np.bincount(pair.passage[self.words[self.starts]], minlength=len(pair.sizes))

    def in_doubt(self, pair: WordPair) -> Array:
        """For each negation. A link's only two answer each other, however far they have moved."""
        settled = (self.counts(pair) == 1).reshape(-1, 2).all(axis=1)
        return ~settled[pair.link[self.words[self.starts]]]

    def holders(self, pair: WordPair) -> Array:
        """Words that hold a negation, as "unable" and "refuse" do. Shorter ones only hint."""
        return self.possible & ~self.plain & (pair.letters > _AFFIX)


def find_negations(pair: WordPair, probability: Array) -> Negations:
    plain, possible, affixed = np.zeros((3, len(pair)), bool)
    for side, own in enumerate(pair.sides):
        if listed := negators(pair.languages[side]):
            for span, match in _matches(pair, side, listed):
                possible[span] = True
                plain[span], affixed[span] = bool(match["plain"]), bool(match["affixed"])
        else:
            plain[own], possible[own] = probability[own] > _PLAIN, probability[own] > _POSSIBLE
    words = np.flatnonzero(plain & pair.compared)
    clause = np.cumsum(pair.opens | pair.among(",;:，；、"))[words]
    opens = (np.diff(words, prepend=-99) > _TOGETHER) | (np.diff(clause, prepend=-1) > 0)
    single = np.array([set(languages[:1]) <= WITHOUT_CONCORD for languages in pair.languages])
    opens |= single[pair.side[words]] & (np.diff(words, prepend=-99) > 1)
    return Negations(plain, possible, probability, affixed, words, np.flatnonzero(opens))


def _matches(
    pair: WordPair, side: int, listed: Negators
) -> Iterator[tuple[slice, regex.Match[str]]]:
    own, cut = pair.sides[side], pair.cuts[side]
    sought, opening = ~pair.same_reading[pair.link[own]], np.zeros(len(pair.forms), bool)
    if listed.may_open:
        forms = pair.forms_of(own.start + np.flatnonzero(sought))
        opening[forms] = [listed.may_open(pair.forms[form]) for form in forms]
    starts = cut.start[sought & opening[pair.form[own]]]
    found = list(listed.matches(lower(cut.text), starts.tolist()))
    firsts = own.start + cut.end.searchsorted([match.start() for match in found], "right")
    ends = own.start + cut.start.searchsorted([match.end() for match in found])
    return zip(map(slice, firsts.tolist(), ends.tolist()), found, strict=True)


def changed_in_one_language(
    pair: WordPair, partners: Partners, negations: Negations, same: Array
) -> Array:
    new = negations.possible & ~same & pair.matched
    # A negation that goes with its whole clause is words dropped, and no more.
    beside = np.roll(same & pair.lexical, 1) | np.roll(same & pair.lexical, -1)
    short = pair.sum_by_passage(pair.lexical & ~same)[pair.passage] <= 2
    changed = negations.plain & new & (beside | short)
    # An affix, as in "impossible" for "possible".
    for word in np.flatnonzero(new & partners.linked).tolist():
        ours, theirs = (pair.words[one].casefold() for one in (word, partners.nearest[word]))
        affixed = ours.endswith(theirs) or (ours.startswith(theirs) and len(ours) > len(theirs) + 2)
        changed[word] |= affixed and len(ours) - len(theirs) <= _AFFIX
    return changed & ~pair.any_by_passage(new)[pair.passage ^ 1]


def changed_across_languages(pair: WordPair, negations: Negations, lacking: Array) -> Array:
    """`lacking` is the classifier's verdict on each negation in doubt."""
    verdicts, changed = negations.in_doubt(pair), np.zeros(len(pair), bool)
    verdicts[verdicts] = lacking
    changed[negations.words] = verdicts[negations.group]
    return changed
