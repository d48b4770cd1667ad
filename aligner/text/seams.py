"""Joins the blocks between which layout has cut a sentence."""

import re
from collections.abc import Sequence
from enum import IntEnum

from aligner.text.blocks import LINE_BREAK, NO_BREAK, Block, IsCompound, is_divided, tidy
from aligner.text.scripts import TERMINALS
from aligner.text.splitting.word_lists import CONNECTIVES

STOP = re.compile(f"[.!?…．\u037e{TERMINALS}]|፡፡")
_CLOSED = re.compile(f"(?:{STOP.pattern}|[:：])(?:[\\W_¹²³⁰-⁹]|\\[\\d+\\]|(?<=[।॥] )\\d+)*$")
_GOES_ON = re.compile(r"[,;]|[(\[]?(?!\w{1,3}\)|\w\.)([^\W\d])")
COMMAS = (",", "，", "、", "،")
# More blocks than this without any stop are a list, verse, or a text that has no punctuation.
_LONGEST_RUN = 6
# No heading or date line is as long.
_PROSE_LENGTH = 120


class Seam(IntEnum):
    """What parts two blocks. Where several do, the highest counts."""

    PARAGRAPH = 0
    # A page or a numbered section, which ends wherever it may.
    PAGE = 1
    # The file says that the word goes on.
    NONE = 2
    # The edge of a heading, verse line, item or cell.
    WALL = 3


def is_closed(text: str) -> bool:
    return not text[-1:].isalpha() and bool(_CLOSED.search(text[-12:]))


def dangles(text: str) -> bool:
    """Whether it ends as no heading or sentence can."""
    return is_divided(text) or text[-10:].rpartition(" ")[2] in CONNECTIVES


def starts_small(text: str) -> bool:
    """As the rest of a sentence does. The label of an item, such as `b)`, does not count."""
    match = _GOES_ON.match(text)
    # Georgian has small letters alone.
    return bool(match and (not match[1] or match[1].title() != match[1]))


def mend(
    blocks: Sequence[tuple[Seam, Block]], is_compound: IsCompound = lambda word: False
) -> list[Block]:
    """Each block comes with the seam before it."""
    runs: list[list[tuple[Seam, Block]]] = []
    unstopped = _LONGEST_RUN
    for seam, block in reversed(blocks):
        last = block.passages[-1].text
        if runs and _runs_on(block, *runs[-1][-1], stop_ahead=unstopped < _LONGEST_RUN):
            runs[-1].append((seam, block))
            unstopped += 1
        else:
            runs.append([(seam, block)])
            unstopped = _LONGEST_RUN
        if STOP.search(last):
            unstopped = 0
    return [_join(run[::-1], is_compound) for run in reversed(runs)]


def _runs_on(block: Block, seam: Seam, following: Block, *, stop_ahead: bool) -> bool:
    last, first = block.passages[-1], following.passages[0]
    if seam == Seam.WALL or block.heading or following.heading or last.given or first.given:
        return False
    text = last.text
    if seam == Seam.NONE or (is_divided(text) and (seam == Seam.PAGE or starts_small(first.text))):
        return True
    if not stop_ahead or is_closed(text):
        return False
    if seam == Seam.PAGE:
        word = text[-40:].rpartition(" ")[2]
        is_prose = len(text) > _PROSE_LENGTH or not (word[0].isupper() or word[0].isdigit())
        if text.endswith(COMMAS) or is_prose:
            return True
    return dangles(text) or (starts_small(first.text) and not text.endswith(";"))


def _join(run: list[tuple[Seam, Block]], is_compound: IsCompound) -> Block:
    block = run[0][1]
    if len(run) == 1:
        return block
    passages, pieces = list(block.passages), [block.passages[-1].text]
    for seam, following in run[1:]:
        first, *rest = following.passages
        pieces += NO_BREAK if seam == Seam.NONE else LINE_BREAK, first.text
        if rest or following is run[-1][1]:
            passages[-1] = passages[-1]._replace(text=tidy("".join(pieces), is_compound))
            passages += rest
            pieces = [passages[-1].text]
    return block._replace(passages=tuple(passages))
