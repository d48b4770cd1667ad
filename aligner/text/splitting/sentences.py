"""Finds the sentences of a paragraph: sentencex proposes their ends, and rules repair them."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import sentencex

from aligner.core.alignment import Span
from aligner.text.fold import fold
from aligner.text.scripts import IDEOGRAPHIC
from aligner.text.splitting import word_lists

_QUOTES = "\"'„“”‚‘’«»‹›「」『』"
_NOTE_MARKS = r"\[\d{1,3}\]|[_*†‡⁰¹²³⁴⁵⁶⁷⁸⁹]"
# sentencex never splits inside a quotation, which would make one sentence of a whole speech,
# and it takes quadratic time over text that has no spaces.
_HIDDEN = re.compile(f"[{_QUOTES}。！？]|{_NOTE_MARKS}")
_BEFORE_NO_SMALL_LETTER = re.compile(rf"[.…!?](?=([{_QUOTES})]*)\s(?:[–—] )?[{_QUOTES}(]*[^\Wa-z])")
# What follows a sentence's last mark and still belongs to it.
_CLOSERS = re.compile(
    rf"""(?: (?<=[。！？]) [”’」』）》…]+ | (?<![。！？]) (?: [{_QUOTES})\]] | {_NOTE_MARKS} )+ )?
         (?: (?: \s?[–—][«‹»›”“] | \s[»›”“] ) (?=[\s,.;:)]|$)   # as French sets them
           | (?: -- | — ) (?=\S) )?""",
    re.VERBOSE,
)
_SEQUEL = re.compile(r"([\W_]*)([\w\u0300-\u036f]*)([.。]?) ?(\w*)")
_LETTER = re.compile(r"[^\W\d_]")
_IDEOGRAPH = re.compile(f"[{IDEOGRAPHIC}]")
_NUMBERING = re.compile(r"\W*(?:\d{1,3}(?:\.\w{1,2})*|[IVXL]+|[A-Za-zА-я])\.")
_ORDINAL = re.compile(r"(?:\d+[./–-])*\d{1,3}|[IVXL]{2,}")
_DOTTED = re.compile(r"(?:[^\W\d]{1,2}\.-?)+[^\W\d]{1,2}")
# königl., wissenschaftl.: no German adjective or verb ends so.
_SHORTENED_ADJECTIVE = re.compile(r"[a-zäöü]{3,}(?:[bdfgkmnprstz]|ch)l")
_BEFORE_WORD = re.compile(r"^.*(?:--|[—(\[/])|^[^\w&]+")
# Thai has no full stop. A space ends a sentence or a clause, so short pieces are kept together.
_THAI_END = re.compile(r".{40,400}?[\u0e01-\u0e2e\u0e30-\u0e45\u0e47-\u0e4e](?= [\u0e01-\u0e44])")
# No rule looks further than this, which keeps the time linear whatever the text.
_CONTEXT = 60


class _Sequel(NamedTuple):
    """What comes after a possible end."""

    punctuation: str
    word: str
    full_stop: str
    second_word: str

    @property
    def opens_sentence(self) -> bool:
        is_word = self.word in ("A", "I") and self.second_word.islower()
        return not self.full_stop and (is_word or fold(self.word) in word_lists.OPENERS)

    @property
    def names_speaker(self) -> bool:
        """As `Tom asked` does after a question, where other languages go on in lower case."""
        chinese = self.full_stop and len(self.word) < 10 and self.word.endswith(("问", "说", "道"))
        english = (
            self.second_word in word_lists.SPEECH_VERBS and self.word not in word_lists.OPENERS
        )
        return bool(chinese or english or self.word.startswith(("と", "って")))


class Splitter:
    def __init__(self, language: str | None, abbreviations: Sequence[str] = ()) -> None:
        self._language = language
        # Each full stop of "a. a. O." is covered, however it is spaced.
        entries = [fold(entry).rstrip(".") for entry in abbreviations]
        own = {part for entry in entries for part in (entry.replace(" ", ""), *entry.split(". "))}
        self._leading = word_lists.LEADING | own | {part[:1].upper() + part[1:] for part in own}

    def split(self, text: str) -> list[Span]:
        """Spans that cover everything but the white space between them."""
        cuts = [0]
        for stop in sorted({*self._proposed(text), *self._overlooked(text)}):
            end = _match(_CLOSERS, text, stop).end()
            if cuts[-1] < stop and end < len(text) and self._ends(text, cuts[-1], stop, end):
                cuts.append(end)
        return [trim(text, start, end) for start, end in pairwise([*cuts, len(text)])]

    def _proposed(self, text: str) -> Iterator[int]:
        """Offsets just after a mark that may end a sentence."""
        plain = _HIDDEN.sub(_hide, text).replace("ſ", "s")
        end = 0
        for segment in map(str.strip, sentencex.segment(self._language or "en", plain)):
            end = plain.index(segment, end) + len(segment)
            yield end

    def _overlooked(self, text: str) -> Iterator[int]:
        """sentencex takes words such as "me" and "Art" for abbreviations, wherever they stand."""
        for match in _BEFORE_NO_SMALL_LETTER.finditer(text):
            stop, closes_quotation = match.end(), match[0] == "." and match[1]
            sequel, (_, last) = _sequel(text, stop), _last_words(text, 0, stop)
            is_long = len(last) > 4 and last.isalpha()
            if sequel.word.isdigit():
                certain = is_long and (sequel.second_word.islower() or bool(sequel.full_stop))
            else:
                certain = last in word_lists.ORDINARY or (is_long and last.islower())
            if certain or closes_quotation or sequel.opens_sentence:
                yield stop
        yield from (match.end() for match in re.finditer("[。！？]+", text))
        if self._language == "th":
            yield from (match.end() for match in _THAI_END.finditer(text))

    def _ends(self, text: str, start: int, stop: int, end: int) -> bool:
        """Whether the sentence from `start` ends with the mark before `stop` and its closers."""
        sequel, mark = _sequel(text, end), text[stop - 1]
        opening = text[start : min(stop, start + _CONTEXT)].lstrip()
        if not sequel.word or sequel.punctuation.lstrip().startswith(tuple(",;:，、)")):
            return False
        if mark.isascii() and not (text[end].isspace() or text[end - 1] in "-—"):
            return bool(_IDEOGRAPH.match(text, end))
        # A text with no capitals at all must still be split.
        first_letter = _LETTER.search(opening)
        if sequel.word[0].islower() and not (first_letter and first_letter[0].islower()):
            return False
        if mark != ".":
            return not (end > stop and sequel.names_speaker)
        if _NUMBERING.fullmatch(opening):
            return False
        return text[stop] in _QUOTES or self._is_full_stop(*_last_words(text, start, stop), sequel)

    def _is_full_stop(self, previous: str, last: str, sequel: _Sequel) -> bool:
        if last in self._leading or previous + last in self._leading:
            return False
        if sequel.opens_sentence:
            return True
        if self._language in ("de", None) and _ORDINAL.fullmatch(last):
            labelled = previous.endswith((".", ",")) or previous in word_lists.LABELS
            return labelled and sequel.word not in word_lists.COUNTED and not sequel.full_stop
        if self._language == "de" and _SHORTENED_ADJECTIVE.fullmatch(last):
            return False
        is_initial = len(last) == 1 and (last.isupper() or (last.islower() and last.isascii()))
        if last == "I" and self._language == "en":
            is_initial = previous.endswith(".") or bool(sequel.full_stop)
        listed = (last.capitalize() if last.isupper() else last) in word_lists.TRAILING
        return not (is_initial or listed or _DOTTED.fullmatch(last))


def trim(text: str, start: int, end: int) -> Span:
    part = text[start:end]
    return end - len(part.lstrip()), start + len(part.rstrip())


def _hide(match: re.Match[str]) -> str:
    """The s of "John's." must not become a word of its own, which would look like an initial."""
    is_apostrophe = match[0] in "'’" and match.string[match.end() : match.end() + 1].islower()
    return "x" if is_apostrophe else " " * len(match[0])


def _last_words(text: str, start: int, stop: int) -> tuple[str, str]:
    """The two words before the mark at `stop`."""
    previous, last = ["", "", *text[max(start, stop - _CONTEXT) : stop - 1].split()][-2:]
    return fold(previous), fold(last if last.isalpha() else _BEFORE_WORD.sub("", last))


def _sequel(text: str, position: int) -> _Sequel:
    return _Sequel(*_match(_SEQUEL, text, position).groups())


def _match(pattern: re.Pattern[str], text: str, position: int) -> re.Match[str]:
    match = pattern.match(text, position, position + _CONTEXT)
    assert match is not None, "these patterns match the empty string"
    return match
