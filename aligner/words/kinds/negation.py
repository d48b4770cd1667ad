"""Which negations the other side of their link lacks."""

import numpy as np

from aligner.core.encodings import Array
from aligner.words.kinds.negators import negators
from aligner.words.matching.partners import Partners
from aligner.words.pair import WordPair

# By its vector, a word may be a negation at the first probability, and plainly is at the second.
_POSSIBLE, _PLAIN = 0.3, 0.9
# A negation answers to one that is this few words from the partners of the words around it.
_AROUND, _NEAR = 3, 4


def listed_negations(pair: WordPair) -> tuple[Array, Array]:
    """For each word, whether it plainly negates, and whether it may."""
    plain, possible = np.zeros((2, len(pair)), bool)
    for side, cut, languages in zip(pair.sides, pair.cuts, pair.languages, strict=True):
        if pattern := negators(languages):
            # The one capital whose small letter is longer would shift all offsets.
            found = list(pattern.finditer(cut.text.replace("İ", "i").lower()))
            words = side.start + cut.end.searchsorted([match.start() for match in found], "right")
            possible[words] = True
            plain[words[[match["plain"] is not None for match in found]]] = True
    return plain, possible


def changed_negations(pair: WordPair, partners: Partners, same: Array, negative: Array) -> Array:
    """`negative` is each word's probability of being a negation, by its vector."""
    plain, possible = listed_negations(pair)
    unlisted = np.array([negators(languages) is None for languages in pair.languages])
    plain |= unlisted[pair.side] & (negative > _PLAIN)
    possible |= negative > _POSSIBLE
    if pair.one_language:
        # What both sides have answers for nothing else.
        plain, possible = plain & ~same, possible & ~same
    elif unlisted.any():
        # An affix that nobody listed shows only in the links.
        possible |= unlisted[pair.side] & partners.any(plain[partners.others])
    linked = partners.any(slice(None))
    answered = partners.any(possible[partners.others])
    changed = np.zeros(len(pair), bool)
    for word in np.flatnonzero(plain & pair.matched & ~answered).tolist():
        passage = pair.passage[word]
        theirs = pair.words_of(passage ^ 1)
        offered = theirs[possible[theirs]]
        around = np.arange(max(word - _AROUND, 0), min(word + _AROUND + 1, len(pair)))
        around = around[(pair.passage[around] == passage) & linked[around]]
        near = abs(offered[:, None] - partners.nearest[around]).min(initial=99) <= _NEAR
        spare = (plain[offered] & ~answered[offered]).any()
        changed[word] = not (near or spare)
    return changed
