"""A sentence as HTML, with its marks, italics and note calls. All of its text is escaped here.

The elements add no text of their own, since scripts count and quote the sentence's characters.
"""

from bisect import bisect_right
from collections.abc import Mapping, Sequence
from html import escape
from itertools import pairwise

from aligner.core.document import Sentence
from aligner.report.diff import Mark


def inline(
    text: str, sentence: Sentence, marks: Sequence[Mark], calls: Mapping[int, str] | None = None
) -> str:
    """`marks` are sorted, and `calls` has the HTML that stands at an offset."""
    start, end, italics = sentence.start, sentence.end, sentence.emphasis
    if not italics and not calls:
        return _marked(text, start, end, marks)
    calls = calls or {}
    edges = {edge for span in italics for edge in span if start < edge < end}
    parts = [calls.get(start, "")]
    for left, right in pairwise(sorted({start, end, *edges, *calls})):
        piece = _marked(text, left, right, marks)
        emphatic = any(first <= left < last for first, last in italics)
        parts += f"<em>{piece}</em>" if emphatic else piece, calls.get(right, "")
    return "".join(parts)


def _marked(text: str, position: int, limit: int, marks: Sequence[Mark]) -> str:
    """Neighbours that are marked alike are joined."""
    parts: list[str] = []
    last = None
    for at in range(bisect_right(marks, position, key=lambda mark: mark.end), len(marks)):
        start, end, tag, grade = marks[at]
        if start >= limit:
            break
        start, end = max(start, position), min(end, limit)
        between = _escape(text[position:start])
        if last == (tag, grade) and not between.strip():
            parts[-1] = between
        else:
            parts.append(f'{between}<{tag} class="{grade}">' if grade else f"{between}<{tag}>")
        parts += _escape(text[start:end]), f"</{tag}>"
        position, last = end, (tag, grade)
    return "".join(parts) + _escape(text[position:limit])


def _escape(text: str) -> str:
    # A browser would drop the carriage return of a Windows line end.
    return escape(text, quote=False).replace("\r", "&#13;")
