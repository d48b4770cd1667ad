"""The numbers in headings: "CHAPTER IV.", "Zweites Buch", "第三章", "b)"."""

import re
import unicodedata
from itertools import pairwise
from typing import NamedTuple

from aligner.text.fold import fold
from aligner.text.structure.vocabulary import CARDINALS, DIVISION_RANKS, ORDINAL_STEMS, ORDINALS

LONGEST_HEADING = 200

_ROMAN = re.compile(r"(?=.)C{0,3}(?:XC|XL|L?X{0,3})(?:IX|IV|V?I{0,3})")
_ROMAN_VALUES = {"i": 1, "v": 5, "x": 10, "l": 50, "c": 100, "d": 500, "m": 1000}
_WORD = r"[^\s.,:;)\]—–]+"
# What stands between a number and its title.
_GAP = re.compile(r"[\s.,:)\]—–-]*")
_TWO_WORDS = re.compile(
    rf"(?i)(?:(?:the|das|der|die|le|la|el|il) )?(§|{_WORD})\.? ?(?:the )?(\d+(?:\.\d+)*|{_WORD})"
)
_BARE = re.compile(
    r"[(\[]?(?:(\d{1,3}(?:\.\d{1,3})*)(?=[.):\]]?(?:\s|$))"
    r"|([IVXLC]+|[ivx]+|[^\W\d_])(?=[.):\]](?:\s|$)(?![A-Z]\.)|$| [—–-] ))"
)
_HAN = re.compile(r"[第제] ?([\d〇零一二三四五六七八九十百]{1,6}) ?([卷巻部篇編幕章回장場场節节])")


class Label(NamedTuple):
    # As it is cited: in the heading's own numerals, or in digits where that has a word.
    number: str
    value: int
    # Headings of one level have this in common.
    style: str
    # From 0 for a volume downwards, if the heading names its kind of division.
    rank: int | None
    title: str


def label_of(heading: str) -> Label | None:
    if len(heading) > LONGEST_HEADING:
        return None
    text = fold(heading).strip("_*#= ")
    if han := _HAN.match(text):
        value, rank = _han_value(han[1]), DIVISION_RANKS[han[2]]
        return Label(str(value), value, han[2], rank, _rest(text, han.end()))
    if words := _TWO_WORDS.match(text):
        # "I act" and "One letter" have no number, but "I. Akt" and "First Letter" have.
        is_count = words[1].lower() in CARDINALS or words[1].isdecimal() or words[1] == "I"
        is_ordinal = not is_count or text.startswith(".", words.end(1))
        for name, numeral in (words.groups(), words.groups()[::-1])[: 1 + is_ordinal]:
            if name.lower() in DIVISION_RANKS and (number := _number(numeral)):
                rank = DIVISION_RANKS[name.lower()]
                return Label(*number, name.lower(), rank, _rest(text, words.end()))
    if bare := _BARE.match(text):
        return _bare(bare[1] or bare[2], _rest(text, bare.end()))
    return None


def roman_value(numeral: str) -> int:
    values = [_ROMAN_VALUES[letter] for letter in numeral.lower()]
    return sum(-value if value < later else value for value, later in pairwise([*values, 0]))


def roman_numeral(value: int) -> str:
    numeral = ""
    for sign in ("m", "cm", "d", "cd", "c", "xc", "l", "xl", "x", "ix", "v", "iv", "i"):
        count, value = divmod(value, roman_value(sign))
        numeral += sign * count
    return numeral


def _rest(text: str, start: int) -> str:
    return _GAP.sub("", text[start:], count=1)


def _bare(numeral: str, title: str) -> Label | None:
    """A lone C or L is far more often a letter of the alphabet than a number."""
    if numeral[0].isdecimal():
        depth = numeral.count(".")
        return Label(numeral, int(numeral.rpartition(".")[2]), "1" + ".1" * depth, None, title)
    if numeral not in "CL" and _ROMAN.fullmatch(numeral.upper()):
        return Label(numeral, roman_value(numeral), "I" if numeral.isupper() else "i", None, title)
    if numeral.isascii() and len(numeral) == 1:
        return Label(numeral, ord(numeral) % 32, "A" if numeral.isupper() else "a", None, title)
    return None


def _number(word: str) -> tuple[str, int] | None:
    last = word.rpartition(".")[2]
    if digits := re.fullmatch(r"(\d{1,4})(?:[a-z]|st|nd|rd|th|er|re|[ºª°])?", last):
        return (word if len(last) - len(digits[1]) < 2 else digits[1]), int(digits[1])
    if (word.isupper() or word.islower()) and _ROMAN.fullmatch(word.upper()):
        return word, roman_value(word)
    values = [_word_value(part) for part in re.split("-|und(?=zw|dr|vi|fü)", word.lower())]
    return (str(sum(values)), sum(values)) if all(values) else None


def _word_value(word: str) -> int:
    stems = (word[: len(word) - ending] for ending in range(4))
    return (
        CARDINALS.get(word)
        or ORDINALS.get(word)
        or next(filter(None, map(ORDINAL_STEMS.get, stems)), 0)
    )


def _han_value(numeral: str) -> int:
    total = digits = 0
    for value in (int(unicodedata.numeric(character)) for character in numeral):
        if value < 10:
            digits = 10 * digits + value
        else:
            total, digits = total + (digits or 1) * value, 0
    return total + digits
