"""The gold links that an aligner missed, each with the kind of mistake."""

from collections.abc import Iterator, Sequence

from aligner.comparison.gold_pairs import GoldPair
from aligner.core.alignment import Link

COLUMNS = ("pair", "kind", "source_text", "gold_text", "found_source_text", "found_target_text")


def mistakes(gold_pair: GoldPair, links: Sequence[Link]) -> Iterator[tuple[str, ...]]:
    """A row of COLUMNS for each: the gold link, and what its sentences were linked to instead."""
    right = {link[:2] for link in links}
    by_source = {index: link for link in links if link.matched for index in link.source}
    by_target = {index: link for link in links if link.matched for index in link.target}
    for gold in gold_pair.gold:
        holders, own = (by_source, gold.source) if gold.source else (by_target, gold.target)
        found = {holders[index] for index in own if index in holders}
        if gold[:2] in right or not (found or gold.matched):
            continue
        instead = Link(
            tuple(sorted(index for link in found for index in link.source)),
            tuple(sorted(index for link in found for index in link.target)),
        )
        sides = [(gold_pair.source, gold.source), (gold_pair.target, gold.target)]
        sides += [(gold_pair.source, instead.source), (gold_pair.target, instead.target)]
        yield (
            gold_pair.id,
            _kind(gold, found),
            *(document.passage(indices) for document, indices in sides),
        )


def _kind(gold: Link, found: set[Link]) -> str:
    if not gold.matched:
        return "linked without a counterpart"
    if not found:
        return "left unmatched"
    expected = _cells(gold)
    given = {cell for link in found for cell in _cells(link)}
    if not expected & given:
        return "wrong target"
    if given <= expected:
        return "too narrow"
    return "too wide" if given > expected else "partly right"


def _cells(link: Link) -> set[tuple[int, int]]:
    return {(source, target) for source in link.source for target in link.target}
