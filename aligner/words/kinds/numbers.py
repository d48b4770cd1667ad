"""Which numbers the other side of their link lacks, or has otherwise."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from aligner.core.encodings import Array
from aligner.words.kinds.numerals import AND, Numerals, composed, digit_readings, numerals_of, roman
from aligner.words.matching.partners import Partners
from aligner.words.pair import WordPair

# A number takes no more words than this, which keeps a table of figures from being read as one.
_MOST_WORDS = 12


class Number(NamedTuple):
    words: slice
    # What it may mean: each reading is one value or several.
    readings: list[tuple[float, ...]]
    in_digits: bool

    @property
    def sure(self) -> bool:
        """The word for 1 is an article or a pronoun more often than a number."""
        return self.in_digits or max(self.readings[0]) > 1


def compare_numbers(pair: WordPair, partners: Partners, marked: Array) -> tuple[Array, Array]:
    """For each word, whether it is part of a number that changed, and of one that stayed."""
    passages: dict[int, list[Number]] = defaultdict(list)
    numeric, changed, kept = np.zeros((3, len(pair)), bool)
    for side in (0, 1):
        for number in _numbers(pair, side):
            passages[pair.passage[number.words.start]].append(number)
            numeric[number.words] = True
    lacking: dict[int, list[Number]] = defaultdict(list)
    for passage, numbers in passages.items():
        theirs = passages.get(passage ^ 1, [])
        offered = {value for other in theirs for reading in other.readings for value in reading}
        for number in numbers:
            if any(map(offered.issuperset, number.readings)):
                kept[number.words] = True
            elif number.sure:
                lacking[passage].append(number)
    linked, to_number = partners.any(slice(None)), partners.any(numeric[partners.others])
    for passage, numbers in lacking.items():
        for words, _, in_digits in numbers:
            replaced = passage ^ 1 in lacking or to_number[words].any()
            # "a fortnight" answers to "quinze jours", though no rule knows it.
            gone = not linked[words].any() and (in_digits or marked[words].any())
            changed[words] = replaced or gone or pair.one_language
    return changed, kept


def _numbers(pair: WordPair, side: int) -> Iterator[Number]:
    numerals = numerals_of(pair.languages[side])
    own = np.arange(len(pair))[pair.sides[side]]
    own = own[pair.matched[own] & ~pair.same_reading[pair.link[own]]]
    forms = np.flatnonzero(np.bincount(pair.form[own]))
    numeric = np.zeros(len(pair.forms), bool)
    numeric[forms] = [_is_numeral(pair.forms[form], numerals) for form in forms.tolist()]
    run: list[int] = []
    for word in own[numeric[pair.form[own]]].tolist():
        if run and (len(run) == _MOST_WORDS or not _continues(pair, run[-1], word)):
            yield from _read(pair, run, numerals)
            run = []
        run.append(word)
    yield from _read(pair, run, numerals)


def _is_numeral(form: str, numerals: Numerals) -> bool:
    if form[0].isdecimal() or form[-1].isdecimal():
        return True
    parts = numerals.parts(form.casefold())
    if parts and len(parts) > 1:
        # A word that merely sounds like numerals in a row is none.
        return AND not in (parts[0], parts[-1]) and len(composed(parts)) == 1
    return bool(parts or (form.isupper() and roman(form)))


def _continues(pair: WordPair, last: int, word: int) -> bool:
    if word > last + 2 or pair.sentence[word] != pair.sentence[last]:
        return False
    between = pair.words[last + 1] if word > last + 1 else ""
    if pair.digits[last] and pair.digits[word]:
        return between in ("", ",", ".", "'", "’") and len(pair.words[word]) == 3
    return between == "" or (between == "-" and not (pair.digits[last] or pair.digits[word]))


def _read(pair: WordPair, run: list[int], numerals: Numerals) -> Iterator[Number]:
    """The number that these words make, if they make any."""
    while run and numerals.values.get(pair.words[run[0]].casefold()) == AND:
        run = run[1:]
    while run and numerals.values.get(pair.words[run[-1]].casefold()) == AND:
        run = run[:-1]
    if not run:
        return
    forms = [pair.words[word] for word in run]
    each = [_readings(form, numerals) for form in forms]
    parts = [value for readings in each for value in readings[-1]]
    in_digits = any(form[0].isdecimal() or form[-1].isdecimal() for form in forms)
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
    readings = [*whole, tuple(apart)] if len(parts) > 1 and len(forms) > 1 else whole
    yield Number(slice(run[0], run[-1] + 1), readings, in_digits)


def _readings(form: str, numerals: Numerals) -> list[tuple[float, ...]]:
    if form[0].isdecimal() or form[-1].isdecimal():
        return digit_readings(form)
    return [tuple(numerals.parts(form.casefold()) or [roman(form) or 0])]
