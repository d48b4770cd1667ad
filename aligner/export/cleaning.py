"""The rules that keep a unit out of a clean corpus."""

import hashlib
import sqlite3
from collections.abc import Collection, Iterable
from typing import NamedTuple

import regex

from aligner.core.document import PARATEXT
from aligner.export.numbers import numbers_disagree
from aligner.export.selection import is_sure
from aligner.text.fold import fold
from aligner.text.language import primary_language

_LETTER = regex.compile(r"\p{L}")
_WORD = regex.compile(r"[\p{L}\p{M}]+")
UNKNOWN_LANGUAGE = "und"


class Unit(NamedTuple):
    """A link, with columns named as in the tables."""

    pair: str
    link: int
    source_lang: str
    target_lang: str
    source_text: str
    target_text: str
    score: float
    moved: bool
    corrected: bool
    source_ref: str | None = None
    target_ref: str | None = None
    role: str | None = None


class Cleaner:
    def __init__(self, min_confidence: float, keep: Collection[str]) -> None:
        tests = {
            "paratext": lambda unit: unit.role in PARATEXT,
            "unmatched": lambda unit: not (unit.source_text and unit.target_text),
            "doubtful": lambda unit: not is_sure(unit.score, unit.corrected, min_confidence),
            "wordless": is_wordless,
            "untranslated": is_untranslated,
            "numbers": has_other_numbers,
            "duplicates": self._is_repeated,
        }
        self._tests = {rule: test for rule, test in tests.items() if rule not in keep}
        # By rule. A unit counts for the first that drops it.
        self.dropped = dict.fromkeys(self._tests, 0)
        # A temporary file, since a set would take 100 bytes of memory for each unit.
        self._seen = sqlite3.connect("")
        self._seen.execute("pragma cache_size = -200000")
        self._seen.execute("create table seen (digest blob primary key) without rowid")

    def clean(self, units: Iterable[Unit]) -> list[Unit]:
        kept = []
        for unit in units:
            for rule, test in self._tests.items():
                if test(unit):
                    self.dropped[rule] += 1
                    break
            else:
                kept.append(unit)
        return kept

    def close(self) -> None:
        self._seen.close()

    def _is_repeated(self, unit: Unit) -> bool:
        key = unit.source_lang, unit.target_lang, fold(unit.source_text), fold(unit.target_text)
        digest = hashlib.blake2b("\n".join(key).encode(), digest_size=16).digest()
        return not self._seen.execute("insert or ignore into seen values (?)", (digest,)).rowcount


def is_wordless(unit: Unit) -> bool:
    return not (_LETTER.search(unit.source_text) and _LETTER.search(unit.target_text))


def is_untranslated(unit: Unit) -> bool:
    """Within one language, a sentence that has stayed the same is a result like any other."""
    if primary_language(unit.source_lang) == primary_language(unit.target_lang):
        return False
    source, target = (fold(text).casefold() for text in (unit.source_text, unit.target_text))
    return _WORD.findall(source) == _WORD.findall(target)


def has_other_numbers(unit: Unit) -> bool:
    """They suggest a wrong link, and an editor knows better."""
    return not unit.corrected and numbers_disagree(unit.source_text, unit.target_text)
