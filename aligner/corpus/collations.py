"""The versions of each work that must be aligned beyond the listed pairs, for its synopsis."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Self

from aligner.core.document import Pair, Version


@dataclass(frozen=True)
class Collation:
    work: str
    versions: tuple[Version, ...]
    # For each version, the pair whose way of reading it the synopsis shows.
    readers: tuple[Pair, ...]
    # The fingerprints of those that have gold, which may decide how they read.
    basis: tuple[str, ...] = ()

    def read_as(self, pairs: Mapping[Pair, Pair]) -> Self:
        return replace(self, readers=tuple(pairs[reader] for reader in self.readers))


def list_collations(pairs: Iterable[Pair], readable: Collection[Version]) -> Iterator[Collation]:
    """A version that is paired with every other, as a base is, needs no more."""
    works: defaultdict[str, list[Pair]] = defaultdict(list)
    for pair in pairs:
        works[pair.work].append(pair)
    for work, own in works.items():
        partners: defaultdict[str, set[str]] = defaultdict(set)
        first: dict[str, tuple[Version, Pair]] = {}
        for pair in own:
            for version in (pair.source, pair.target):
                partners[version.name].update((pair.source.name, pair.target.name))
                if version.name not in first or pair.id < first[version.name][1].id:
                    first[version.name] = version, pair
        chosen = [
            (version, pair)
            for name, (version, pair) in first.items()
            if len(partners[name]) < len(first) and version in readable
        ]
        if len(chosen) > 1:
            versions, readers = zip(*chosen, strict=True)
            yield Collation(work, versions, readers)
