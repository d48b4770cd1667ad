"""Group documents into works, choose their pairs, and name them as the last run did."""

import os
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from itertools import count

from aligner.core.groups import Groups
from aligner.core.natural import natural
from aligner.corpus.members import discovered_id, plain_name
from aligner.discovery.names import lasting_names
from aligner.discovery.overlaps import Overlap

_LEAST_LIKENESS = 0.4
# A text that makes up less of another lies inside it, and is no version of it.
_LEAST_SHARE = 1 / 6
# So a work of up to four versions has all its pairs, and a larger one no square of them.
_CLOSEST = 3

# A source and a target.
Couple = tuple[str, str]


def find_works(
    overlaps: Sequence[Overlap], earlier: Collection[str], named: Collection[str]
) -> tuple[Groups[str], list[Couple]]:
    """Pairs are kept whose id the last run had, or is `named` by a file of corrections or gold."""
    groups: Groups[str] = Groups()
    couples: dict[Couple, Couple] = {}
    for one in overlaps if earlier or named else ():
        # A pair does not outlive the likeness of its texts, unless an editor vouches for it.
        kept = (named, earlier) if one.share >= _LEAST_SHARE else (named,)
        ways = (one.source, one.target), (one.target, one.source)
        for couple in (way for ids in kept for way in ways if discovered_id(*way) in ids):
            couples.setdefault(ways[0], couple)
            groups.join(couple)

    ranked = sorted(filter(_may_be_versions, overlaps), key=lambda one: -one.likeness)
    odds: defaultdict[str, dict[str, float]] = defaultdict(dict)
    for one in ranked:
        odds[one.source][one.target] = odds[one.target][one.source] = one.likeness - _LEAST_LIKENESS
    paired = Counter[str]()
    for source, target, *_ in (one for one in ranked if one.likeness > _LEAST_LIKENESS):
        joins = groups.of(source) is not groups.of(target)
        if joins and not _belong_together(groups, source, target, odds):
            continue
        if joins or min(paired[source], paired[target]) < _CLOSEST:
            groups.join((source, target))
            couples.setdefault((source, target), (source, target))
            paired.update((source, target))
    return groups, list(couples.values())


def _may_be_versions(one: Overlap) -> bool:
    return one.share > _LEAST_LIKENESS and min(one.source_share, one.target_share) >= _LEAST_SHARE


def _belong_together(
    groups: Groups[str], first: str, second: str, odds: Mapping[str, Mapping[str, float]]
) -> bool:
    """All their members have a say, so that one chance likeness does not join two look-alikes."""
    fewer, more = sorted((groups.of(first), groups.of(second)), key=len)
    across = (odd for one in fewer for other, odd in odds[one].items() if groups.of(other) is more)
    return sum(across) > 0


def name_works(works: Iterable[Sequence[str]], before: Mapping[str, str]) -> dict[str, str]:
    """By document. A work keeps the name that most of its documents had; a new one is called
    after its first."""
    ordered = sorted((sorted(own, key=natural) for own in works), key=lambda own: natural(own[0]))
    claims = Counter((before[d], n) for n, own in enumerate(ordered) for d in own if d in before)
    names = lasting_names(claims, {n: _offers(own[0]) for n, own in enumerate(ordered)})
    return {document: names[number] for number, own in enumerate(ordered) for document in own}


def _offers(document: str) -> Iterator[str]:
    stem = plain_name(os.path.splitext(document)[0])
    return (f"{stem} ({n})" if n > 1 else stem for n in count(1))
