"""What plain text does in place of markup: `_italics_`, and footnotes in square brackets."""

import re
from collections.abc import Iterator, Sequence

from aligner.text.blocks import Block, Call, Mark, Note

_NUMBER = r"(\d{1,4}|[A-Z]|\*{1,3}|[†‡])"
_NAMED = "(?:Footnote|Fu(?:ß|ss)note|Note|Nota|Voetnoot)"
NOTE_OPENING = re.compile(rf"\[(?:{_NUMBER}\]:? |{_NAMED}(?: {_NUMBER})?: )")
_CALL = re.compile(rf"\[{_NUMBER}\]")
_ITALICS = re.compile(r"_(?<![\w_]_)(?=[^\s_])([^_]{1,2000})(?<=\S)_(?![\w_])")
# A note in brackets that is still open after so many paragraphs was never closed.
_LONGEST_NOTE = 12


def read_conventions(blocks: Sequence[Block]) -> list[Block]:
    """For blocks of one passage. The signs stay in the text, since it is the edition's."""
    texts = [block.passages[0].text for block in blocks]
    marks = [list(_italics(text)) if "_" in text else [] for text in texts]
    notes: dict[int, Note] = {}
    # The latest call of each number that has no note yet: its block and its offset.
    calls: dict[str, tuple[int, int]] = {}
    latest = None
    for place, text in enumerate(texts):
        opening = None if place in notes else NOTE_OPENING.match(text)
        number = opening and (opening[1] or opening[2])
        if opening and latest is not None and (number in calls or not opening[1]):
            note = Note(number, "footnote")
            caller, offset = calls.pop(number or "", (latest, len(texts[latest])))
            marks[caller].append(Mark(offset, "call", Call(note)))
            length = 1 if opening[1] else _length(texts[place : place + _LONGEST_NOTE])
            notes |= dict.fromkeys(range(place, place + length), note)
        elif place not in notes:
            latest = place
            calls |= {call[1]: (place, call.end()) for call in _CALL.finditer(text, 1)}
    return [
        Block(
            (block.passages[0]._replace(marks=tuple(sorted(own, key=lambda mark: mark.offset))),),
            block.heading and place not in notes,
            notes.get(place),
        )
        if own or place in notes
        else block
        for place, (block, own) in enumerate(zip(blocks, marks, strict=True))
    ]


def _italics(text: str) -> Iterator[Mark]:
    for match in _ITALICS.finditer(text):
        yield Mark(match.start(1), "emphasis", True)
        yield Mark(match.end(1), "emphasis", False)


def _length(texts: Sequence[str]) -> int:
    """In paragraphs, up to the bracket that closes the first one's."""
    depth = 0
    for count, text in enumerate(texts, 1):
        depth += text.count("[") - text.count("]")
        if depth <= 0:
            return count
    return 1
