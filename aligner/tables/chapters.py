"""The chapters of a text: the one level of its nested sections at which versions are compared."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from aligner.core.document import PARATEXT, Document

_CHAPTER_WORD = re.compile(
    r"\b(?:chap(?:ter|itre)?|[ck]apit(?:el|ola|olo|ol)|cap[ií]tulo?|caput|hoofdstuk|rozdział"
    r"|fejezet|luku|глава|розділ|κεφ[άα]λαιον?|s[cz]ene|sc[eè]n[ae]|escena|сцена|canto|gesang)\b"
    r"|^第\S{1,6}?[章回]|^제\s?\d+\s?장|^الفصل|^פרק",
    re.IGNORECASE,
)
# The word stands at a heading's start or after its number, as in "Zwei und zwanzigstes Kapitel".
_LEADING_WORDS = 4
_NUMBERED = re.compile(r"\W*(?:\d+|[IVXLC]+)\b")
# A section with this share of the text is the work's title.
_WHOLE = 0.9


class Chapter(NamedTuple):
    # Its heading or label, last, and those around it. Empty for text under no heading.
    section: tuple[str, ...]
    # In order, its notes included. Contents, indexes and boilerplate are in no chapter.
    sentences: tuple[int, ...]
    # The sentence by which it is cited: its first, but for a half title or a part's heading.
    opening: int

    @property
    def heading(self) -> str:
        return self.section[-1] if self.section else ""

    @property
    def numbered(self) -> bool:
        return _names_a_chapter(self.heading) or bool(_NUMBERED.match(self.heading))


@dataclass(eq=False)
class _Section:
    path: tuple[str, ...]
    own: list[int] = field(default_factory=list)
    children: "list[_Section]" = field(default_factory=list)

    @cached_property
    def sentences(self) -> list[int]:
        return self.own + [index for child in self.children for index in child.sentences]

    @cached_property
    def called_chapter(self) -> bool:
        return bool(self.path) and _names_a_chapter(self.path[-1])

    @cached_property
    def holds_chapters(self) -> bool:
        """For the most part, since a chapter may end with a summary of the chapter."""
        named = (one for one in self.children if one.called_chapter or one.holds_chapters)
        return 2 * sum(len(one.sentences) for one in named) > len(self.sentences)

    @property
    def divisible(self) -> bool:
        return bool(self.children) and not self.called_chapter


def chapter_levels(document: Document) -> list[list[Chapter]]:
    """The chapters; then the level below, where the headings leave open which of the two it is."""
    root = _outline(document)
    sections = list(_chapters_in(root, len(root.sentences)))
    levels = [sections]
    inner = sum(len(s.sentences) - len(s.own) for s in sections if s.divisible)
    if 2 * inner > len(root.sentences):
        levels.append([part for s in sections for part in (_opened(s) if s.divisible else [s])])
    return [_with_lone_headings_joined(level, document) for level in levels]


def _names_a_chapter(heading: str) -> bool:
    return bool(_CHAPTER_WORD.search(" ".join(heading.split()[:_LEADING_WORDS])))


def _outline(document: Document) -> _Section:
    """The sections as a tree. Two with equal headings stay two, and a note goes to its anchor."""
    root = _Section(())
    around = [root]
    latest: dict[tuple[str, ...], _Section] = {}
    starts: list[int] = []
    homes: list[_Section] = []
    anchored = []
    after_heading = True
    for index, (sentence, path) in enumerate(
        zip(document.sentences, _paths(document), strict=True)
    ):
        if sentence.role in PARATEXT:
            continue
        if sentence.note_anchor is not None:
            anchored.append((index, sentence.note_anchor))
            continue
        if sentence.role == "note" and path in latest:
            latest[path].own.append(index)
            continue
        heading = sentence.role == "heading"
        opens = heading and not after_heading and _is_heading(document.texts[index], path)
        kept = path[:-1] if opens else path
        while around[-1].path != kept[: len(around) - 1]:
            around.pop()
        while len(around) <= len(path):
            section = _Section(path[: len(around)])
            around[-1].children.append(section)
            around.append(section)
            latest[section.path] = section
        around[-1].own.append(index)
        starts.append(sentence.start)
        homes.append(around[-1])
        after_heading = heading
    for index, anchor in anchored:
        # A note is called after a word, so at the very end of a sentence rather than before one.
        (homes[max(bisect_right(starts, anchor - 1) - 1, 0)] if homes else root).own.append(index)
    return root


def _paths(document: Document) -> Iterator[tuple[str, ...]]:
    """Each sentence's section. A file without headings is one; another may open inside one."""
    several_files = len({sentence.file for sentence in document.sentences}) > 1
    with_sections = {sentence.file for sentence in document.sentences if sentence.section}
    path: tuple[str, ...] = ()
    # That of the latest heading.
    file = None
    for sentence in document.sentences:
        if sentence.section:
            path, file = sentence.section, sentence.file
        elif several_files and sentence.file and sentence.file not in with_sections:
            path = (sentence.file,)
        elif sentence.file == file and sentence.role not in PARATEXT:
            path = ()
        yield path


def _is_heading(text: str, path: tuple[str, ...]) -> bool:
    """It heads this section, and not a table or a figure inside it."""
    heading, label = ("".join(one.split()).strip(".") for one in (text, path[-1] if path else ""))
    return bool(heading) and (label.startswith(heading) or label.endswith(heading))


def _chapters_in(section: _Section, total: int) -> Iterator[_Section]:
    is_title = len(section.sentences) >= _WHOLE * total
    if section.divisible and (is_title or section.holds_chapters):
        for part in _opened(section):
            yield from _chapters_in(part, total)
    else:
        yield section


def _opened(section: _Section) -> list[_Section]:
    return [_Section(section.path, section.own), *section.children]


def _with_lone_headings_joined(sections: list[_Section], document: Document) -> list[Chapter]:
    """A half title, or the heading of a part, goes with the chapter that follows."""
    chapters = []
    waiting: list[int] = []
    for section, following in zip(sections, [*sections[1:], None], strict=True):
        waiting += section.sentences
        if not waiting:
            continue
        chapter = Chapter(section.path, tuple(sorted(waiting)), min(section.sentences or waiting))
        leads_in = following is not None and (
            following.path[:-1][: len(section.path)] == section.path or not chapter.numbered
        )
        lone = all(document.sentences[index].role == "heading" for index in section.sentences)
        if not (leads_in and lone):
            chapters.append(chapter)
            waiting = []
    return sorted(chapters, key=lambda chapter: chapter.sentences[0])
