"""Finish a decoder's links: mark those that moved, and put all in reading order."""

from collections.abc import Iterable, Mapping

from aligner.core.alignment import Link


def arrange(links: Iterable[Link]) -> tuple[Link, ...]:
    """Source order, with each unmatched target sentence after the link that precedes it there."""
    links = list(links)
    matched = sorted((link for link in links if link.matched), key=lambda link: link.source)
    staying = _heaviest_chain(matched)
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


def _heaviest_chain(matched: list[Link]) -> set[int]:
    """The links that keep their order and hold the most sentences, found with a Fenwick tree."""
    size = max((link.target[0] for link in matched), default=0) + 2
    tree = [(0.0, -1)] * size
    previous = []
    best = (0.0, -1)
    for index, link in enumerate(matched):
        before, place = (0.0, -1), link.target[0]
        while place:
            before = max(before, tree[place])
            place &= place - 1
        # The score breaks ties, such as two swapped neighbours, alike in both directions.
        entry = (before[0] + len(link.source) + len(link.target) + link.score * 1e-3, index)
        previous.append(before[1])
        best = max(best, entry)
        place = link.target[0] + 1
        while place < size:
            tree[place] = max(tree[place], entry)
            place += place & -place
    chain, index = set(), best[1]
    while index >= 0:
        chain.add(index)
        index = previous[index]
    return chain
