"""Lays the blocks of a version's files out as one text."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from aligner.core.document import Document, Role
from aligner.text.blocks import Block, MarkKind, Note
from aligner.text.structure.labels import Label, label_of
from aligner.text.structure.timeline import Timeline


@dataclass(eq=False)
class Paragraph:
    block: Block
    # The number of its file in the version.
    file: int
    # Where each of its passages starts in the whole text.
    starts: list[int]
    text: str
    # As its markup or its shape shows it.
    role: Role = "body"
    # Of the speaker's name with which it opens, if it is a speech that has one.
    speaker_length: int = 0

    @property
    def start(self) -> int:
        return self.starts[0]

    @property
    def end(self) -> int:
        return self.starts[0] + len(self.text)

    @cached_property
    def label(self) -> Label | None:
        """The number that it would have as a heading."""
        return label_of(self.text) if len(self.starts) == 1 or self.block.heading else None


class Layout:
    def __init__(self, blocks: Sequence[tuple[int, Block]], *, a_line_each: bool) -> None:
        """Each block comes with the number of its file."""
        self.paragraphs: list[Paragraph] = []
        self.timelines: defaultdict[MarkKind, Timeline] = defaultdict(Timeline)
        # Where each note is first called, by its key, and the number that is printed there.
        self.calls: dict[object, tuple[int, str | None]] = {}
        offset = 0
        stream: tuple[int, Note | None] | None = None
        paged = {file for file, block in blocks if _has_pages(block)}
        for file, block in blocks:
            if stream != (file, block.note):
                self._start_afresh(offset, keep_page=file in paged and not block.note)
                stream = file, block.note
            starts, pieces = list[int](), list[str]()
            for passage in block.passages:
                starts.append(offset)
                for at, kind, value in passage.marks:
                    if kind == "call":
                        self.calls.setdefault((file, value.key), (offset + at, value.number))
                    else:
                        self.timelines[kind].add(offset + at, value)
                gap = "\n" if a_line_each else Document.space_after(passage.text)
                pieces += passage.text, gap
                offset += len(passage.text) + len(gap)
            offset += 2 - len(pieces.pop())
            self.paragraphs.append(Paragraph(block, file, starts, "".join(pieces)))
        self.text = "\n\n".join(paragraph.text for paragraph in self.paragraphs)

    def _start_afresh(self, offset: int, *, keep_page: bool) -> None:
        """A chapter's file may begin in the middle of a page."""
        for kind, timeline in self.timelines.items():
            if not (keep_page and kind == "page"):
                timeline.add(offset, None)


def _has_pages(block: Block) -> bool:
    return any(mark.kind == "page" for passage in block.passages for mark in passage.marks)
