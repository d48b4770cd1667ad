"""Finish a decoder's links: mark those that moved, and put all in reading order."""

from collections.abc import Iterable, Mapping

from aligner.core.alignment import Link
from aligner.decoders.order import heaviest_chain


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
