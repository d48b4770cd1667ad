"""Which words to mark inside a link, and how strongly."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence

from aligner.core.alignment import Alignment, Link, Span
from aligner.core.document import Document
from aligner.core.words import Words
from aligner.report.diff import SPELLING, Mark, same_language, word_diff

# The marks of words that differ by less than the first are faint, and from the second on strong.
_FAINT, _STRONG = 0.45, 0.7


class Marker:
    """A word diff within one language; across languages, the words without a counterpart."""

    def __init__(self, alignment: Alignment) -> None:
        self.alignment = alignment
        known = alignment.one_language
        self.diff = same_language(alignment.source, alignment.target) if known is None else known
        self._graded = [_marked_words(words) for words in alignment.wording or ()]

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
        if link.spelling_only:
            return _as_spelling(deleted), _as_spelling(inserted)
        if not self._graded:
            return deleted, inserted
        moved = _forms(source, deleted) & _forms(target, inserted)
        return self._weighed(0, source, deleted, moved), self._weighed(1, target, inserted, moved)

    def _lacking(
        self, side: int, document: Document, indices: Sequence[int], stored: Sequence[Span]
    ) -> list[Mark]:
        if not self._graded:
            return [Mark(start, end, "u") for start, end in sorted(stored)]
        sentences = (document.sentences[index] for index in indices)
        return [mark for own in sentences for mark in self._within(side, own.start, own.end)]

    def _weighed(
        self, side: int, document: Document, marks: list[Mark], moved: set[str]
    ) -> list[Mark]:
        """A differing word that the model does not mark is spelt otherwise, or has only moved."""

        def grade(mark: Mark) -> str:
            word = document.text[mark.start : mark.end]
            if mark.grade == SPELLING and not word[0].isalnum():
                return SPELLING
            unmarked = "faint" if word.casefold() in moved and not mark.grade else SPELLING
            return next((own.grade for own in self._within(side, mark.start, mark.end)), unmarked)

        return [mark._replace(grade=grade(mark)) for mark in marks]

    def _within(self, side: int, start: int, end: int) -> list[Mark]:
        starts, ends, degrees = self._graded[side]
        first = bisect_right(ends, start)
        return [
            Mark(starts[n], ends[n], "u", _grade(degrees[n]))
            for n in range(first, bisect_left(starts, end, first))
        ]


def _as_spelling(marks: Sequence[Mark]) -> list[Mark]:
    return [mark._replace(grade=SPELLING) for mark in marks]


def _forms(document: Document, marks: Sequence[Mark]) -> set[str]:
    return {document.text[mark.start : mark.end].casefold() for mark in marks}


def _marked_words(words: Words) -> tuple[list[int], list[int], list[float]]:
    """As columns, since a review asks for the marks of a few links alone."""
    starts, ends, degrees = (
        own[words.marked] for own in (words.start, words.end, words.difference)
    )
    return starts.tolist(), ends.tolist(), degrees.tolist()


def _grade(degree: float) -> str:
    return "faint" if degree < _FAINT else "" if degree < _STRONG else "strong"
