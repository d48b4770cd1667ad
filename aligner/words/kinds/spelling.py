"""Which words have the same word on the other side, however it is spelt there."""

from collections import Counter
from functools import partial

import numpy as np
from rapidfuzz.distance import Levenshtein

from aligner.core.encodings import Array
from aligner.words.kinds.orthography import has_rules, spelling_key
from aligner.words.matching.partners import Partners
from aligner.words.pair import WordPair

# A change of letters is a habit of spelling once it is seen inside this many different words.
_HABIT = 4


def spelling_keys(pair: WordPair) -> Array:
    """A number a word, the same for spellings of one word."""
    if not pair.one_language:
        return pair.caseless
    return pair.classes(partial(spelling_key, language=_language(pair)))


def same_words(pair: WordPair, partners: Partners, keys: Array) -> Array:
    ours, theirs = partners.words, partners.others
    alike = keys[ours] == keys[theirs]
    if not pair.one_language:
        return partners.any(alike)
    # For each word, whether the other text has it anywhere.
    used = np.bincount(pair.type, minlength=2 * len(pair.forms))[pair.type ^ 1] > 0
    differ = pair.caseless[ours] != pair.caseless[theirs]
    unique = np.flatnonzero(~alike & ~used[ours] & ~used[theirs] & (ours < theirs))
    # Two forms that both texts keep apart are two words, as "wurde" and "würde" are.
    alike &= ~(differ & used[ours] & used[theirs] & _often(pair)[ours] & _often(pair)[theirs])
    same = partners.any(alike)
    habitual = unique[_by_habit(pair, ours[unique], theirs[unique])]
    same[ours[habitual]] = same[theirs[habitual]] = True
    return same | _joined_otherwise(pair, same)


def in_order(pair: WordPair, partners: Partners, same: Array) -> Array:
    """For each link, whether the words that both sides have stand in one order."""
    words = np.flatnonzero(same & pair.lexical & (pair.side == 0) & same[partners.nearest])
    back = (np.diff(partners.nearest[words]) < 0) & (np.diff(pair.link[words]) == 0)
    return np.bincount(pair.link[words[1:][back]], minlength=len(pair.links)) == 0


def _language(pair: WordPair) -> str | None:
    ours, theirs = pair.languages
    return next(filter(has_rules, [*(one for one in ours if one in theirs), *ours, *theirs]), None)


def _often(pair: WordPair) -> Array:
    """Whether the other text has the word about as often as its own has."""
    counts = np.bincount(pair.type, minlength=2 * len(pair.forms))
    return 3 * counts[pair.type ^ 1] >= counts[pair.type]


def _by_habit(pair: WordPair, ours: Array, theirs: Array) -> Array:
    """Whether each pair of words differs only as the two texts' spelling does throughout."""
    couples = [
        (pair.words[i].casefold(), pair.words[j].casefold())
        for i, j in zip(ours.tolist(), theirs.tolist(), strict=True)
    ]
    changes = {couple: _changes(*couple) for couple in set(couples)}
    seen = Counter(change for found in changes.values() for change in found)
    habits = {change for change, count in seen.items() if count >= _HABIT}
    return np.array([set() < changes[couple] <= habits for couple in couples], bool)


def _changes(old: str, new: str) -> set[tuple[str, str]]:
    """Each with the letter before it. None if they are many, or at an end, where grammar is."""
    if Levenshtein.distance(old, new) > 2 or (old[0], old[-1]) != (new[0], new[-1]):
        return set()
    edits = (edit for edit in Levenshtein.opcodes(old, new) if edit.tag != "equal")
    found = {
        (old[edit.src_start - 1 : edit.src_end], new[edit.dest_start - 1 : edit.dest_end])
        for edit in edits
    }
    return found if (old + new).isalpha() else set()


def _joined_otherwise(pair: WordPair, same: Array) -> Array:
    """Runs of words that are the other side's but for spaces and hyphens: to-day and today."""
    words = np.flatnonzero(pair.lexical & pair.matched)
    left = ~same[words] & ~pair.digits[words]
    opens = left & ~(np.roll(left, 1) & (np.diff(pair.passage[words], prepend=-1) == 0))
    runs: dict[tuple[int, str], list[Array]] = {}
    language = _language(pair)
    for run in np.split(words[left], np.flatnonzero(opens[left]))[1:]:
        if len(run) <= 4:
            key = spelling_key("".join(pair.words[word] for word in run), language)
            runs.setdefault((pair.link[run[0]], key), []).append(run)
    joined = np.zeros(len(pair), bool)
    for first, *_, last in (found for found in runs.values() if len(found) > 1):
        if pair.side[first[0]] != pair.side[last[0]] and len(first) + len(last) > 2:
            joined[first] = joined[last] = True
    return joined
