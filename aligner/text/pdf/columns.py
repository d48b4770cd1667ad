"""Puts the lines of a page in the order of reading."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import accumulate, groupby
from statistics import median

from aligner.text.pdf.lines import RAISE, Line

# In sizes of the type. What is narrower is part of a table, or a speaker's name.
_NARROWEST_COLUMN = 9


def find_columns(lines: list[Line], depth: int = 0) -> Iterator[list[Line]]:
    """Each column, and each stretch that runs across them, as its rows."""
    lines = sorted(lines, key=lambda line: line.baseline)
    gutter = _gutter(lines) if depth < 6 else None
    if gutter is None:
        yield from [rows_of(lines)] if lines else []
        return
    for crossing, run in groupby(lines, lambda line: line.left < gutter < line.right):
        if crossing:
            yield rows_of(list(run))
            continue
        for band in _bands(list(run)):
            left = [line for line in band if line.left < gutter]
            yield from find_columns(left, depth + 1)
            yield from find_columns([line for line in band if line.left >= gutter], depth + 1)


def _gutter(lines: list[Line]) -> float | None:
    """Just left of an edge at which wide lines start beside other wide lines."""
    wide = [line for line in lines if line.right - line.left > _NARROWEST_COLUMN * line.size]
    for edge, _ in Counter(round(line.left) for line in wide).most_common(6):
        left = [line for line in wide if line.right < edge - 2]
        right = [line for line in wide if line.left > edge - 2]
        if len(left) < 2 or not right:
            continue
        top = max(left[0].baseline, right[0].baseline) - right[0].size
        bottom = min(left[-1].baseline, right[-1].baseline) + right[0].size
        if top < bottom:
            return (max(line.right for line in left) + edge - 2) / 2
    return None


def _bands(lines: list[Line]) -> Iterator[list[Line]]:
    """Columns start anew after a gap, if all above it was drawn before all below it."""
    latest = list(accumulate((line.order for line in lines), max))
    earliest = list(accumulate((line.order for line in reversed(lines)), min))[::-1]
    start = 0
    for n in range(1, len(lines)):
        gap = lines[n].baseline - lines[n - 1].baseline
        if gap > 2.5 * lines[n - 1].size and latest[n - 1] < earliest[n]:
            yield lines[start:n]
            start = n
    yield lines[start:]


def rows_of(lines: list[Line]) -> list[Line]:
    """Lines that stand side by side become one."""
    rows: list[list[Line]] = []
    for line in sorted(_with_initials(lines), key=lambda line: line.baseline):
        if rows and line.baseline - rows[-1][0].baseline < 0.5 * max(line.size, rows[-1][0].size):
            rows[-1].append(line)
        else:
            rows.append([line])
    return [row[0] if len(row) == 1 else _merge(row) for row in rows]


def _merge(row: list[Line]) -> Line:
    row.sort(key=lambda line: line.left)
    main = max(row, key=lambda line: len(line.text))
    raised = main.baseline - 0.2 * main.size
    texts = (
        line.text.translate(RAISE)
        if line.text.isdigit() and line.baseline < raised
        else f" {line.text}"
        for line in row
    )
    return replace(
        main,
        text="".join(texts).lstrip(),
        left=row[0].left,
        right=max(line.right for line in row),
        first_word_width=row[0].first_word_width,
        italics=tuple(phrase for line in row for phrase in line.italics),
    )


def _with_initials(lines: list[Line]) -> list[Line]:
    """A drop capital joins the highest line beside it."""
    size = median(line.size for line in lines)
    initials = [line for line in lines if len(line.text) < 3 and line.size > 1.8 * size][:20]
    for initial in initials:
        beside = [
            line
            for line in lines
            if -size < initial.baseline - line.baseline < 0.65 * initial.size
            and line.size < initial.size
            and abs(line.left - initial.right) < 2 * size
        ]
        if beside and initial.text[-1].isalpha():
            first = min(beside, key=lambda line: line.baseline)
            whole = replace(first, text=initial.text + first.text, left=initial.left)
            lines = [whole if line is first else line for line in lines if line is not initial]
    return lines
