"""Collects the text of marked-up documents into blocks, as a walk over their elements meets it."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import takewhile
from typing import Any

from aligner.settings.sections import Reading
from aligner.text.blocks import (
    BLANK,
    FORCED_BREAK,
    NO_BREAK,
    PAGE_BREAK,
    Block,
    Call,
    MarkKind,
    Note,
    Passage,
    tidy,
)
from aligner.text.marks import Marks
from aligner.text.seams import Seam, mend
from aligner.text.verse import lines_of

_CLOSING = re.compile(r"^[^\w\s]*")
_OPENING = "«»„“‚‘‹›\"'(["


class Flow:
    def __init__(self, reading: Reading, *, note: Note | None = None) -> None:
        self.heading = False
        self.level: int | None = None
        self._guessed = False
        # The markup says that this is verse.
        self.verse = False
        self.note = note
        # Beads then count the file's own paragraphs, so none is joined or divided.
        self._as_given = reading.split == "lines"
        self._running_verse = self._as_given or bool(note) or reading.verse == "running"
        self._blocks: list[tuple[Seam, Block]] = []
        self._passages: list[Passage] = []
        self._pieces: list[str] = []
        self._marks = Marks()
        self._marked: dict[MarkKind, Any] = {}
        self._in_sentence = False
        self._initial = ""
        self._initial_is_picture = False
        # What lies before the block that is being collected, and what has followed its text.
        self._seam, self._next_seam = Seam.WALL, Seam.WALL

    def write(self, text: str | None) -> None:
        if text and self._initial and text.strip(BLANK):
            initial, self._initial = self._initial, ""
            repeated = self._initial_is_picture and text.lstrip().startswith(initial)
            text = text if repeated else initial + (text if text[0] == " " else text.lstrip())
        if text:
            self._pieces.append(text)
            self._marks.passed(text)

    def mark(self, kind: MarkKind, value: Any) -> Any:
        """It holds for the text that follows. Returns the value that held until now."""
        outer = self._marked.get(kind)
        if value != outer:
            self._marks.add(kind, value)
            self._marked[kind] = value
        return outer

    @contextmanager
    def marked(self, kind: MarkKind, value: Any) -> Iterator[None]:
        """None changes nothing."""
        outer = self.mark(kind, self._marked.get(kind) if value is None else value)
        yield
        self.mark(kind, outer)

    def call(self, call: Call, *, ahead: bool = False) -> None:
        """A note on the text before this place, or on that ahead of it."""
        self._marks.add("call", call, opens=ahead)

    def number_line(self, number: str | None) -> None:
        """A number that is printed before the line of verse that is being read, or after it."""
        line = takewhile(lambda piece: piece != FORCED_BREAK, reversed(self._pieces))
        self._marks.add("printed", number, opens=not any(piece.strip(BLANK) for piece in line))

    @property
    def has_text(self) -> bool:
        return bool(self._blocks or self._passages or "".join(self._pieces).strip(BLANK))

    def copy(self, block: Block) -> None:
        """One that another reader has made."""
        with self.block(heading=block.heading, level=block.level, guessed=not block.marked):
            for passage in block.passages:
                written = 0
                for offset, kind, value in passage.marks:
                    self.write(passage.text[written:offset])
                    self._marks.add(kind, value, opens=kind != "call")
                    written = max(written, offset)
                self.write(f"{passage.text[written:]} ")

    def initial(self, letters: str, *, picture: bool = False) -> None:
        """A drop capital that stands apart from its word, which may repeat a picture's letter."""
        self._initial, self._initial_is_picture = self._initial + letters, picture

    @contextmanager
    def block(
        self,
        *,
        heading: bool = False,
        level: int | None = None,
        guessed: bool = False,
        xml_id: str | None = None,
        seam: Seam = Seam.WALL,
    ) -> Iterator[None]:
        """A `guessed` heading is known by its shape alone."""
        outer = self.heading, self.level, self._guessed
        self.end_block(seam)
        if heading:
            self.heading, self.level, self._guessed = True, level, guessed
        outer_id = self.mark("id", xml_id) if xml_id else None
        yield
        self.end_block(seam)
        self.heading, self.level, self._guessed = outer
        if xml_id:
            self.mark("id", outer_id)

    @contextmanager
    def sentence(self, xml_id: str | None) -> Iterator[None]:
        if self._in_sentence:
            yield
            return
        self._end_loose_text(before_sentence=True)
        self._in_sentence = True
        yield
        self._in_sentence = False
        self._add(Passage(self._take(), xml_id, given=True))

    def end_block(self, seam: Seam = Seam.WALL) -> None:
        if self._in_sentence:
            self.write(" ")
            return
        raw = self._take()
        body = raw.rstrip(BLANK)
        self._note_breaks(raw[: len(raw) - len(raw.lstrip(BLANK))])
        whole = self.heading or self._running_verse or self._passages
        lines = [raw] if whole else lines_of(raw, marked=self.verse)
        for line in lines:
            self._pieces = [line]
            if len(lines) > 1:
                self._next_seam = seam = Seam.WALL
            self._end_loose_text(before_sentence=False)
            if self._passages:
                marked = self.heading and not self._guessed
                block = Block(tuple(self._passages), self.heading, self.note, self.level, marked)
                self._blocks.append((self._seam, block))
                self._passages = []
        if body:
            self._note_breaks(raw[len(body) :].replace("\u00ad", NO_BREAK))
        self.part(Seam.WALL if self.verse else seam)

    def part(self, seam: Seam) -> None:
        """Put this seam before the next block."""
        self._next_seam = max(self._next_seam, seam)

    def finish(self) -> list[Block]:
        initial, self._initial = self._initial, ""
        self.write(initial)
        self.end_block()
        blocks = [block for _, block in self._blocks] if self._as_given else mend(self._blocks)
        return self._marks.place(blocks)

    def _note_breaks(self, blank: str) -> None:
        for mark, seam in ((PAGE_BREAK, Seam.PAGE), (NO_BREAK, Seam.NONE)):
            if mark in blank:
                self.part(seam)

    def _end_loose_text(self, *, before_sentence: bool) -> None:
        """Quotation marks and other punctuation beside a given sentence become part of it."""
        text, opening = self._take(), ""
        has_words = bool(re.search(r"\w", text))
        if self._passages and self._passages[-1].given:
            closing = _CLOSING.findall(text)[0] if has_words or before_sentence else text
            last = self._passages.pop()
            self._passages.append(
                last._replace(text=last.text[:-1] + tidy(last.text[-1] + closing))
            )
            text = text[len(closing) :]
        if before_sentence:
            opening = text[len(text.rstrip(_OPENING)) :] if has_words else text
        self._add(Passage(text.removesuffix(opening)))
        self._pieces += [opening] if opening else []

    def _take(self) -> str:
        text, self._pieces = "".join(self._pieces), []
        return text

    def _add(self, passage: Passage) -> None:
        if text := tidy(passage.text):
            if not self._passages:
                self._seam = self._next_seam
            self._next_seam = Seam.PARAGRAPH
            self._passages.append(passage._replace(text=text))
