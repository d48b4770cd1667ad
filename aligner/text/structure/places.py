"""Gives each sentence of a laid-out text its references, its role and its emphasis."""

import os
from bisect import bisect_right
from collections.abc import Sequence
from itertools import groupby

from aligner.core.document import PARATEXT, Role, Sentence
from aligner.text.blocks import BLANK, Note, Passage
from aligner.text.structure.boilerplate import find_boilerplate
from aligner.text.structure.citations import Citations, Place, of_note
from aligner.text.structure.headings import find_numbered_headings
from aligner.text.structure.layout import Layout, Paragraph
from aligner.text.structure.listings import find_contents, find_indexes
from aligner.text.structure.outline import outline
from aligner.text.structure.speakers import find_speakers


class Places:
    def __init__(self, layout: Layout, files: Sequence[str | None], first: Paragraph) -> None:
        """The document's text begins with the paragraph `first`, and may be the notes alone."""
        self._layout, self._files, self._origin = layout, files, first.start
        self._timelines = layout.timelines
        self._starts = [paragraph.start for paragraph in layout.paragraphs]
        body = [paragraph for paragraph in layout.paragraphs if not paragraph.block.note]
        for _, paragraphs in groupby(body, lambda paragraph: paragraph.file):
            self._find_roles(list(paragraphs))
        names = [os.path.splitext(file or "")[0] for file in files]
        sections = outline(body, self._timelines["divisions"], names)
        self._citations = Citations(layout, sections, names)
        # For each note its index, its number, and where it is called.
        self._notes: dict[Note, tuple[int, str | None, int | None]] = {}
        self._calls: dict[Note, Place] = {}
        for paragraph in layout.paragraphs[len(body) :]:
            if (note := paragraph.block.note) and note not in self._notes:
                self._add_note(note, paragraph.file)

    def sentence(
        self, paragraph: Paragraph, number: int, passage: Passage, start: int, end: int
    ) -> Sentence:
        """`number` is the paragraph's in the document. The offsets are those of the layout."""
        index = note_number = anchor = None
        if note := paragraph.block.note:
            index, note_number, anchor = self._notes[note]
            page = self._timelines["page"].at(start)
            place = of_note(self._calls[note], note_number, page)
        else:
            place = self._citations.place(paragraph, start)
        role = "note" if note else self._role(paragraph, start, end)
        return Sentence(
            start - self._origin,
            end - self._origin,
            number,
            paragraph.block.heading or role == "heading",
            passage.xml_id or self._timelines["id"].at(start),
            passage.line,
            self._files[paragraph.file],
            *place,
            role,
            index,
            note_number,
            note.type if note else None,
            None if self._origin else anchor,
            self._emphasis(start, end, role),
        )

    def turns(self, paragraph: Paragraph, passage: Passage, whole: Sentence) -> list[Sentence]:
        """As in `Document.turns`."""
        start, end = whole.start + self._origin, whole.end + self._origin
        changes = self._citations.changes_within(start, end)
        return [self.sentence(paragraph, whole.paragraph, passage, at, end) for at in changes]

    def _find_roles(self, paragraphs: list[Paragraph]) -> None:
        """In one file: from its markup, and then from its shape."""
        for paragraph in paragraphs:
            paragraph.role = "heading" if paragraph.block.heading else "body"
            paragraph.role = self._role(paragraph, paragraph.start, paragraph.end)
        find_boilerplate(paragraphs)
        unmarked = [p for p in paragraphs if p.role not in PARATEXT]
        if not any(paragraph.block.marked for paragraph in unmarked):
            find_numbered_headings(unmarked)
        if all(paragraph.role != "speaker" for paragraph in unmarked):
            find_speakers(unmarked)
        find_indexes(paragraphs)
        find_contents(paragraphs)

    def _role(self, paragraph: Paragraph, start: int, end: int) -> Role:
        """A direction within a speech is a sentence's role only if it is all of the sentence."""
        if start < end <= paragraph.start + paragraph.speaker_length and paragraph.role == "body":
            return "speaker"
        roles = self._timelines["role"]
        if paragraph.role in PARATEXT or not (role := roles.at((start + end) // 2)):
            return paragraph.role
        others = (self._layout.text[a:b] for a, b, other in roles.spans(start, end) if not other)
        return paragraph.role if any(map(str.isalnum, "".join(others))) else role

    def _add_note(self, note: Note, file: int) -> None:
        calls = (self._layout.calls.get((file, key)) for key in (*note.keys, note))
        anchor, printed = next(filter(None, calls), (None, None))
        place = Place()
        if anchor is not None:
            caller = self._layout.paragraphs[bisect_right(self._starts, anchor) - 1]
            if caller.block.note:
                place = self._calls.get(caller.block.note, place)
            else:
                place = self._citations.place(caller, max(anchor - 1, caller.start))
        self._calls[note] = place
        self._notes[note] = len(self._notes), note.number or printed, anchor

    def _emphasis(self, start: int, end: int, role: Role) -> tuple[tuple[int, int], ...]:
        timeline, spans = self._timelines["emphasis"], list[tuple[int, int]]()
        if timeline.is_unset(start, end):
            return ()
        for left, right, _ in filter(lambda span: span[2], timeline.spans(start, end)):
            right = left + len(self._layout.text[left:right].rstrip(BLANK))
            if spans and not self._layout.text[spans[-1][1] : left].strip():
                left = spans.pop()[0]
            spans += [(left, right)] if left < right else []
        # That is how they are set, and stresses nothing.
        if role in ("heading", "speaker") and spans == [(start, end)]:
            return ()
        return tuple((left - self._origin, right - self._origin) for left, right in spans)
