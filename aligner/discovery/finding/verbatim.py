"""The same words, whatever their case, accents, old letters and punctuation."""

import re
import unicodedata
from collections import defaultdict
from functools import cache

import regex

from aligner.text.fold import fold
from aligner.text.scripts import UNSPACED

# Accents, Hebrew and Arabic vowel points, and the tatweel. Other scripts' marks are letters.
_IGNORED = "\u0300-\u036f\u0591-\u05bd\u05c1\u05c2\u0640\u064b-\u0652\u0670\u00ad\u200b\u2060"
_DROP = re.compile(f"[{_IGNORED}]")
_WORD = regex.compile(rf"[\w--[{UNSPACED}]]+|\w", regex.VERSION1)
_IS_UNSPACED = re.compile(f"[{UNSPACED}]").match
_EDGE = rf"[\W{UNSPACED}]"
# More of a text would only slow the scan down.
_SCANNED_LETTERS = 60


def wording(text: str) -> str:
    """Its bare words, each between spaces, so that `in` finds whole words only."""
    return f" {' '.join(_WORD.findall(_bare(text)))} "


def pattern_for(words: str) -> str:
    """For polars. It matches each text whose `wording` holds this one, and few others."""
    parts = words.split()
    while len("".join(parts[:-1])) >= _SCANNED_LETTERS:
        parts.pop()
    opening = f"(?:^|{_EDGE})" * (not _IS_UNSPACED(parts[0]))
    closing = f"(?:$|{_EDGE})" * (not _IS_UNSPACED(parts[-1]))
    return "(?i)" + opening + r"\W*".join(map(_spellings, parts)) + closing


def _bare(text: str) -> str:
    decomposed = unicodedata.normalize("NFD", fold(text)).casefold()
    return unicodedata.normalize("NFC", _DROP.sub("", decomposed))


def _spellings(word: str) -> str:
    """A ligature or ß stands for its first letter, and may leave the others out."""
    parts, ligatures, spare = [], _forms()[1], 0
    for at, letter in enumerate(word[:_SCANNED_LETTERS]):
        forms = f"[{letter}{_forms()[0][letter]}]"
        if not letter.isascii():
            forms = f"(?:{forms}|{unicodedata.normalize('NFD', letter)})"
        parts.append(f"{forms}{'?' * (spare > 0)}[{_IGNORED}]*")
        lengths = (len(joined) for joined in ligatures if word.startswith(joined, at))
        spare = max(spare, *lengths, 0) - 1
    return "".join(parts) + r"\w*" * (len(word) > _SCANNED_LETTERS)


@cache
def _forms() -> tuple[dict[str, str], set[str]]:
    """The characters that are read as each letter, and the letters that one may stand for."""
    forms, ligatures = defaultdict[str, str](str), set()
    for code in (*range(0x2000), 0xA75A, 0xA75B, *range(0xFB00, 0xFB07)):
        if chr(code).isalnum() and (bare := _bare(chr(code))).isalnum():
            forms[bare[0]] += chr(code)
            ligatures.add(bare)
    return forms, {joined for joined in ligatures if len(joined) > 1}
