"""Carries places in a file, such as the start of a page, over to the text that is read from it.

Reading changes white space and drops hyphens, and nothing else. So a place is known by the number
of other characters before it, and no step between the file and its paragraphs has to track it.
"""

import re
from collections import deque
from collections.abc import Sequence
from typing import Any, NamedTuple

from aligner.text.blocks import BLANK, Block, Mark, MarkKind, Passage

_HYPHENS = "-‐¬⸗"
_NO_INK = re.compile(f"[{_HYPHENS}{BLANK}]")
_NO_INK_IN_ASCII = (_HYPHENS + BLANK).encode("ascii", "ignore")
_ASCII = bytes(range(128))
_HYPHEN = re.compile(f"[{BLANK}]*[{_HYPHENS}]")
_BLANKS = re.compile(f"[{BLANK}]*")


class _Position(NamedTuple):
    ink: int = 0
    # Since the last other character.
    hyphens: int = 0

    def after(self, text: str) -> "_Position":
        inked = text.rstrip(BLANK + _HYPHENS)
        hyphens = len(_HYPHEN.findall(text.rstrip(BLANK), len(inked)))
        if not inked:
            return _Position(self.ink, self.hyphens + hyphens)
        return _Position(self.ink + _ink(inked), hyphens)


class _Pending(NamedTuple):
    position: _Position
    # It belongs to what follows it, and not to what precedes it.
    opens: bool
    kind: MarkKind
    value: Any


class Marks:
    """Is told the raw text in the order of reading, with the marks where they stand."""

    def __init__(self) -> None:
        self._pending: list[_Pending] = []
        self._position = _Position()
        self._uncounted: list[str] = []

    def passed(self, text: str) -> None:
        self._uncounted.append(text)

    def add(self, kind: MarkKind, value: Any, *, opens: bool = True) -> None:
        if self._uncounted:
            self._position = self._position.after("".join(self._uncounted))
            self._uncounted.clear()
        self._pending.append(_Pending(self._position, opens, kind, value))

    def place(self, blocks: Sequence[Block]) -> list[Block]:
        """The blocks that were made of that text, with the marks in their passages."""
        pending = deque(sorted(self._pending, key=lambda mark: mark[:2]))
        position, placed = _Position(), []
        for block in blocks:
            passages = []
            for passage in block.passages if pending else ():
                end = position.after(passage.text)
                passages.append(_take(passage, pending, position, end))
                position = end
            placed.append(Block(tuple(passages), *block[1:]) if passages else block)
        if pending and placed:
            *passages, last = placed[-1].passages
            rest = (Mark(len(last.text), mark.kind, mark.value) for mark in pending)
            last = last._replace(marks=(*last.marks, *rest))
            placed[-1] = placed[-1]._replace(passages=(*passages, last))
        return placed


def _take(passage: Passage, pending: deque[_Pending], start: _Position, end: _Position) -> Passage:
    text, marks, offset = passage.text, [], 0
    ink, hyphens = start
    while pending and pending[0][:2] < (end, True):
        position, opens, kind, value = pending.popleft()
        while (missing := position.ink - ink) > 0:
            ink, offset, hyphens = ink + _ink(text[offset : offset + missing]), offset + missing, 0
        while hyphens < position.hyphens and (hyphen := _HYPHEN.match(text, offset)):
            offset, hyphens = hyphen.end(), hyphens + 1
        blanks = _BLANKS.match(text, offset) if opens else None
        marks.append(Mark(blanks.end() if blanks else offset, kind, value))
    return passage._replace(marks=tuple(marks)) if marks else passage


def _ink(text: str) -> int:
    """Bytes are sifted several times as fast as a pattern is searched for."""
    data = text.encode(errors="surrogatepass")
    count = len(text) - len(data) + len(data.translate(None, _NO_INK_IN_ASCII))
    if text.isascii():
        return count
    return count - len(_NO_INK.findall(data.translate(None, _ASCII).decode(errors="surrogatepass")))
