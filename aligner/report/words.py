"""Which words to mark inside a link."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import regex
from rapidfuzz.distance import Indel

from aligner.core.alignment import Alignment, Link, Span
from aligner.core.document import Document
from aligner.text.fold import fold
from aligner.text.language import primary_language
from aligner.text.scripts import UNSPACED

# Scripts without spaces are compared a character at a time.
_WORD = regex.compile(rf"[[\w\xad]--[{UNSPACED}]]+|\S\p{{M}}*", regex.VERSION1)

_fold_word = lru_cache(maxsize=1 << 16)(fold)


class Mark(NamedTuple):
    start: int
    end: int
    tag: str


def link_marks(alignment: Alignment, link: Link, diff: bool) -> tuple[list[Mark], list[Mark]]:
    """A word diff within one language; across languages, the words without a counterpart."""
    if not link.matched:
        return [], []
    if not diff:
        return tagged(link.source_only, "u"), tagged(link.target_only, "u")
    deleted, inserted = word_diff(alignment.source, link.source, alignment.target, link.target)
    return tagged(deleted, "del"), tagged(inserted, "ins")


def tagged(spans: Sequence[Span], tag: str) -> list[Mark]:
    return [Mark(start, end, tag) for start, end in sorted(spans)]


def same_language(first: Document, second: Document) -> bool:
    if first.language and second.language:
        return primary_language(first.language) == primary_language(second.language)
    # Too short to detect, or a language that is not known: do they share their words?
    ours, theirs = (set(regex.findall(r"\w+", one.text.casefold())) for one in (first, second))
    return 3 * len(ours & theirs) >= min(len(ours), len(theirs))


def word_diff(
    old: Document, old_sentences: Sequence[int], new: Document, new_sentences: Sequence[int]
) -> tuple[list[Span], list[Span]]:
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
    return [before[at].span() for at in sorted(gone)], [after[at].span() for at in sorted(come)]


def _words(document: Document, sentences: Sequence[int]) -> "list[regex.Match[str]]":
    spans = (document.sentences[index] for index in sentences)
    return [word for span in spans for word in _WORD.finditer(document.text, span.start, span.end)]
