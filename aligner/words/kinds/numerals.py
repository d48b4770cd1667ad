"""Read numbers: digits of any script, Roman numerals, and words, by Unicode CLDR's rules."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal
from functools import cache
from typing import NamedTuple

from unicode_rbnf import FormatPurpose, RbnfEngine
from unicode_rbnf.engine import NoRuleForNumberError

# Exact, since long numbers may differ in their last digit.
Value = int | Decimal
# One value or several, as in a date.
Reading = tuple[Value, ...]

# Stands for "and" inside a number.
AND = -1
_SCALES = (100, 1000, 10**4, 10**5, 10**6, 10**7, 10**8, 10**9)
_ALIASES = {"nb": "no", "tl": "fil"}
# What the rules leave out.
_FURTHER = {
    "ar": {"و": AND},
    "he": {"ו": AND},
    "de": {"und": AND, "zwo": 2},
    "en": {"and": AND},
    "fr": {"mil": 1000, "septante": 70, "huitante": 80, "nonante": 90},
    "nl": {"en": AND},
    "zh": {"两": 2, "兩": 2, "俩": 2, "萬": 10**4, "億": 10**8},
}
# Words that may render a number, and are not missed where the other side has none.
# Half a year or a dozen is 6, and half an hour 30.
_LOOSE = {
    "de": "beide=2 beiden=2 beider=2 doppelt=2 zweimal=2 paar=2 dreimal=3 dutzend=12 "
    "halbes=6 halben=6 halben=30 halbe=30",
    "en": "both=2 double=2 twice=2 couple=2 pair=2 thrice=3 triple=3 dozen=12 score=20 "
    "half=6 half=30 fortnight=14 fortnight=15 hundreds=100 thousands=1000 millions=1000000",
    "es": "ambos=2 ambas=2 doble=2 par=2 docena=12",
    "fr": "double=2 paire=2 dizaine=10 douzaine=12 quinzaine=15 vingtaine=20 trentaine=30 "
    "demi=6 demi=30 "
    "quarantaine=40 cinquantaine=50 centaine=100 centaines=100 millier=1000 milliers=1000",
    "it": "entrambi=2 entrambe=2 doppio=2 paio=2 dozzina=12",
    "ru": "оба=2 обе=2 обоих=2 двое=2 дважды=2 трое=3 трижды=3 четверо=4 дюжина=12",
}
_ROMAN = re.compile(r"(?=[IVX]|..)(C{0,3})(XC|XL|L?X{0,3})(IX|IV|V?I{0,3})")
_ROMAN_VALUES = {"I": 1, "V": 5, "X": 10, "L": 50, "C": 100}
_DIGITS = re.compile(r"\d+(?:[.,'’٫٬]\d+)*")
_GROUPED = re.compile(r"\d{1,3}([.,'’٬])(?:\d{2,3}\1)*\d{3}(?:(?!\1)[.,٫](\d+))?")
_LONGEST = 60


class Numerals(NamedTuple):
    # Spelt without spaces and hyphens: 0 to 100, the hundreds, and the words for scales.
    values: dict[str, int]
    openings: set[str]
    loose: dict[str, list[Reading]]

    def parts(self, letters: str) -> list[int] | None:
        """The numerals that make up these letters, if any do."""
        if not letters:
            return []
        if letters[:3] in self.openings or letters[:2] in self.values or letters[0] in self.values:
            for end in range(min(len(letters), _LONGEST), 0, -1):
                value = self.values.get(letters[:end])
                if value is not None:
                    rest = self.parts(letters[end:]) if len(letters) <= _LONGEST else None
                    # The longest fit, lest a word of many short numerals take forever.
                    return None if rest is None else [value, *rest]
        return None


@cache
def numerals_of(languages: tuple[str, ...]) -> Numerals:
    values: dict[str, int] = {}
    for language in reversed(languages):
        values |= _spelt(_ALIASES.get(language, language)) | _FURTHER.get(language, {})
    loose: dict[str, list[Reading]] = {}
    for entry in " ".join(_LOOSE.get(language, "") for language in languages).split():
        word, value = entry.split("=")
        loose.setdefault(word, []).append((int(value),))
    return Numerals(values, {letters[:3] for letters in values}, loose)


def _spelt(language: str) -> dict[str, int]:
    if language not in RbnfEngine.get_supported_languages():
        return {}
    engine = RbnfEngine.for_language(language)
    values: dict[str, int] = {}

    def spellings(number: int, purpose: FormatPurpose = FormatPurpose.CARDINAL) -> Iterator[str]:
        try:
            found = engine.format_number(number, purpose).text_by_ruleset
        except (NoRuleForNumberError, ValueError):
            return
        yield from (text.casefold() for text in found.values() if not _DIGITS.search(text))

    for purpose in (FormatPurpose.ORDINAL, FormatPurpose.CARDINAL):
        for number in (*range(101), *range(200, 1000, 100)):
            values |= dict.fromkeys(map(_bare, spellings(number, purpose)), number)
    for scale in _SCALES:
        for times in (1, 2, 5):
            factors = list(map(_bare, spellings(times)))
            for letters in dict.fromkeys(map(_bare, spellings(times * scale))):
                prefixes = [one for one in factors if letters.startswith(one)]
                # "ten thousand" is two numerals, and "million" one.
                rest = letters[max(map(len, prefixes), default=0) :]
                known = Numerals(values, {rest[:3]} | {one[:3] for one in values}, {})
                if rest and (prefixes or times == 1) and known.parts(rest) is None:
                    values.setdefault(rest, scale)
    for words in (re.split("[ -]", text) for number in (21, 101) for text in spellings(number)):
        values |= {word: AND for word in words[1:-1] if word not in values}
    values.pop("", None)
    return values


def _bare(text: str) -> str:
    return re.sub("[ \u200b-]", "", text)


def roman(word: str) -> int | None:
    if not _ROMAN.fullmatch(word):
        return None
    values = [_ROMAN_VALUES[letter] for letter in word]
    return sum(-a if a < b else a for a, b in zip(values, [*values[1:], 0], strict=True))


def digit_readings(word: str) -> list[Reading]:
    """What the digits in a word may mean: 1.500 is one number of two, and 3.4.2020 is three."""
    text = "".join(str(unicodedata.decimal(c, c)) for c in "/".join(_DIGITS.findall(word)))
    groups = re.findall(r"\d+", text)
    readings: list[Reading] = []
    if grouped := _GROUPED.fullmatch(text):
        whole = groups[:-1] if grouped[2] else groups
        readings.append((Decimal(f"{''.join(whole)}.{grouped[2] or 0}"),))
    if len(groups) == 2 and "/" not in text and groups[1] != "000":
        readings.append((Decimal(".".join(groups)),))
    return readings if grouped else [*readings, tuple(map(Decimal, groups))]


def composed(parts: Iterable[Value]) -> Sequence[Value]:
    """The numbers that numerals in a row make: 2, 100, 5 is 205, and 2, 3 stays two numbers."""
    numbers: list[Value] = []
    terms: list[Value] = []
    joined = False
    for part in parts:
        if part == AND:
            joined = True
            continue
        if part in _SCALES and terms and terms[-1] < part and not joined:
            smaller = sum(term for term in terms if term < part)
            terms = [*(term for term in terms if term >= part), smaller * part]
        elif terms and (_has_room(terms[-1], part) or (joined and _has_room(part, terms[-1]))):
            terms.append(part)
        else:
            numbers += [sum(terms)] if terms else []
            terms = [part]
        joined = False
    return [*numbers, sum(terms)]


def _has_room(larger: Value, smaller: Value) -> bool:
    """Whether the smaller fits into the zeros of the larger."""
    return 0 < smaller < larger < 10**18 and larger % 10 ** len(str(int(smaller))) == 0
