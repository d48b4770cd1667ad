"""Follow each passage of a work through all its versions."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache

import pyarrow as pa

from aligner.core.alignment import Alignment
from aligner.core.document import Document, Pair
from aligner.core.groups import Groups
from aligner.core.natural import natural
from aligner.tables.collation import Bridge, Place, sentences_digest
from aligner.tables.passages import Linked, join_passages
from aligner.tables.references import first_sentence
from aligner.tables.rows import to_table
from aligner.tables.schema import SYNOPSIS


@dataclass(frozen=True)
class Synopsis:
    """Every sentence of every version is in exactly one passage."""

    versions: dict[str, Document]
    # In reading order. A passage names every version, with no sentences where it is absent.
    passages: list[dict[str, tuple[int, ...]]]

    def places_of(self, pair: Pair) -> tuple[int, int]:
        """The numbers of the pair's source and target among the versions."""
        names = list(self.versions)
        source, target = (
            names.index(own if (own := _in_pair(side.name, pair)) in names else side.name)
            for side in (pair.source, pair.target)
        )
        return source, target

    def to_table(self, work: str) -> pa.Table:
        rows = [
            (work, number, name, indices, *_cited(self.versions[name], indices))
            for number, passage in enumerate(self.passages)
            for name, indices in passage.items()
        ]
        return to_table(rows, SYNOPSIS)


def _in_pair(version: str, pair: Pair) -> str:
    return f"{version} ({pair.id})"


def _cited(document: Document, indices: Sequence[int]) -> tuple[str, str | None, str | None]:
    first = first_sentence(document, indices)
    return document.passage(indices), first.ref, first.role if indices else None


def follow_passages(
    aligned: Iterable[tuple[Pair, Alignment]], bridges: Iterable[Bridge] = ()
) -> Synopsis:
    """The synopsis of one work, from its pairs in whichever pairing and its collation."""
    versions, pairs = _name_versions(aligned)
    passages = join_passages([*pairs, *_further(versions, pairs, bridges)], versions)
    ordered = []
    for first in reading_order(versions, passages):
        places = sorted(passages.of(first))
        ordered.append({name: tuple(i for own, i in places if own == name) for name in versions})
    return Synopsis(versions, ordered)


def _name_versions(
    aligned: Iterable[tuple[Pair, Alignment]],
) -> tuple[dict[str, Document], list[Linked]]:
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
                name = _in_pair(name, pair)
                documents[name] = document
            names.append(name)
        rank.update({names[0]: -1, names[1]: 1})
        pairs.append(Linked(names[0], names[1], alignment.links, listed=True))
    return {
        name: documents[name] for name in sorted(rank, key=lambda n: (rank[n], natural(n)))
    }, pairs


def _further(
    versions: dict[str, Document], pairs: Sequence[Linked], bridges: Iterable[Bridge]
) -> Iterable[Linked]:
    """The bridges between texts that are shown, where no pair speaks for the two."""
    digest = cache(lambda name: name in versions and sentences_digest(versions[name]))
    listed = {frozenset((pair.source, pair.target)) for pair in pairs}
    further: dict[tuple[str, str], Linked] = {}
    for source, target, *digests, links in bridges:
        if frozenset((source, target)) not in listed and digests == [
            digest(source),
            digest(target),
        ]:
            further.setdefault((source, target), Linked(source, target, links, listed=False))
    return further.values()


def reading_order(versions: dict[str, Document], passages: Groups[Place]) -> Sequence[Place]:
    """The first version's order; what a later one adds follows the passage before it there."""
    order: list[Place | None] = [None]
    for name, document in versions.items():
        known = set(order)
        anchors: dict[Place, Place | None] = {}
        anchor, met = None, set[Place]()
        for index in range(len(document)):
            first = passages.of((name, index))[0]
            if first not in known:
                anchors.setdefault(first, anchor)
            elif first not in met:
                # The far half of a split sentence must not draw what follows it to the first.
                anchor = first
                met.add(first)
        added: dict[Place | None, list[Place]] = {}
        for first, anchor in anchors.items():
            added.setdefault(anchor, []).append(first)
        order = [passage for old in order for passage in (old, *added.get(old, ()))]
    return [passage for passage in order if passage]
