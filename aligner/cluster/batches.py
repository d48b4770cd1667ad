"""Cut pairs into batches, keeping those that share a version close together."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from aligner.core.document import Pair, Version
from aligner.core.groups import Groups
from aligner.corpus.gold_units import reading_for
from aligner.settings.sections import Reading

# What a pair costs however short it is, in bytes of text.
_OVERHEAD = 200


class ReadVersion(NamedTuple):
    """A version read in one way. It is read and encoded once a run."""

    version: Version
    reading: Reading


class Batch(NamedTuple):
    pairs: Sequence[Pair]
    size: int


def texts_of(pair: Pair, reading: Reading) -> tuple[ReadVersion, ReadVersion]:
    own = reading_for(pair, reading)
    return ReadVersion(pair.source, own), ReadVersion(pair.target, own)


def batch_of(pairs: Sequence[Pair], sizes: Mapping[Version, int]) -> Batch:
    return Batch(pairs, sum(sizes[pair.source] + sizes[pair.target] + _OVERHEAD for pair in pairs))


def cut_batches(pairs: Iterable[Pair], sizes: Mapping[Version, int], limit: int) -> list[Batch]:
    batches, held, filled = [], [], 0
    for pair in _by_shared_versions(list(pairs)):
        held.append(pair)
        filled += batch_of([pair], sizes).size
        if filled >= limit:
            batches.append(Batch(held, filled))
            held, filled = [], 0
    return [*batches, Batch(held, filled)] if held else batches


def _by_shared_versions(pairs: Sequence[Pair]) -> list[Pair]:
    """A version's encodings stay in memory from its first pair to its last."""
    groups: Groups[Version] = Groups()
    for pair in pairs:
        groups.join([pair.source, pair.target])
    rank: dict[Version, int] = {}
    return sorted(pairs, key=lambda pair: rank.setdefault(groups.of(pair.source)[0], len(rank)))
