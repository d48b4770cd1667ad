"""A pair's chapters, as the pages list them."""

from collections.abc import Sequence
from typing import NamedTuple

from aligner.core.alignment import Alignment
from aligner.report.column import Column
from aligner.report.outline import below, title_of
from aligner.tables.chapters import Chapter
from aligner.tables.sections import SectionLink, section_links


class Heading(NamedTuple):
    name: str
    address: str
    # The number of its first sentence.
    start: int


class ChapterRow(NamedTuple):
    link: SectionLink
    sides: tuple[list[Heading], list[Heading]]

    @property
    def sizes(self) -> list[int]:
        """In sentences."""
        sides = self.link.source, self.link.target
        return [sum(len(chapter.sentences) for chapter in side) for side in sides]


def chapter_rows(alignment: Alignment, source: Column, target: Column) -> list[ChapterRow]:
    titles = title_of(source.document), title_of(target.document)

    def heading(chapter: Chapter, column: Column, title: tuple[str, ...]) -> Heading:
        start = chapter.opening
        name = " › ".join(below(title, chapter.section)) or f"[{column.references[start]}]"
        return Heading(name, column.addresses[start], start)

    def row(link: SectionLink) -> ChapterRow:
        ours = [heading(chapter, source, titles[0]) for chapter in link.source]
        theirs = [heading(chapter, target, titles[1]) for chapter in link.target]
        return ChapterRow(link, (ours, theirs))

    return list(map(row, section_links(alignment)))


def numbered_chapters(rows: Sequence[ChapterRow]) -> tuple[int, int]:
    """How many each text has, prefaces and the like apart."""
    ours = sum(chapter.numbered for row in rows for chapter in row.link.source)
    return ours, sum(chapter.numbered for row in rows for chapter in row.link.target)
