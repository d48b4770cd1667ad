"""Editions print the number of every fifth or tenth line. The others are counted."""

import re
from collections.abc import Sequence
from itertools import accumulate, groupby

from aligner.text.blocks import Block, LineNumber, Mark

_COUNTABLE = re.compile(r"(.*\D|)(\d{1,7})")


def count_on(printed: Sequence[str | None], shared: Sequence[bool] = ()) -> list[str | None]:
    """The number of each line. A `shared` one is the rest of the line before it."""
    places = list(accumulate(not rest for rest in shared or [False] * len(printed)))
    known = [n for n, number in enumerate(printed) if number]
    numbers = list(printed)
    for before, after in zip([None, *known], [*known, None], strict=True):
        for n in range(
            0 if before is None else before + 1, len(printed) if after is None else after
        ):
            onward, back = (
                None if k is None else _shift(printed[k] or "", places[n] - places[k])
                for k in (before, after)
            )
            # Where the two disagree, the count has started again, as it does on a new page.
            restarts = back and onward and (len(back), back) < (len(onward), onward)
            numbers[n] = back if restarts or not onward else onward
    return numbers


def _shift(number: str, lines: int) -> str | None:
    match = _COUNTABLE.fullmatch(number)
    return f"{match[1]}{int(match[2]) + lines}" if match and int(match[2]) + lines > 0 else None


def number_verses(blocks: list[Block]) -> list[Block]:
    """Counts from the "printed" marks, in each run of blocks that are as short as verses."""
    numbered: list[Block] = []
    for is_verse, group in groupby(blocks, _may_be_verse):
        run = list(group)
        printed = [_printed(block) for block in run]
        if not (is_verse and any(printed)):
            numbered += run
            continue
        for block, number in zip(run, count_on(printed), strict=True):
            (line,) = block.passages
            start = Mark(0, "line", number and LineNumber(number))
            marks = (start, *line.marks, Mark(len(line.text), "line", None))
            numbered.append(block._replace(passages=(line._replace(marks=marks),)))
    return numbered


def _may_be_verse(block: Block) -> bool:
    return not block.heading and len(block.passages) == 1 and len(block.passages[0].text) < 120


def _printed(block: Block) -> str | None:
    return next((mark.value for mark in block.passages[0].marks if mark.kind == "printed"), None)
