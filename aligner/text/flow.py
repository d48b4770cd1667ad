"""Collects the text of marked-up documents into blocks, as a walk over their elements meets it."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

from aligner.text.blocks import Block, Passage, tidy

_CLOSING = re.compile(r"^[^\w\s]*")
_OPENING = "«»„“‚‘‹›\"'(["


class Flow:
    def __init__(self, *, note: bool = False, xml_id: str | None = None) -> None:
        self._note = note
        self._blocks: list[Block] = []
        self._passages: list[Passage] = []
        self._pieces: list[str] = []
        self._heading = False
        self._xml_id = xml_id
        self._in_sentence = False

    def write(self, text: str | None) -> None:
        if text:
            self._pieces.append(text)

    @contextmanager
    def block(self, *, heading: bool = False, xml_id: str | None = None) -> Iterator[None]:
        outer = self._heading, self._xml_id
        self.end_block()
        self._heading, self._xml_id = heading or self._heading, xml_id or self._xml_id
        yield
        self.end_block()
        self._heading, self._xml_id = outer

    @contextmanager
    def sentence(self, xml_id: str | None) -> Iterator[None]:
        if self._in_sentence:
            yield
            return
        self._end_loose_text(before_sentence=True)
        self._in_sentence = True
        yield
        self._in_sentence = False
        self._add(Passage(self._take(), xml_id or self._xml_id, given=True))

    def end_passage(self) -> None:
        """No sentence runs past this point, unless the file says so."""
        if self._in_sentence:
            self.write(" ")
        else:
            self._end_loose_text(before_sentence=False)

    def end_block(self) -> None:
        self.end_passage()
        if self._passages and not self._in_sentence:
            self._blocks.append(Block(tuple(self._passages), self._heading, self._note))
            self._passages = []

    def finish(self) -> list[Block]:
        self.end_block()
        return self._blocks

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
        self._add(Passage(text.removesuffix(opening), self._xml_id))
        self.write(opening)

    def _take(self) -> str:
        text, self._pieces = "".join(self._pieces), []
        return text

    def _add(self, passage: Passage) -> None:
        if text := tidy(passage.text):
            self._passages.append(passage._replace(text=text))
