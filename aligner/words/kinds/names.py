"""Which names the other side of their link lacks."""

import numpy as np
from rapidfuzz.distance import Indel
from rapidfuzz.process import extractOne

from aligner.core.encodings import Array
from aligner.words.matching import grid
from aligner.words.matching.partners import Partners
from aligner.words.pair import WordPair

CAPITALISE_NOUNS = {"de", "lb"}
# The probability by its vector that a name needs: with a telling capital, and without.
_WITH_CAPITAL, _WITHOUT = 0.2, 0.7
# A name is rendered by a word with this similarity of letters, or of meaning.
_LIKE_LETTERS, _LIKE_MEANING = 0.6, 0.55


def written_as_names(pair: WordPair) -> Array:
    """Words that their text always capitalises, and somewhere in mid-sentence."""
    before = np.roll(pair.lexical | pair.each(",".__eq__), 1)
    titled = pair.each(lambda form: len(form) > 1 and form[0].isupper() and form[1].islower())
    inside = np.bincount(pair.type, titled & before & ~pair.opens) > 0
    small = np.bincount(pair.type, ~pair.capitalised) > 0
    telling = np.array([not CAPITALISE_NOUNS & set(languages[:1]) for languages in pair.languages])
    return (inside & ~small)[pair.type] & telling[pair.side]


def changed_names(
    pair: WordPair, partners: Partners, same: Array, marked: Array, name: Array | None
) -> Array:
    """`name` is each word's probability of being one, by its vector, where there are vectors."""
    names = written_as_names(pair)
    if name is not None:
        may_be = pair.each(lambda form: form[0].isalpha() and not form[0].islower())
        names = (names & (name > _WITH_CAPITAL)) | (may_be & (name > _WITHOUT))
    names &= pair.matched & ~same
    if pair.one_language:
        return names
    # A rendering that the text keeps to is no change, whatever the encoder makes of it.
    couples = pair.caseless * len(pair.forms) + pair.caseless[partners.nearest]
    words = np.flatnonzero(names & (partners.notes[:, grid.BEST] < _LIKE_MEANING))
    _, kinds, counts = np.unique(couples[words], return_inverse=True, return_counts=True)
    lacking = np.zeros(len(pair), bool)
    for word in words[counts[kinds] < 2].tolist():
        theirs = pair.words_of(pair.passage[word] ^ 1)
        middle = theirs.searchsorted(partners.nearest[word])
        near = (pair.words[other].lower() for other in theirs[max(middle - 200, 0) : middle + 200])
        lacking[word] = not extractOne(
            pair.words[word].lower(),
            near,
            scorer=Indel.normalized_similarity,
            score_cutoff=_LIKE_LETTERS,
        )
    # A translator may say "he" for a name; so it takes another name, or a mark.
    return lacking & (marked | pair.any_by_passage(lacking)[pair.passage ^ 1])
