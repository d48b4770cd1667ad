"""Which words differ between two passages of one language, as a collation would mark them."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import NamedTuple

import regex
from rapidfuzz.distance import Indel

from aligner.core.document import Document
from aligner.text.fold import fold
from aligner.text.language import primary_language
from aligner.text.scripts import UNSPACED
from aligner.words.kinds.orthography import spelling_key

# Scripts without spaces are compared a character at a time.
_WORD = regex.compile(rf"[[\w\xad]--[{UNSPACED}]]+|\S\p{{M}}*", regex.VERSION1)
SPELLING = "spelling"

_fold_word = lru_cache(maxsize=1 << 16)(fold)
_spelling_key = lru_cache(maxsize=1 << 16)(spelling_key)


class Mark(NamedTuple):
    start: int
    end: int
    tag: str
    # A class name: `faint`, none, `strong`, or SPELLING for spelling or punctuation alone.
    grade: str = ""


def same_language(first: Document, second: Document) -> bool:
    """A guess, for texts whose words were not compared. Others have `Alignment.one_language`."""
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
    language = old.language and primary_language(old.language)
    gone, come = _differing(before, after, _fold_word)
    reworded = _differing(before, after, lambda word: _spelling_key(word, language))
    return _marks(before, gone, reworded[0], "del"), _marks(after, come, reworded[1], "ins")


def successive_marks(
    documents: Sequence[Document],
    passage: Sequence[Sequence[int]],
    comparable: Callable[[int, int], bool],
) -> list[list[Mark]]:
    """Each version is compared with the last before it in its language."""
    present = [place for place, indices in enumerate(passage) if indices]
    marks: list[dict[int, Mark]] = [{} for _ in documents]
    for new in present:
        for old in [old for old in present if old < new and comparable(old, new)][-1:]:
            deleted, inserted = word_diff(
                documents[old], passage[old], documents[new], passage[new]
            )
            marks[old] = {mark.start: mark for mark in deleted} | marks[old]
            marks[new] = {mark.start: mark for mark in inserted}
    return [sorted(own.values()) for own in marks]


def _differing(
    before: "list[regex.Match[str]]", after: "list[regex.Match[str]]", key: Callable[[str], str]
) -> tuple[set[int], set[int]]:
    edits = Indel.editops(*([key(word[0]) for word in side] for side in (before, after)))
    gone = {edit.src_pos for edit in edits if edit.tag == "delete"}
    come = {edit.dest_pos for edit in edits if edit.tag == "insert"}
    for at, new_at, size in edits.as_matching_blocks():
        # A lone "of" or comma in the midst of a rewritten phrase agrees by chance.
        amid = {at - 1, at + 1} <= gone and {new_at - 1, new_at + 1} <= come
        if size == 1 and amid and len(before[at][0].encode()) <= 2:
            gone.add(at)
            come.add(new_at)
    return gone, come


def _marks(
    words: "list[regex.Match[str]]", differing: set[int], reworded: set[int], tag: str
) -> list[Mark]:
    def grade(at: int) -> str:
        # Punctuation inside a reworded phrase goes with that phrase.
        around = {at} if words[at][0][0].isalnum() else {at - 1, at, at + 1}
        return "" if around <= reworded else SPELLING

    return [Mark(words[at].start(), words[at].end(), tag, grade(at)) for at in sorted(differing)]


def _words(document: Document, sentences: Sequence[int]) -> "list[regex.Match[str]]":
    spans = (document.sentences[index] for index in sentences)
    return [word for span in spans for word in _WORD.finditer(document.text, span.start, span.end)]
