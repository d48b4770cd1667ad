"""Bring an alignment up to date with its corrections by aligning only the links near a change."""

from bisect import bisect_left
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import replace

from aligner.core.alignment import Alignment, Link
from aligner.core.document import Document
from aligner.decoders.order import arrange
from aligner.review.wording import spliced

# Keeps the given links, and finds the rest.
Align = Callable[[Document, Document, Sequence[Link]], Alignment]

# This many links on each hand of a change are found anew. This many beyond them are kept as they
# are, and show the decoder what the pair is like.
_FREE, _CONTEXT = 4, 20
_NOTICEABLE = 0.05


def realigned(
    old: Alignment, source: Document, target: Document, pinned: Sequence[Link], align: Align
) -> Alignment:
    """The documents have the old ones' texts, and perhaps other sentence ends."""
    documents = source, target
    links, changed = _carried_over(old, documents)
    wanted = {Link(*link[:2]) for link in pinned}
    held = {Link(*link[:2]) for link in links if link.corrected}
    changed |= {one for link in held ^ wanted for one in _sentences(link)}
    if not changed:
        return replace(old, source=source, target=target)

    homes = {one: number for number, link in enumerate(links) for one in _sentences(link)}
    near = _near(homes, changed, len(links))
    free, context = {links[number] for number in near}, _around(links, near)
    # A correction that stays is context, however near it is.
    free = {link for link in free if not link.corrected or Link(*link[:2]) not in wanted}
    renewed = changed.union(*map(_sentences, free))
    # A blank cell can be neither pinned nor of help.
    kept = {x for x in context - free if all(documents[s].texts[i] for s, i in _sentences(x))}
    fixed = [link for link in pinned if not renewed.isdisjoint(_sentences(link))]

    inside = renewed.union(*map(_sentences, kept))
    numbers = [sorted(index for own, index in inside if own == side) for side in (0, 1)]
    places = [{index: place for place, index in enumerate(own)} for own in numbers]
    ours, theirs = map(Document.only, documents, numbers)
    given = [Link(*link[:3], corrected=link.corrected) for link in [*kept, *fixed]]
    window = align(ours, theirs, sorted(link.renumbered(*places) for link in given))

    found = [link.renumbered(*numbers) for link in window.links]
    earlier = {Link(*link[:2], corrected=link.corrected): link for link in free}
    found = [_unless_alike(x, earlier) for x in found if not renewed.isdisjoint(_sentences(x))]
    spans = [[documents[side].sentences[i] for own, i in renewed if own == side] for side in (0, 1)]
    return replace(
        old,
        source=source,
        target=target,
        links=arrange([*(link for link in links if link not in free), *found]),
        wording=old.wording and spliced(old.wording, window.wording, spans),
    )


def _sentences(link: Link) -> list[tuple[int, int]]:
    """Each by its side, 0 or 1, and its number."""
    return [(0, index) for index in link.source] + [(1, index) for index in link.target]


def _carried_over(
    old: Alignment, documents: Sequence[Document]
) -> tuple[list[Link], set[tuple[int, int]]]:
    """The old links in the new numbers, and the sentences of those that a cut or a join broke."""
    before = old.source, old.target
    if all(a.sentences == b.sentences for a, b in zip(before, documents, strict=True)):
        return list(old.links), set()
    ours, theirs = map(_new_numbers, before, documents)
    links = [
        link.renumbered(ours, theirs)
        for link in old.links
        if ours.keys() >= set(link.source) and theirs.keys() >= set(link.target)
    ]
    every = {(side, index) for side in (0, 1) for index in range(len(documents[side]))}
    return links, every.difference(*map(_sentences, links))


def _new_numbers(before: Document, after: Document) -> dict[int, int]:
    numbers = {sentence: index for index, sentence in enumerate(after.sentences)}
    return {index: numbers[own] for index, own in enumerate(before.sentences) if own in numbers}


def _near(
    homes: Mapping[tuple[int, int], int], changed: Collection[tuple[int, int]], count: int
) -> set[int]:
    """The numbers of links. A moved one has neighbours in two places, so both texts count."""

    def beside(reach: int) -> set[int]:
        steps = range(-reach, reach + 1)
        near = ((side, index + step) for side, index in changed for step in steps)
        return {homes[one] for one in near if one in homes}

    # A sentence that a correction has robbed of its counterpart is near in the page's order alone.
    in_order = {number + step for number in beside(1) for step in range(1 - _FREE, _FREE)}
    return {number for number in in_order | beside(_FREE) if 0 <= number < count}


def _around(links: Sequence[Link], numbers: Collection[int]) -> set[Link]:
    """Of each text alike, even in the midst of a long insertion."""
    found: set[int] = set()
    for side in (0, 1):
        own = [number for number, link in enumerate(links) if (link.source, link.target)[side]]
        for at in {bisect_left(own, number) for number in numbers}:
            found.update(own[max(at - _CONTEXT, 0) : at + _CONTEXT])
    return {links[number] for number in found}


def _unless_alike(found: Link, earlier: Mapping[Link, Link]) -> Link:
    """A score that has hardly moved is no reason to draw a row again."""
    old = earlier.get(Link(found.source, found.target, corrected=found.corrected))
    return old if old and abs(old.score - found.score) < _NOTICEABLE else found
