"""Finds the sentences of a paragraph: sentencex proposes their ends, and rules repair them."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

import sentencex

from aligner.core.alignment import Span
from aligner.text import words
from aligner.text.blocks import UNSPACED
from aligner.text.fold import fold

_QUOTES = "\"'„“”‚‘’«»‹›「」『』"
_NOTE_MARKS = r"\[\d{1,3}\]|[_*†‡⁰¹²³⁴⁵⁶⁷⁸⁹]"
# sentencex never splits inside a quotation, which would make one sentence of a whole speech.
_HIDDEN = re.compile(f"[{_QUOTES}]|{_NOTE_MARKS}")
_FULL_STOP = re.compile(f"[.…](?=[{_QUOTES})\\]]* [{_QUOTES}(]*[^\\W\\da-z])")
_CLOSERS = re.compile(
    f"(?:(?<=[。！？])[”’」』）》]+|(?<![。！？])(?:[{_QUOTES})\\]]|{_NOTE_MARKS})+)?"
    r"(?:\s?[–—]?[»«›‹”“](?=\s|$)|\s[»”](?=\W)|(?:--|—)(?=\S))?"
)
_NEXT_WORDS = re.compile(r"([\W_]*)([\w\u0300-\u036f]*)(\.?)[ ]?(\w*)")
_LETTER = re.compile(r"[^\W\d_]")
_NUMBERING = re.compile(r"\W*(?:\d{1,3}(?:\.\w{1,2})*|[IVXL]+|[^\W\d_\u0590-\U0010ffff])\.")
_ORDINAL = re.compile(r"(?:\d+[./–-])*\d{1,3}|[IVXL]{2,}")
_DOTTED = re.compile(r"(?:[^\W\d]{1,2}\.-?)+[^\W\d]{1,2}")
_THAI_SPACE = re.compile(
    r"(?:.{40,400}?[\u0e01-\u0e2e\u0e30-\u0e45\u0e47-\u0e4e])(?= [\u0e01-\u0e44])"
)
_CONTEXT = 60


class Splitter:
    def __init__(self, language: str | None, abbreviations: Sequence[str] = ()) -> None:
        self._language = language
        # Each full stop of "a. a. O." is covered, however it is spaced.
        own = [fold(entry).rstrip(".") for entry in abbreviations]
        parts = {part for entry in own for part in (entry.replace(" ", ""), *entry.split(". "))}
        self._leading = words.LEADING | parts | {part[:1].upper() + part[1:] for part in parts}

    def split(self, text: str) -> list[Span]:
        """Spans that cover everything but the white space between them."""
        cuts = [0]
        for stop in sorted(self._candidates(text)):
            end = _match(_CLOSERS, text, stop).end()
            if cuts[-1] < stop and end < len(text) and self._ends(text, cuts[-1], stop, end):
                cuts.append(end)
        return [trim(text, start, end) for start, end in pairwise([*cuts, len(text)])]

    def _candidates(self, text: str) -> set[int]:
        """Offsets just after a mark that may end a sentence."""
        plain = _HIDDEN.sub(_hide, text).replace("ſ", "s")
        proposed = sentencex.get_sentence_boundaries(self._language or "en", plain)
        stops = {found["start_index"] + len(found["text"].rstrip()) for found in proposed}
        return stops | set(self._overlooked(text))

    def _overlooked(self, text: str) -> Iterator[int]:
        """sentencex takes words such as "ill" and "Art" for abbreviations, wherever they stand."""
        for match in _FULL_STOP.finditer(text):
            if _opens_sentence(_next_words(text, match.end())):
                yield match.end()
        if self._language == "th":
            yield from (match.end() for match in _THAI_SPACE.finditer(text))

    def _ends(self, text: str, start: int, stop: int, end: int) -> bool:
        """Whether the sentence from `start` ends with the mark before `stop` and its closers."""
        following = _next_words(text, end)
        between, word, _, second_word = following.groups()
        mark = text[stop - 1]
        first_letter = _LETTER.search(text, start, min(stop, start + _CONTEXT))
        if not word or between.lstrip()[:1] in tuple(",;:，、)"):
            return False
        if mark.isascii() and not between[:1].isspace() and text[end - 1] not in "-—":
            return bool(re.match(f"[{UNSPACED}]", word))
        # Text with no capitals at all, and scripts without them, must still be split.
        if word[0].islower() and not (first_letter and first_letter[0].islower()):
            return False
        if mark != ".":
            reported = second_word in words.SPEECH_VERBS or word.startswith(("と", "って"))
            return not (end > stop and reported and word not in words.OPENERS)
        if _NUMBERING.fullmatch(text[start : min(stop, start + _CONTEXT)].lstrip()):
            return False
        return self._is_full_stop(text[max(start, stop - _CONTEXT) : stop - 1], following)

    def _is_full_stop(self, before: str, following: re.Match[str]) -> bool:
        previous, last = ["", "", *fold(before).split(" ")][-2:]
        last = re.sub(r"^.*(?:--|[—(\[/])|^[^\w&]+", "", last)
        if last in self._leading or previous + last in self._leading:
            return False
        if _opens_sentence(following):
            return True
        if self._language in ("de", None) and _ORDINAL.fullmatch(last):
            labelled = previous.endswith(".") or previous in words.LABELS
            return labelled and following[2] not in words.COUNTED and not following[3]
        is_initial = len(last) == 1 and (last.isupper() or (last.islower() and last.isascii()))
        if last == "I" and self._language == "en":
            is_initial = previous.endswith(".") or bool(following[3])
        listed = (last.capitalize() if last.isupper() else last) in words.TRAILING
        return not (is_initial or listed or _DOTTED.fullmatch(last))


def trim(text: str, start: int, end: int) -> Span:
    part = text[start:end]
    return end - len(part.lstrip()), start + len(part.rstrip())


def _hide(match: re.Match[str]) -> str:
    """The s of "John's." must not become a word of its own, which would look like an initial."""
    is_apostrophe = match[0] in "'’" and match.string[match.end() : match.end() + 1].islower()
    return "x" if is_apostrophe else " " * len(match[0])


def _next_words(text: str, position: int) -> re.Match[str]:
    return _match(_NEXT_WORDS, text, position)


def _opens_sentence(following: re.Match[str]) -> bool:
    word = fold(following[2])
    return not following[3] and (
        word in words.OPENERS or (word in ("A", "I") and following[4].islower())
    )


def _match(pattern: re.Pattern[str], text: str, position: int) -> re.Match[str]:
    """For patterns that match anywhere. The short reach keeps rows of punctuation linear."""
    match = pattern.match(text, position, position + _CONTEXT)
    assert match is not None
    return match
