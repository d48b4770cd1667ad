"""A training pair, in a form that can be edited without losing its labels."""

from collections.abc import Sequence
from itertools import count
from typing import NamedTuple

from aligner.core.alignment import Link

# A sentence and the number of its bead; UNKNOWN where the gold says nothing of it.
Line = tuple[str, int]
UNKNOWN = -1


class Example(NamedTuple):
    source: list[Line]
    target: list[Line]

    @classmethod
    def of(cls, source: Sequence[str], target: Sequence[str], gold: Sequence[Link]) -> "Example":
        def lines(texts: Sequence[str], spans: list[tuple[int, ...]]) -> list[Line]:
            beads = {index: number for number, span in enumerate(spans) for index in span}
            return [(text, beads.get(index, UNKNOWN)) for index, text in enumerate(texts)]

        return cls(
            lines(source, [link.source for link in gold]),
            lines(target, [link.target for link in gold]),
        )

    @classmethod
    def unrelated(cls, source: Sequence[Line], target: Sequence[Line]) -> "Example":
        numbers = count()
        return cls(*([(text, next(numbers)) for text, _ in lines] for lines in (source, target)))

    def beads(self) -> list[int]:
        """The matched beads, in source order."""
        theirs = {bead for _, bead in self.target} - {UNKNOWN}
        return list(dict.fromkeys(bead for _, bead in self.source if bead in theirs))

    def links(self) -> list[Link]:
        members: dict[int, tuple[list[int], list[int]]] = {}
        for side, lines in enumerate(self):
            for index, (_, bead) in enumerate(lines):
                members.setdefault(bead, ([], []))[side].append(index)
        members.pop(UNKNOWN, None)
        links = []
        for source, target in members.values():
            link = Link(tuple(source), tuple(target))
            links += [link] if link.matched else link.undone()
        return links

    def passage(self, first: int, size: int) -> "Example":
        """Some matched beads in a row, with the unmatched sentences among them."""
        matched = self.beads()
        if first == 0 and size >= len(matched):
            return Example(list(self.source), list(self.target))
        kept = set(matched[first : first + size])
        others = set(matched) - kept
        sides = []
        for lines in self:
            places = [index for index, (_, bead) in enumerate(lines) if bead in kept]
            sides.append(
                [line for line in lines[places[0] : places[-1] + 1] if line[1] not in others]
            )
        return Example(*sides)
