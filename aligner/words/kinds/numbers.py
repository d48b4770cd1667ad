"""Which numbers the other side of their link lacks, or has otherwise."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from aligner.core.encodings import Array
from aligner.words.kinds.numerals import (
    AND,
    Numerals,
    Reading,
    Value,
    composed,
    digit_readings,
    numerals_of,
    roman,
)
from aligner.words.matching import grid
from aligner.words.matching.partners import Partners
from aligner.words.pair import WordPair

# A number takes no more words than this, which keeps a table of figures from being read as one.
_MOST_WORDS = 12
# Similarities: of a word that renders a number, and of a neighbour that is translated literally.
_RENDERED, _LITERAL = 0.55, 0.6
# A word of so few letters, such as an article, does not stand for a number.
_ARTICLE = 3
# Before an hour these mean half an hour earlier: "halb zehn" is "half past nine".
_HALF_TO = {"halb", "half", "halv", "hálf", "fél", "půl", "pół", "puoli"}


class Number(NamedTuple):
    words: slice
    # What it may mean, the likeliest first.
    readings: list[Reading]
    in_digits: bool
    # Whether it would be missed. The word for 1 is more often an article or a pronoun.
    sure: bool


def find_numbers(pair: WordPair) -> dict[int, list[Number]]:
    """By passage, but for links whose sides are the same."""
    passages = defaultdict(list)
    for side in (0, 1):
        for number in _numbers(pair, side):
            passages[pair.passage[number.words.start]].append(number)
    return dict(passages)


def rewritten_numbers(pair: WordPair, numbers: dict[int, list[Number]], same: Array) -> Array:
    """The words of numbers that the other side writes otherwise, as thirty for 30."""
    found = np.zeros(len(pair), bool)
    for passage, ours in numbers.items():
        theirs = [one for one in numbers.get(passage ^ 1, []) if not same[one.words].all()]
        # Between two words it would be another word, such as "both" for "two".
        offered = _values(one for one in theirs if one.in_digits), _values(theirs)
        for number in ours:
            found[number.words] = offered[number.in_digits].issuperset(number.readings[0])
    return found


def changed_numbers(pair: WordPair, partners: Partners, numbers: dict[int, list[Number]]) -> Array:
    numeric, changed = np.zeros((2, len(pair)), bool)
    lacking: dict[int, list[Number]] = defaultdict(list)
    for passage, ours in numbers.items():
        offered = _values(numbers.get(passage ^ 1, [])) if any(one.sure for one in ours) else set()
        for number in ours:
            numeric[number.words] = True
            if number.sure and not any(map(offered.issuperset, number.readings)):
                lacking[passage].append(number)
    best = partners.notes[:, grid.BEST] * (partners.linked & pair.lexical)
    to_number = partners.any(numeric[partners.others])
    # In a language without rules, any partner may be the number.
    bars = [_RENDERED * bool(numerals_of(languages).values) for languages in pair.languages[::-1]]
    for passage, ours in lacking.items():
        for words, readings, in_digits, _ in ours:
            replaced = passage ^ 1 in lacking or to_number[words].any()
            # Translators are free with "the two".
            missed = in_digits or (max(readings[0]) > 2 and _left_out(pair, partners, words))
            gone = missed and best[words].max() <= bars[passage % 2]
            changed[words] = replaced or gone or pair.one_language
    return changed


def _left_out(pair: WordPair, partners: Partners, words: slice) -> bool:
    """Whether what it counts is rendered word for word, with nothing in the number's place.

    "Five minutes later" may be "the next moment".
    """
    counted = min(words.stop, len(pair) - 1)
    if not pair.lexical[counted] or partners.notes[counted, grid.BEST] < _LITERAL:
        return False
    before = partners.nearest[counted] - 1
    inside = before >= 0 and pair.passage[before] == pair.passage[words.start] ^ 1
    return not inside or bool(partners.linked[before] or pair.letters[before] <= _ARTICLE)


def _values(numbers: Iterable[Number]) -> set[Value]:
    return {value for number in numbers for reading in number.readings for value in reading}


def _numbers(pair: WordPair, side: int) -> Iterator[Number]:
    languages = pair.languages[side]
    numerals = numerals_of(languages)
    own = np.arange(len(pair))[pair.sides[side]]
    own = own[pair.compared[own]]
    forms = pair.forms_of(own)
    numeric = np.zeros(len(pair.forms), bool)
    numeric[forms] = [_is_numeral(pair.forms[form], numerals) for form in forms]
    run: list[int] = []
    for word in own[numeric[pair.form[own]]].tolist():
        form = pair.words[word]
        if form.casefold() in numerals.loose or (form.isupper() and roman(form)):
            readings = numerals.loose.get(form.casefold()) or [(roman(form) or 0,)]
            yield Number(slice(word, word + 1), readings, False, form.isupper() and len(form) > 1)
            continue
        if run and (len(run) == _MOST_WORDS or not _continues(pair, run[-1], word)):
            yield from _read(pair, run, languages)
            run = []
        run.append(word)
    yield from _read(pair, run, languages)


def _is_numeral(form: str, numerals: Numerals) -> bool:
    if _has_digits(form):
        return True
    if form.casefold() in numerals.loose or (form.isupper() and roman(form)):
        return True
    parts = numerals.parts(form.casefold())
    if parts and len(parts) > 1:
        # A word that merely sounds like numerals in a row is none.
        # Arabic and Hebrew write "and" onto the next word.
        loose_ends = parts[-1] == AND or (parts[0] == AND and form.isascii())
        return not loose_ends and len(composed(parts)) == 1
    return bool(parts)


def _continues(pair: WordPair, last: int, word: int) -> bool:
    if word > last + 2 or pair.sentence[word] != pair.sentence[last]:
        return False
    between = pair.words[last + 1] if word > last + 1 else ""
    if pair.digits[last] and pair.digits[word]:
        return between in ("", ",", ".", "'", "’") and len(pair.words[word]) == 3
    if pair.digits[word]:
        return False
    return between == "" or (between == "-" and not pair.digits[last])


def _read(pair: WordPair, run: list[int], languages: tuple[str, ...]) -> Iterator[Number]:
    """The number that these words make, if they make any."""
    values = numerals_of(languages).values
    while run and values.get(pair.words[run[0]].casefold()) == AND:
        run = run[1:]
    while run and values.get(pair.words[run[-1]].casefold()) == AND:
        run = run[:-1]
    if run:
        readings, in_digits, sure = _meaning(tuple(pair.words[word] for word in run), languages)
        if sure and run[0] and pair.words[run[0] - 1].casefold() in _HALF_TO:
            readings = [*readings, (readings[0][0] - 1,)]
        yield Number(slice(run[0], run[-1] + 1), readings, in_digits, sure)


@lru_cache(maxsize=1 << 12)
def _meaning(
    forms: tuple[str, ...], languages: tuple[str, ...]
) -> tuple[list[Reading], bool, bool]:
    """The fields of a `Number` but the first."""
    numerals = numerals_of(languages)
    each = [_readings(form, numerals) for form in forms]
    in_digits = any(map(_has_digits, forms))
    if all(map(str.isdecimal, forms)):
        whole = digit_readings("".join(forms))
    elif in_digits and len(forms) == 1:
        whole = each[0]
    else:
        # Joined, since "quatre-vingt-dix" is one numeral.
        spelt = numerals.parts("".join(forms).casefold())
        rest = [value for readings in each[1:] for value in readings[0]]
        whole = [tuple(composed(spelt or [*first, *rest])) for first in each[0]]
    apart = [
        value for readings in each for value in composed(readings[-1]) if readings[-1] != (AND,)
    ]
    readings = [*whole, tuple(apart)] if len(forms) > 1 else whole
    if len(whole[0]) > 1 and max(whole[0]) > 1 and 1 in whole[0] and not in_digits:
        # An article or a pronoun, as in "un troisième" and "the third one".
        readings.append(tuple(value for value in whole[0] if value != 1))
    return readings, in_digits, in_digits or max(whole[0]) > 1


def _has_digits(form: str) -> bool:
    return form[0].isdecimal() or form[-1].isdecimal()


def _readings(form: str, numerals: Numerals) -> list[Reading]:
    if _has_digits(form):
        return digit_readings(form)
    return [tuple(numerals.parts(form.casefold()) or ())]
