"""Which words have the same word on the other side, however it is spelt there."""

from collections import Counter

import numpy as np
from rapidfuzz.distance import Postfix, Prefix

from aligner.core.encodings import Array
from aligner.words.kinds.orthography import spelling_key
from aligner.words.matching.partners import Partners
from aligner.words.pair import WordPair

# A change of letters is a habit of spelling once it is seen inside this many different words.
_HABIT = 4


def same_words(pair: WordPair, partners: Partners) -> Array:
    ours, theirs = partners.words, partners.others
    alike = pair.keys[ours] == pair.keys[theirs]
    if not pair.one_language:
        return partners.any(alike)
    # How often the other text has each word.
    opposite = np.bincount(pair.type, minlength=2 * len(pair.forms))[pair.type ^ 1]
    used, usual = opposite > 0, 3 * opposite >= pair.occurrences
    differ = pair.caseless[ours] != pair.caseless[theirs]
    unique = np.flatnonzero(~alike & ~used[ours] & ~used[theirs] & (ours < theirs))
    # Two forms that both texts keep apart are two words, as "wurde" and "würde" are.
    alike &= ~(differ & usual[ours] & usual[theirs])
    same = partners.any(alike)
    habitual = unique[_by_habit(pair, ours[unique], theirs[unique])]
    same[ours[habitual]] = same[theirs[habitual]] = True
    return same | _joined_otherwise(pair, same)


def in_order(pair: WordPair, partners: Partners, same: Array) -> Array:
    """For each link, whether the words that both sides have stand in one order."""
    words = np.flatnonzero(same & pair.lexical & (pair.side == 0) & same[partners.nearest])
    back = (np.diff(partners.nearest[words]) < 0) & (np.diff(pair.link[words]) == 0)
    return ~pair.any_by_link(words[1:][back])


def _by_habit(pair: WordPair, ours: Array, theirs: Array) -> Array:
    """Whether each pair of words differs only as the two texts' spelling does throughout."""
    couples = [
        (pair.words[i].casefold(), pair.words[j].casefold())
        for i, j in zip(ours.tolist(), theirs.tolist(), strict=True)
    ]
    changes = {couple: _change(*couple) for couple in set(couples)}
    seen: Counter[object] = Counter(filter(None, changes.values()))
    return np.array([seen[changes[couple]] >= _HABIT for couple in couples], bool)


def _change(old: str, new: str) -> tuple[str, str] | None:
    """The letters that differ. None if they are many, or at an end, where grammar is."""
    start = Prefix.similarity(old, new)
    end = Postfix.similarity(old[start:], new[start:])
    sizes = [len(word) - start - end for word in (old, new)]
    if not (start and end and max(sizes) <= 2 and (old + new).isalpha()):
        return None
    # One letter says little without the one before it.
    start -= max(sizes) == 1
    return old[start:-end], new[start:-end]


def _joined_otherwise(pair: WordPair, same: Array) -> Array:
    """Runs of words that are the other side's but for spaces and hyphens: to-day and today."""
    words = np.flatnonzero(pair.lexical & pair.matched)
    left = ~same[words] & ~pair.digits[words]
    opens = left & ~(np.roll(left, 1) & (np.diff(pair.passage[words], prepend=-1) == 0))
    runs: dict[tuple[int, str], list[Array]] = {}
    for run in np.split(words[left], np.flatnonzero(opens[left]))[1:]:
        if len(run) <= 4:
            key = spelling_key("".join(pair.words[word] for word in run), pair.spelling)
            runs.setdefault((pair.link[run[0]], key), []).append(run)
    joined = np.zeros(len(pair), bool)
    for first, *_, last in (found for found in runs.values() if len(found) > 1):
        if pair.side[first[0]] != pair.side[last[0]] and len(first) + len(last) > 2:
            joined[first] = joined[last] = True
    return joined
