"""Carry gold over to sentences that an editor has cut or joined since."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from contextlib import suppress

from aligner.core.alignment import Link
from aligner.core.document import Document
from aligner.core.errors import InputError
from aligner.core.groups import Groups
from aligner.evaluation.gold import as_beads, read_gold

_Sides = tuple[Document, Document]


def read_mended_gold(data: bytes, name: str, read: _Sides, mended: _Sides) -> list[Link]:
    """Gold counts the sentences as they were read, unless it fits only the mended ones."""
    if read == mended:
        return read_gold(data, name, *read)
    try:
        gold = read_gold(data, name, *read)
    except InputError:
        if exported := _whole(data, name, mended):
            return exported
        raise
    exported = None if _covers(gold, read) else _whole(data, name, mended)
    return exported or _carried(gold, read, mended)


def _whole(data: bytes, name: str, documents: _Sides) -> list[Link] | None:
    with suppress(InputError):
        if _covers(gold := read_gold(data, name, *documents), documents):
            return gold
    return None


def _covers(gold: Sequence[Link], documents: _Sides) -> bool:
    named = [{i for link in gold for i in link.source}, {j for link in gold for j in link.target}]
    return list(map(len, named)) == list(map(len, documents))


def _carried(gold: Sequence[Link], read: _Sides, mended: _Sides) -> list[Link]:
    """A cut sentence's parts stay in its bead, and the beads of joined ones become one."""
    sources, targets = map(_successors, read, mended)
    places = [
        [(0, new) for i in link.source for new in sources[i]]
        + [(1, new) for j in link.target for new in targets[j]]
        for link in gold
    ]
    groups: Groups[tuple[int, int]] = Groups()
    for own in places:
        groups.join(own)
    return as_beads(
        Link(tuple(i for side, i in group if not side), tuple(j for side, j in group if side))
        for group in (groups.of(own[0]) for own in places)
    )


def _successors(read: Document, mended: Document) -> list[range]:
    """For each sentence as it was read, the mended ones that hold its text."""
    starts = [sentence.start for sentence in mended.sentences]
    firsts = (bisect_right(starts, sentence.start) - 1 for sentence in read.sentences)
    return [
        range(first, max(first + 1, bisect_left(starts, sentence.end)))
        for first, sentence in zip(firsts, read.sentences, strict=True)
    ]
