"""Which names the other side of their link lacks."""

import unicodedata

import numpy as np
from rapidfuzz.distance import Indel
from rapidfuzz.process import extractOne

from aligner.core.encodings import Array
from aligner.words.kinds.orthography import spelling_key
from aligner.words.matching import grid
from aligner.words.matching.partners import Partners
from aligner.words.pair import WordPair

CAPITALISE_NOUNS = {"de", "lb"}
# The probability by its vector that a name needs: with a telling capital, and without. A name
# that takes another's place needs less.
_WITH_CAPITAL, _WITHOUT, _IN_PLACE = 0.35, 0.9, 0.5
# A name is rendered by a word with this similarity of letters, or this share of the pair's usual
# similarity of meaning: within one script, and across two, where letters cannot speak for it.
_LIKE_LETTERS, _LIKE_MEANING, _LIKE_ACROSS_SCRIPTS = 0.6, 0.95, 0.55
# A name that its text has more often may give way to a pronoun.
_RARE = 2
_NEAR = 200


def written_as_names(pair: WordPair) -> Array:
    """Words that their text always capitalises, and somewhere in mid-sentence."""
    before = np.roll(pair.lexical | pair.among(","), 1)
    titled = pair.capitalised & pair.each(lambda form: form[1:2].islower())
    inside = np.bincount(pair.type, titled & before & ~pair.opens) > 0
    small = np.bincount(pair.type, ~pair.capitalised) > 0
    telling = np.array([not CAPITALISE_NOUNS & set(languages[:1]) for languages in pair.languages])
    return (inside & ~small)[pair.type] & telling[pair.side]


def changed_names(
    pair: WordPair, partners: Partners, same: Array, marked: Array, name: Array | None
) -> Array:
    """`name` is each word's probability of being one, by its vector, where there are vectors."""
    sure = named = written_as_names(pair)
    if name is not None:
        may_be = pair.by_initial(_may_open_name) & (pair.letters > 2)
        may_be &= pair.each(lambda form: form[-1] not in "'’")
        sure = may_be & (name > np.where(named, _WITH_CAPITAL, _WITHOUT))
        named = sure | (may_be & (name > _IN_PLACE))
    names = named & pair.matched & ~same
    replaced = names & partners.any((names & (sure | sure[partners.nearest]))[partners.others])
    # A name that goes with its whole clause is words dropped, and no more.
    gone = sure & names & marked & _alone(pair, marked & ~names)
    if pair.one_language:
        return replaced | gone | (sure & names & _facing(pair, sure & names))
    script = pair.by_initial(lambda first: hash(unicodedata.name(first, "").partition(" ")[0]))
    share = np.where(script == script[partners.nearest], _LIKE_MEANING, _LIKE_ACROSS_SCRIPTS)
    words = np.flatnonzero(
        names & ~pair.in_capitals & (partners.notes[:, grid.BEST] < share * partners.usual)
    )
    # A rendering that the texts keep to is no change, whatever the encoder makes of it.
    couples = pair.caseless[words] * len(pair.forms) + pair.caseless[partners.nearest[words]]
    _, kinds, counts = np.unique(couples, return_inverse=True, return_counts=True)
    kept = (counts[kinds] > 1) & (4 * counts[kinds] > pair.occurrences[words])
    lacking = np.zeros(len(pair), bool)
    for word in words[~kept].tolist():
        theirs = pair.words_of(pair.passage[word] ^ 1)
        middle = theirs.searchsorted(partners.nearest[word])
        near = theirs[max(middle - _NEAR, 0) : middle + _NEAR]
        lacking[word] = not extractOne(
            pair.words[word],
            [pair.words[other] for other in near[pair.capitalised[near] | named[near]]],
            scorer=Indel.normalized_similarity,
            processor=spelling_key,
            score_cutoff=_LIKE_LETTERS,
        )
    gone &= ~partners.linked & (pair.occurrences <= _RARE)
    # Titles are translated, and seldom word for word: "Federal Council" is "Bundesrat".
    length = _run_lengths(names)
    replaced &= length == length[partners.nearest]
    stray = sure & lacking & (length == 1) & (length[partners.nearest] <= 1)
    return lacking & (replaced | (gone & (length == 1)) | (stray & _facing(pair, stray)))


def _run_lengths(words: Array) -> Array:
    """For each of these words, how many of them stand in a row there. 0 for the others."""
    run = np.cumsum(~words)
    return np.bincount(run, words)[run] * words


def _may_open_name(first: str) -> bool:
    return first.isalpha() and not first.islower()


def _facing(pair: WordPair, words: Array) -> Array:
    return pair.any_by_passage(words)[pair.passage ^ 1]


def _alone(pair: WordPair, others: Array) -> Array:
    """Whether at most one of the two words on either hand is among the others."""
    return np.convolve(others & pair.lexical, np.ones(5))[2:-2] <= 1
