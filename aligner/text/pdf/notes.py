"""Tells a page's footnotes from its text."""

import re
from dataclasses import replace

from aligner.text.pdf.lines import RAISED, Line
from aligner.text.seams import is_closed

_LOWER = str.maketrans(RAISED, "0123456789")
_OPENING = re.compile(f"([{RAISED}]+|[*†‡]+)\\)?\\s*|(\\d{{1,3}})(?:[.)]?\\s+|(?=[^\\W\\d]{{2}}))")
_CALL = re.compile(f"(?<=\\S) ?([{RAISED}]+|[*†‡]+)")


def opening_mark(line: Line) -> str | None:
    match = _OPENING.match(line.text)
    return match and (match[1] or match[2]).translate(_LOWER)


def calls_in(lines: list[Line]) -> set[str]:
    return {call.translate(_LOWER) for line in lines for call in _CALL.findall(line.text)}


def is_called(line: Line, page: list[Line]) -> bool:
    """Whether it opens a note to which the page's text refers."""
    mark = opening_mark(line)
    return mark is not None and not line.text.isdecimal() and mark in calls_in(page)


def first_note(
    column: list[Line], calls: set[str], size: float, leading: float, *, continued: bool
) -> int:
    """Where the notes start. `continued` says that the last note before broke off."""
    small = len(column)
    while small and column[small - 1].size < 0.95 * size:
        small -= 1
    for n, line in enumerate(column):
        apart = n == 0 or line.baseline - column[n - 1].baseline > 1.1 * leading
        mark = opening_mark(line)
        if n >= small:
            # Small type is a quotation, unless it is marked or cuts into a sentence.
            cuts_in = (
                n > 0
                and apart
                and column[n - 1].text[-1].isalpha()
                and len(column[n - 1].text) > 30
                and column[n - 1].size < 1.05 * size
            )
            goes_on = continued and (apart or not is_closed(column[n - 1].text))
            if (mark and (mark in calls or (apart and n > 0))) or (
                n == small and (cuts_in or goes_on)
            ):
                return n
        elif n and apart and mark in calls and mark not in calls_in(column[n:]):
            return n
    return len(column)


def without_calls(line: Line, marks: set[str]) -> Line:
    def drop(call: re.Match[str]) -> str:
        return "" if call[1].translate(_LOWER) in marks else call[0]

    return replace(line, text=_CALL.sub(drop, line.text))


def without_mark(line: Line) -> Line:
    return (
        replace(line, text=line.text[match.end() :])
        if (match := _OPENING.match(line.text)) and match.end() < len(line.text)
        else line
    )
