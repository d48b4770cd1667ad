"""Carry gold over to sentences that an editor has cut or joined since."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from contextlib import suppress
from math import log
from statistics import pvariance

from aligner.core.alignment import Link
from aligner.core.correction import Correction
from aligner.core.document import Document
from aligner.core.errors import InputError
from aligner.core.groups import Groups
from aligner.corrections.mending import locate_mends, mend
from aligner.evaluation.gold import as_beads, read_gold
from aligner.tables.schema import SIDES

_Sides = tuple[Document, Document]


def read_mended_gold(
    data: bytes, name: str, read: _Sides, corrections: Sequence[Correction]
) -> list[Link]:
    """Gold counts the sentences as they were read, unless it was exported from mended ones."""
    mended = mend(corrections, *read)
    if read == mended:
        return read_gold(data, name, *read)
    exported = [
        (gold, state) for state in _states(read, corrections) if (gold := _whole(data, name, state))
    ]
    if exported:
        # As many cuts as joins leave the number of sentences as it was, so several may fit.
        gold, state = min(exported, key=lambda found: _misfit(*found))
        return _carried(gold, state, mended)
    gold = read_gold(data, name, *read)
    if _lacks_only_joins(gold, read, mended):
        raise InputError(
            f"{name} seems to count the sentences as they were before the latest cuts or joins. "
            "Export it again, and repeat your changes to it."
        )
    return _carried(gold, read, mended)


def _states(read: _Sides, corrections: Sequence[Correction]) -> Iterator[_Sides]:
    """The texts as the cuts and joins left them in turn, where they were as long as at either end.

    Gold of any other state has too many or too few sentences, and so cannot be mistaken.
    """
    made = [
        (found.correction, side)
        for side, document in enumerate(read)
        for found in locate_mends(document, corrections, SIDES[side])
        if not (found.fault or found.rivals)
    ]
    made.sort(key=lambda one: one[0].time or "")
    gains = [(0, 0)]
    for correction, side in made:
        step = 1 if correction.kind == "cut" else -1
        gains.append((gains[-1][0] + step * (side == 0), gains[-1][1] + step * (side == 1)))
    for count, gain in enumerate(gains):
        if gain in (gains[0], gains[-1]):
            yield mend([correction for correction, _ in made[:count]], *read)


def _whole(data: bytes, name: str, documents: _Sides) -> list[Link] | None:
    with suppress(InputError):
        if _covers(gold := read_gold(data, name, *documents), documents):
            return gold
    return None


def _named(gold: Sequence[Link]) -> list[set[int]]:
    return [{i for link in gold for i in link.source}, {j for link in gold for j in link.target}]


def _covers(gold: Sequence[Link], documents: _Sides) -> bool:
    return list(map(len, _named(gold))) == list(map(len, documents))


def _misfit(gold: Sequence[Link], documents: _Sides) -> float:
    """How much the ratio of the sides' lengths varies. Shifted numbers make it vary more."""
    source, target = documents
    ratios = [
        log((1 + len(source.passage(link.source))) / (1 + len(target.passage(link.target))))
        for link in gold
        if link.matched
    ]
    return pvariance(ratios) if ratios else 0


def _lacks_only_joins(gold: Sequence[Link], read: _Sides, mended: _Sides) -> bool:
    """Whether it names every sentence but the last few, which some of the joins would explain."""
    for named, before, after in zip(_named(gold), read, mended, strict=True):
        joins = {one.start for one in before.sentences} - {one.start for one in after.sentences}
        if named != set(range(len(named))) or len(before) - len(named) > len(joins):
            return False
    return True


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
