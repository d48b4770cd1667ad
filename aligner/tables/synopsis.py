"""Follow each passage of a work through all its versions."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import pyarrow as pa

from aligner.core.alignment import Alignment
from aligner.core.document import Document, Pair
from aligner.core.groups import Groups
from aligner.tables.rows import to_table
from aligner.tables.schema import SYNOPSIS

# A version's name and the index of a sentence there.
Place = tuple[str, int]


@dataclass(frozen=True)
class Synopsis:
    """Every sentence of every version is in exactly one passage."""

    versions: dict[str, Document]
    # In reading order. A passage names every version, with no sentences where it is absent.
    passages: list[dict[str, tuple[int, ...]]]

    def to_table(self, work: str) -> pa.Table:
        rows = [
            (work, number, name, indices, self.versions[name].passage(indices))
            for number, passage in enumerate(self.passages)
            for name, indices in passage.items()
        ]
        return to_table(rows, SYNOPSIS)


def follow_passages(aligned: Iterable[tuple[Pair, Alignment]]) -> Synopsis:
    """The synopsis of one work, from its pairs in whichever pairing."""
    versions, pairs = _name_versions(aligned)
    passages: Groups[Place] = Groups()
    reached: Groups[str] = Groups()
    further: list[tuple[list[Place], list[Place]]] = []
    # The closest pairs that connect the versions decide. If all the others counted too, each
    # disagreement between them would fuse two passages.
    for source, target, alignment in sorted(pairs, key=lambda pair: -_closeness(pair[2])):
        if reached.of(source) is reached.of(target):
            further += _matched_places(source, target, alignment)
        else:
            reached.join([source, target])
            for left, right in _matched_places(source, target, alignment):
                passages.join(left + right)
    # The others only fill gaps, as when a passage is cut from one version and back in the next.
    for sides in further:
        held = [{name for place in side for name, _ in passages.of(place)} for side in sides]
        if held[0].isdisjoint(held[1]):
            passages.join(sides[0] + sides[1])

    ordered = []
    for first in _reading_order(versions, passages):
        places = sorted(passages.of(first))
        ordered.append({name: tuple(i for own, i in places if own == name) for name in versions})
    return Synopsis(versions, ordered)


def _name_versions(
    aligned: Iterable[tuple[Pair, Alignment]],
) -> tuple[dict[str, Document], list[tuple[str, str, Alignment]]]:
    """The versions, sources before targets, and each pair with the names of its two."""
    documents: dict[str, Document] = {}
    rank: Counter[str] = Counter()
    pairs = []
    for pair, alignment in sorted(aligned, key=lambda found: found[0].id):
        names = []
        for version, document in ((pair.source, alignment.source), (pair.target, alignment.target)):
            name = version.name
            # Read another way here, as for gold in beads, its sentence numbers mean other text.
            if documents.setdefault(name, document).texts != document.texts:
                name = f"{name} ({pair.id})"
                documents[name] = document
            names.append(name)
        rank.update({names[0]: -1, names[1]: 1})
        pairs.append((names[0], names[1], alignment))
    return {name: documents[name] for name in sorted(rank, key=lambda n: (rank[n], n))}, pairs


def _closeness(alignment: Alignment) -> float:
    matched = sum(
        link.score * (len(link.source) + len(link.target))
        for link in alignment.links
        if link.matched
    )
    return matched / (len(alignment.source) + len(alignment.target))


def _matched_places(
    source: str, target: str, alignment: Alignment
) -> Iterator[tuple[list[Place], list[Place]]]:
    for link in alignment.links:
        if link.matched:
            yield [(source, i) for i in link.source], [(target, i) for i in link.target]


def _reading_order(versions: dict[str, Document], passages: Groups[Place]) -> Sequence[Place]:
    """The first version's order; what a later one adds follows the passage before it there."""
    order: list[Place | None] = [None]
    for name, document in versions.items():
        known = set(order)
        anchors: dict[Place, Place | None] = {}
        anchor = None
        for index in range(len(document)):
            first = passages.of((name, index))[0]
            if first in known:
                anchor = first
            else:
                anchors.setdefault(first, anchor)
        added: dict[Place | None, list[Place]] = {}
        for first, anchor in anchors.items():
            added.setdefault(anchor, []).append(first)
        order = [passage for old in order for passage in (old, *added.get(old, ()))]
    return [passage for passage in order if passage]
