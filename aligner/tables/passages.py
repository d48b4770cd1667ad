"""Join the sentences of a work into passages, from alignments that may disagree."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import NamedTuple

from aligner.core.alignment import Link
from aligner.core.document import Document
from aligner.core.groups import Groups
from aligner.tables.collation import Place


class Linked(NamedTuple):
    """Two versions by name: a pair that the corpus lists, or a bridge of the collation."""

    source: str
    target: str
    links: Sequence[Link]
    listed: bool

    def sides(self, link: Link) -> tuple[list[Place], list[Place]]:
        return [(self.source, i) for i in link.source], [(self.target, i) for i in link.target]


def join_passages(pairs: Sequence[Linked], versions: Mapping[str, Document]) -> Groups[Place]:
    def closeness(pair: Linked) -> float:
        mass = sum(k.score * (len(k.source) + len(k.target)) for k in pair.links if k.matched)
        return mass / (len(versions[pair.source]) + len(versions[pair.target]))

    pairs = sorted(pairs, key=closeness, reverse=True)
    by_editor, passages = _Passages(), _Passages()
    corrected = [place for pair in pairs for place in by_editor.correct(pair)]
    if corrected:
        # A passage with a correction in it is made by the listed pairs, the corrected ones first.
        listed = (pair for pair in pairs if pair.listed)
        by_editor.connect(sorted(listed, key=lambda p: not any(k.corrected for k in p.links)), ())
    passages.absent = by_editor.absent
    for place in corrected:
        passages.groups.join(by_editor.groups.of(place))
    passages.connect(pairs, {other for place in corrected for other in by_editor.groups.of(place)})
    return passages.groups


class _Passages:
    def __init__(self) -> None:
        self.groups: Groups[Place] = Groups()
        # The versions in which an editor found no counterpart of a sentence.
        self.absent: defaultdict[Place, set[str]] = defaultdict(set)

    def correct(self, pair: Linked) -> Iterator[Place]:
        """Take the pair's corrections, and give their sentences."""
        for left, right in (pair.sides(link) for link in pair.links if link.corrected):
            self.groups.join(left + right)
            for place in () if left and right else left + right:
                self.absent[place].add(pair.target if left else pair.source)
            yield from left + right

    def connect(self, pairs: Sequence[Linked], settled: Collection[Place]) -> None:
        """The first pairs that connect the versions decide, except in `settled` passages.

        If all the others counted too, each disagreement between them would fuse two passages.
        """
        reached: Groups[str] = Groups()
        further = []
        for pair in pairs:
            decides = reached.of(pair.source) is not reached.of(pair.target)
            reached.join([pair.source, pair.target])
            for left, right in (pair.sides(link) for link in pair.links if link.matched):
                if decides and not any(place in settled for place in left + right):
                    self.groups.join(left + right)
                else:
                    further.append((pair, left, right))
        # The others only fill gaps, as when a passage is cut from one version and back in the next.
        for _, left, right in further:
            if self._versions(left).isdisjoint(self._versions(right)):
                self._join_unless_absent(left + right)
        # Or they show a sentence, which seemed cut, to be merged into its neighbour.
        for pair, left, right in further:
            for own, other in ((left, right), (right, left)) if pair.listed else ():
                home = self.groups.of(other[0])
                if any(self.groups.of(place) is home for place in own):
                    for place in own:
                        if other[0][0] not in self._versions([place]):
                            self._join_unless_absent([place, other[0]])

    def _members(self, places: Sequence[Place]) -> list[Place]:
        return [member for place in places for member in self.groups.of(place)]

    def _versions(self, places: Sequence[Place]) -> set[str]:
        return {name for name, _ in self._members(places)}

    def _join_unless_absent(self, places: Sequence[Place]) -> None:
        absent = {name for place in self._members(places) for name in self.absent.get(place, ())}
        if absent.isdisjoint(self._versions(places)):
            self.groups.join(places)
