"""Tells a page's footnotes from its text."""

import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

from aligner.text.blocks import Call, Note
from aligner.text.pdf.lines import RAISED, Line
from aligner.text.seams import is_closed

_LOWER = str.maketrans(RAISED, "0123456789")
_OPENING = re.compile(
    f'([{RAISED}]+|[*†‡]+)\\)?\\s*|(\\d{{1,3}})(?:[.)]?\\s+|(?=[^\\W\\d]{{2}}|[A-Z"“„«‘]))'
)
_CALL = re.compile(f"(?<=\\S) ?([{RAISED}]+|[*†‡]+)")
_MARK = re.compile(f"[{RAISED}*†‡]")


def opening_mark(line: Line) -> str | None:
    match = _OPENING.match(line.text)
    return match and (match[1] or match[2]).translate(_LOWER)


def calls_in(lines: list[Line]) -> set[str]:
    marked = (line for line in lines if _MARK.search(line.text))
    return {call.translate(_LOWER) for line in marked for call in _CALL.findall(line.text)}


def usual_size(pages: list[list[Line]]) -> float | None:
    """That of the lines that open notes."""
    sizes: Counter[float] = Counter()
    for lines in pages:
        if calls := calls_in(lines):
            sizes.update(round(line.size, 1) for line in lines if opening_mark(line) in calls)
    return max(sizes, key=sizes.__getitem__, default=None)


class Type(NamedTuple):
    """The sizes of the text and of its notes, and the distance between lines of text."""

    size: float
    leading: float
    note_size: float | None


def first_note(column: list[Line], calls: set[str], usual: Type, earlier: Line | None) -> int:
    """Where the notes start. `earlier` is the last line of the notes just before."""
    small = len(column)
    while small and _is_small(column[small - 1], usual):
        small -= 1
    if small == len(column) and not calls and earlier is None:
        return small
    broke_off = earlier is not None and not is_closed(earlier.text)
    margin = max(line.right for line in column)
    start, gap = len(column), None
    for n, line in enumerate(column):
        above, mark = column[max(n - 1, 0)], opening_mark(line)
        apart = line.baseline - above.baseline > 1.1 * min(usual.leading, 1.3 * above.size)
        if mark in calls and (n >= small or (apart and mark not in calls_in(column[n:]))):
            start = n
            break
        # Small type is a quotation, unless it is marked or cuts into a sentence.
        cuts_in = not is_closed(above.text) and margin - above.right < 4 * above.size
        goes_on = broke_off or (earlier is not None and usual.note_size is not None)
        if n >= small and ((apart and mark) or (n == small and (goes_on or (apart and cuts_in)))):
            return n
        gap = n if apart else gap
    # In type as large as the text's, only a gap shows where the rest of a note begins.
    as_large = usual.note_size is not None and usual.note_size > 0.95 * usual.size
    return gap if broke_off and as_large and gap is not None else start


def _is_small(line: Line, usual: Type) -> bool:
    like_notes = usual.note_size is None or line.size < 1.03 * usual.note_size
    return line.size < 0.95 * usual.size and like_notes


def without_calls(line: Line, notes: Mapping[str, Note]) -> tuple[Line, list[tuple[int, Call]]]:
    """And where in it each of these notes was called."""
    text, calls, end = "", [], 0
    for call in _CALL.finditer(line.text):
        if note := notes.get(call[1].translate(_LOWER)):
            text, end = text + line.text[end : call.start()], call.end()
            calls.append((len(text), Call(note)))
    return replace(line, text=text + line.text[end:]), calls


def without_mark(line: Line) -> Line:
    return (
        replace(line, text=line.text[match.end() :])
        if (match := _OPENING.match(line.text)) and match.end() < len(line.text)
        else line
    )
