"""Which words to mark inside a link."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from functools import lru_cache
from operator import attrgetter
from typing import NamedTuple

import regex
from rapidfuzz.distance import Indel

from aligner.core.alignment import Alignment, Link, Span
from aligner.core.document import Document
from aligner.core.words import Words
from aligner.text.fold import fold
from aligner.text.language import primary_language
from aligner.text.scripts import UNSPACED

# Scripts without spaces are compared a character at a time.
_WORD = regex.compile(rf"[[\w\xad]--[{UNSPACED}]]+|\S\p{{M}}*", regex.VERSION1)

_fold_word = lru_cache(maxsize=1 << 16)(fold)


# The marks of words that differ by less than the first are faint, and from the second on strong.
_FAINT, _STRONG = 0.5, 0.75
SPELLING = "spelling"


class Mark(NamedTuple):
    start: int
    end: int
    tag: str
    # A class name: `faint`, none, `strong`, or SPELLING for spelling or punctuation alone.
    grade: str = ""


class Marker:
    """A word diff within one language; across languages, the words without a counterpart."""

    def __init__(self, alignment: Alignment) -> None:
        self.alignment = alignment
        self.diff = same_language(alignment.source, alignment.target)
        self._graded = [_graded_marks(words) for words in alignment.wording or ()]

    def marks(self, link: Link) -> tuple[list[Mark], list[Mark]]:
        if not link.matched:
            return [], []
        source, target = self.alignment.source, self.alignment.target
        if not self.diff:
            return (
                self._lacking(0, source, link.source, link.source_only),
                self._lacking(1, target, link.target, link.target_only),
            )
        deleted, inserted = word_diff(source, link.source, target, link.target)
        return self._weighed(0, deleted, link), self._weighed(1, inserted, link)

    def _lacking(
        self, side: int, document: Document, indices: Sequence[int], stored: Sequence[Span]
    ) -> list[Mark]:
        if not self._graded:
            return [Mark(start, end, "u") for start, end in sorted(stored)]
        sentences = (document.sentences[index] for index in indices)
        return [mark for own in sentences for mark in self._within(side, own.start, own.end)]

    def _weighed(self, side: int, marks: list[Mark], link: Link) -> list[Mark]:
        """A word of the diff is faint where the model finds that it says much the same."""

        def grade(mark: Mark) -> str:
            if link.spelling_only or mark.grade == SPELLING:
                return SPELLING
            if not self._graded:
                return ""
            return next((own.grade for own in self._within(side, mark.start, mark.end)), "faint")

        return [mark._replace(grade=grade(mark)) for mark in marks]

    def _within(self, side: int, start: int, end: int) -> list[Mark]:
        marks = self._graded[side]
        first = bisect_right(marks, start, key=attrgetter("end"))
        return marks[first : bisect_left(marks, end, first, key=attrgetter("start"))]


def _graded_marks(words: Words) -> list[Mark]:
    columns = (
        column[words.marked].tolist() for column in (words.start, words.end, words.difference)
    )
    return [
        Mark(start, end, "u", "faint" if degree < _FAINT else "" if degree < _STRONG else "strong")
        for start, end, degree in zip(*columns, strict=True)
    ]


def same_language(first: Document, second: Document) -> bool:
    if first.language and second.language:
        return primary_language(first.language) == primary_language(second.language)
    # Too short to detect, or a language that is not known: do they share their words?
    ours, theirs = (set(regex.findall(r"\w+", one.text.casefold())) for one in (first, second))
    return 3 * len(ours & theirs) >= min(len(ours), len(theirs))


def word_diff(
    old: Document, old_sentences: Sequence[int], new: Document, new_sentences: Sequence[int]
) -> tuple[list[Mark], list[Mark]]:
    """The words that only the old passage has, and those that only the new one has."""
    if [old.texts[i] for i in old_sentences] == [new.texts[i] for i in new_sentences]:
        return [], []
    before, after = _words(old, old_sentences), _words(new, new_sentences)
    edits = Indel.editops(*([_fold_word(word[0]) for word in side] for side in (before, after)))
    gone = {edit.src_pos for edit in edits if edit.tag == "delete"}
    come = {edit.dest_pos for edit in edits if edit.tag == "insert"}
    for at, new_at, size in edits.as_matching_blocks():
        # A lone "of" or comma in the midst of a rewritten phrase agrees by chance.
        amid = {at - 1, at + 1} <= gone and {new_at - 1, new_at + 1} <= come
        if size == 1 and amid and len(before[at][0].encode()) <= 2:
            gone.add(at)
            come.add(new_at)
    return _marks(before, gone, "del"), _marks(after, come, "ins")


def _marks(words: "list[regex.Match[str]]", differing: set[int], tag: str) -> list[Mark]:
    chosen = (words[at] for at in sorted(differing))
    return [
        Mark(word.start(), word.end(), tag, SPELLING * (not word[0][0].isalnum()))
        for word in chosen
    ]


def _words(document: Document, sentences: Sequence[int]) -> "list[regex.Match[str]]":
    spans = (document.sentences[index] for index in sentences)
    return [word for span in spans for word in _WORD.finditer(document.text, span.start, span.end)]
