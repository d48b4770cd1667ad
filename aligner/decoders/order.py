"""Which links fit together, which keep their order, and the order in which all are read."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, TypeVar

from aligner.core.alignment import Link

# A link, or any tuple that begins with the source's sentences and the target's.
Sides = TypeVar("Sides", bound=tuple[Any, ...])


def heaviest_chain(places: Sequence[int], weights: Sequence[float]) -> list[int]:
    """Indices of the strictly rising run of `places` with most weight, by a Fenwick tree."""
    size = max(places, default=0) + 2
    best = (0.0, -1)
    tree = [best] * size
    previous = []
    for index, (place, weight) in enumerate(zip(places, weights, strict=True)):
        before, node = (0.0, -1), place
        while node:
            if tree[node] > before:
                before = tree[node]
            node &= node - 1
        entry = (before[0] + weight, index)
        previous.append(before[1])
        best = max(best, entry)
        node = place + 1
        while node < size and entry > tree[node]:
            tree[node] = entry
            node += node & -node
    chain, index = [], best[1]
    while index >= 0:
        chain.append(index)
        index = previous[index]
    return chain[::-1]


def disjoint(best_first: Iterable[Sides]) -> Iterator[Sides]:
    """Those that share no sentence with one that was taken before."""
    sources: set[int] = set()
    targets: set[int] = set()
    for link in best_first:
        source, target = link[:2]
        if sources.isdisjoint(source) and targets.isdisjoint(target):
            sources.update(source)
            targets.update(target)
            yield link


def arrange(links: Iterable[Link]) -> tuple[Link, ...]:
    """Source order, with each unmatched target sentence after the link that precedes it there."""
    links = list(links)
    matched = sorted((link for link in links if link.matched), key=lambda link: link.source)
    # The score breaks ties, such as two swapped neighbours, alike in both directions.
    weights = [len(link.source) + len(link.target) + link.score * 1e-3 for link in matched]
    staying = set(heaviest_chain([link.target[0] for link in matched], weights))
    matched = [link._replace(moved=index not in staying) for index, link in enumerate(matched)]
    cut = [link for link in links if not link.target]
    added = {link.target[0]: link for link in links if not link.source}

    ordered = _run_from(0, added)
    for link in sorted(matched + cut, key=lambda link: link.source):
        ordered.append(link)
        for index in link.target:
            ordered += _run_from(index + 1, added)
    return tuple(ordered)


def _run_from(index: int, added: Mapping[int, Link]) -> list[Link]:
    run = []
    while index in added:
        run.append(added[index])
        index += 1
    return run
