"""Cut pairs into batches, keeping those that share a version close together."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from aligner.core.document import Document, Pair, Version
from aligner.core.errors import InputError
from aligner.core.groups import Groups
from aligner.corpus.collations import Collation
from aligner.corpus.gold_units import reading_for
from aligner.discovery.tasks import Comparison, Entry
from aligner.settings.sections import Reading

# What a pair costs however short it is, in bytes of text.
_OVERHEAD = 200


class ReadVersion(NamedTuple):
    """A version read in one way. It is read and encoded once a run."""

    version: Version
    reading: Reading


# A text that cannot be read has the reason in its place.
Documents = dict[ReadVersion, Document | InputError]

Item = Pair | Collation | Entry | Comparison


class Batch(NamedTuple):
    # All of one kind.
    items: Sequence[Item]
    size: int


def texts_of(item: Item, reading: Reading) -> list[ReadVersion]:
    if isinstance(item, Entry | Comparison):
        return [ReadVersion(version, reading) for version in _versions(item)]
    readers = item.readers if isinstance(item, Collation) else (item, item)
    return [
        ReadVersion(version, reading_for(reader, reading))
        for version, reader in zip(_versions(item), readers, strict=True)
    ]


def batch_of(items: Sequence[Item], sizes: Mapping[Version, int]) -> Batch:
    def size(item: Item) -> int:
        return (
            item.size
            if isinstance(item, Comparison)
            else sum(map(sizes.__getitem__, _versions(item)))
        )

    return Batch(items, sum(size(item) + _OVERHEAD for item in items))


def cut_batches(
    pairs: Iterable[Pair],
    sizes: Mapping[Version, int],
    limit: int,
    collations: Sequence[Collation] = (),
) -> list[Batch]:
    """A collation follows the last pair of its work, while their encodings are at hand."""
    ordered = _by_shared_versions(list(pairs))
    last = {pair.work: pair for pair in ordered}
    following: dict[Item, Item] = {last[c.work]: c for c in collations if c.work in last}
    batches = []
    for batch in cut_in_order(ordered, sizes, limit):
        due = [following[pair] for pair in batch.items if pair in following]
        batches += [batch, *cut_in_order(due, sizes, limit)]
    return batches + cut_in_order([one for one in collations if one.work not in last], sizes, limit)


def cut_in_order(items: Sequence[Item], sizes: Mapping[Version, int], limit: int) -> list[Batch]:
    batches, held, filled = [], [], 0
    for item in items:
        held.append(item)
        filled += batch_of([item], sizes).size
        if filled >= limit:
            batches.append(Batch(held, filled))
            held, filled = [], 0
    return [*batches, Batch(held, filled)] if held else batches


def _versions(item: Item) -> Sequence[Version]:
    if isinstance(item, Entry | Comparison):
        return [item.version] if isinstance(item, Entry) else []
    return item.versions if isinstance(item, Collation) else (item.source, item.target)


def _by_shared_versions(pairs: Sequence[Pair]) -> list[Pair]:
    """A version's encodings stay in memory from its first pair to its last."""
    groups: Groups[Version] = Groups()
    for pair in pairs:
        groups.join([pair.source, pair.target])
    rank: dict[Version, int] = {}
    return sorted(pairs, key=lambda pair: rank.setdefault(groups.of(pair.source)[0], len(rank)))
