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
from aligner.text.splitting.enclosed import enclosed_marks
from aligner.text.splitting.terminals import MARKS, script_ends

_QUOTES = "\"'„“”‚‘’«»‹›「」『』"
_NOTE_MARKS = r"\[\d{1,3}\]|[_*†‡⁰¹²³⁴⁵⁶⁷⁸⁹]"
# sentencex never splits inside a quotation, which would make one sentence of a whole speech,
# and it takes quadratic time over text that has no spaces.
_HIDDEN = re.compile(f"[{_QUOTES}{MARKS}၊]|{_NOTE_MARKS}")
_BEFORE_NO_SMALL_LETTER = re.compile(rf"[.…!?](?=([{_QUOTES})]*)\s(?:[–—] )?[{_QUOTES}(]*[^\Wa-z])")
# What follows a sentence's last mark and still belongs to it.
_CLOSERS = re.compile(
    rf"""(?: [{_QUOTES})\]] | {_NOTE_MARKS} )*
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
# The rest of a citation, up to its numbers: Cic. Att. 4.2, Supp. 2d 88, Cir. 1995), App. § 4
_CITATION = re.compile(
    r"""\s (?:[A-Z][a-z]{0,6}\.\ ){0,3}
        (?: [§¶] | [IVXL]+[.,]\ ?\d | \(?\d{4}\)
          | \d+ (?: [.:]\d | ,\ ?\d | [\];] | \(\w\) | (?:d|st|nd|rd|th)\ \d | [a-e]\b ) )""",
    re.VERBOSE,
)
_VERSE_NUMBER = re.compile(r"\s(?:\d{1,3}(?::\d{1,3})?|[(\[]\d{1,3}[)\]]) ?[\"“‘„«»]?([^\W\d]+)")
_ANY_STOP = re.compile(rf"[.!?](?=[{_QUOTES})\]]*\s)")
_STOP_AFTER_WORD = re.compile(r"\.(?<=[^\W\d]{5}\.) ([^\W\d])")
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
    def __init__(
        self, language: str | None, abbreviations: Sequence[str] = (), text: str = ""
    ) -> None:
        """`text` is the whole document, whose habits the rules follow."""
        self._language = language
        self._small_starts = _has_small_starts(text, language)
        # Each full stop of "a. a. O." is covered, however it is spaced.
        entries = [fold(entry).rstrip(".") for entry in abbreviations]
        own = {part for entry in entries for part in (entry.replace(" ", ""), *entry.split(". "))}
        own |= {part[:1].upper() + part[1:] for part in own}
        self._leading = word_lists.LEADING | word_lists.LEADING_IN.get(language or "", set()) | own
        self._trailing = word_lists.TRAILING | word_lists.TRAILING_IN.get(language or "", set())

    def split(self, text: str) -> list[Span]:
        """Spans that cover everything but the white space between them."""
        cuts = [0]
        certain, enclosed = dict(script_ends(text, self._language)), enclosed_marks(text)
        for stop in sorted({*self._proposed(text), *self._overlooked(text), *certain} - enclosed):
            end = certain.get(stop) or _match(_CLOSERS, text, stop).end()
            if cuts[-1] < stop and end < len(text):
                judge = self._script_ends if stop in certain else self._ends
                cuts += [end] if judge(text, cuts[-1], stop, end) else []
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
            sequel, (previous, last) = _sequel(text, stop), _last_words(text, 0, stop)
            is_long = len(last) > 4 and last.isalpha()
            if sequel.word[:1].isdigit():
                certain = is_long and (sequel.second_word.islower() or bool(sequel.full_stop))
                certain |= last.islower() and _opens_verse(text, stop + len(match[1]), is_long)
            else:
                certain = last in word_lists.ORDINARY or (is_long and last.islower())
                certain |= len(last) == 1 and previous.lower() in word_lists.LETTERED
            if certain or closes_quotation or sequel.opens_sentence:
                yield stop
        if self._small_starts:
            yield from (match.end() for match in _ANY_STOP.finditer(text))

    def _script_ends(self, text: str, start: int, stop: int, end: int) -> bool:
        """For a mark that is no abbreviation's. Before the first word it is an ornament."""
        sequel = _sequel(text, end)
        quoted = any(mark in _QUOTES for mark in text[stop:end])
        speaker_follows = quoted and (sequel.names_speaker or sequel.word[:1].islower())
        has_words = _LETTER.search(text, max(start, stop - _CONTEXT), stop)
        return bool(has_words and _may_open(sequel) and not speaker_follows)

    def _ends(self, text: str, start: int, stop: int, end: int) -> bool:
        """Whether the sentence from `start` ends with the mark before `stop` and its closers."""
        sequel, mark = _sequel(text, end), text[stop - 1]
        opening = text[start : min(stop, start + _CONTEXT)].lstrip()
        if not _may_open(sequel):
            return False
        if mark.isascii() and not (text[end].isspace() or text[end - 1] in "-—"):
            return bool(_IDEOGRAPH.match(text, end))
        # A text with no capitals at all must still be split.
        first_letter = _LETTER.search(opening)
        small = self._small_starts or (first_letter and first_letter[0].islower())
        goes_on = (mark != "." and end > stop) or text.endswith(("..", "…"), 0, stop)
        if sequel.word[0].islower() and (not small or (self._small_starts and goes_on)):
            return False
        if mark != ".":
            return not (end > stop and sequel.names_speaker)
        if _NUMBERING.fullmatch(opening):
            return False
        if text[stop] in _QUOTES:
            return True
        previous, last = _last_words(text, start, stop)
        # Where the danda ends sentences, a full stop marks initials.
        if len(last) < 4 and last > "\u0900" and "।" in text[stop : stop + 4 * _CONTEXT]:
            return False
        if last[:1].isupper() and len(last) < 8 and last.isalpha() and not sequel.opens_sentence:
            citation = _CITATION.match(text, stop, stop + _CONTEXT)
            # After a name, the citation may open the next sentence.
            cited = not previous.islower() or len(last) < 5 or not sequel.word.isalpha()
            if (citation and cited) or (last in word_lists.CITED and sequel.word.isdigit()):
                return False
        return self._is_full_stop(previous, last, sequel)

    def _is_full_stop(self, previous: str, last: str, sequel: _Sequel) -> bool:
        if last in self._leading or previous + last in self._leading:
            return False
        if sequel.opens_sentence:
            return True
        if self._is_ordinal(last, sequel):
            if sequel.word in word_lists.AFTER_CARDINAL:
                return True
            labelled = previous.endswith((".", ",")) or previous in word_lists.LABELS
            dated = sequel.word in word_lists.COUNTED or sequel.word.isdigit()
            return labelled and not dated and not sequel.full_stop
        if self._language == "de" and _SHORTENED_ADJECTIVE.fullmatch(last):
            return False
        small_letter = last.islower() and (last.isascii() or sequel.word[0].islower())
        small_letter |= last in word_lists.BEFORE_NAMES
        is_initial = len(last) == 1 and (last.isupper() or small_letter)
        if last == "I" and self._language == "en":
            is_initial = previous.endswith(".") or bool(sequel.full_stop)
        if last.isupper() and previous.lower() in word_lists.LETTERED:
            is_initial = bool(sequel.full_stop)
        listed = (last.capitalize() if last.isupper() else last) in self._trailing
        return not (is_initial or listed or _DOTTED.fullmatch(last))

    def _is_ordinal(self, word: str, sequel: _Sequel) -> bool:
        dotted = self._language is None or self._language in word_lists.DOTTED_ORDINALS
        latin = self._language == "la" and sequel.word in self._trailing
        return bool(_ORDINAL.fullmatch(word)) and (dotted or latin)


def _has_small_starts(text: str, language: str | None) -> bool:
    """Editions of Latin and Greek, above all, often keep capitals for names."""
    starts = _STOP_AFTER_WORD.findall(text)
    small = sum(map(str.islower, starts))
    if language in ("la", "grc", "el"):
        return 10 * small >= len(starts)
    return small >= 2 and 2 * small > len(starts)


def _opens_verse(text: str, position: int, after_long_word: bool) -> bool:
    verse = _VERSE_NUMBER.match(text, position, position + _CONTEXT)
    return bool(
        verse and verse[1].istitle() and (after_long_word or verse[1] in word_lists.OPENERS)
    )


def _may_open(sequel: _Sequel) -> bool:
    return bool(sequel.word) and not sequel.punctuation.lstrip().startswith(tuple(",;:，、)"))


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
