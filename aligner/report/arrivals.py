"""The order of a work's rows, in which each column reads as its version does."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from aligner.decoders.order import heaviest_chain
from aligner.report.column import Column
from aligner.report.notes import Passage


class Stop(NamedTuple):
    """A place where some versions have a passage. One that moved has several."""

    passage: int
    # The sentences of those versions, and none in the other columns.
    own: Passage


def stops_of(columns: Sequence[Column], passages: Sequence[Passage]) -> Iterator[tuple[Stop, bool]]:
    """Each with whether it is an arrival. A passage has one stop that is not."""
    # By the passage that they follow: those that moved there, and the columns in which they did.
    arriving: dict[int, dict[int, set[int]]] = defaultdict(lambda: defaultdict(set))
    staying = [{place for place, indices in enumerate(passage) if indices} for passage in passages]
    for place, column in enumerate(columns):
        for number, after in _moved(column, [passage[place] for passage in passages]):
            arriving[after][number].add(place)
            staying[number].remove(place)
    shown = {number for number, places in enumerate(staying) if places}
    for at in range(-1, len(passages)):
        here = [(at, staying[at], False)] if at >= 0 and staying[at] else []
        for number, places in arriving[at].items():
            here.append((number, places, number in shown))
            shown.add(number)
        for number, places, arrival in here:
            own = [indices if n in places else () for n, indices in enumerate(passages[number])]
            yield Stop(number, own), arrival


def _moved(column: Column, cells: Sequence[Sequence[int]]) -> Iterator[tuple[int, int]]:
    """The passages that this version has elsewhere, each with the one in order that it follows."""
    # A note goes where it is called.
    present = [n for n, indices in enumerate(cells) if indices and indices[0] not in column.calls]
    chain = heaviest_chain([cells[n][0] for n in present], [len(cells[n]) for n in present])
    in_order, after = {present[at] for at in chain}, -1
    for number in sorted(present, key=lambda number: cells[number][0]):
        if number in in_order:
            after = number
        else:
            yield number, after
