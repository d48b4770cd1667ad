"""Which chapter answers to which, and how much of each was cut, added, moved or rewritten."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import product
from typing import Literal, NamedTuple

from aligner.core.alignment import Alignment, Link
from aligner.core.groups import Groups
from aligner.decoders.order import arrange
from aligner.tables.chapters import Chapter, chapter_levels
from aligner.tables.kinds import is_rewritten

# Two chapters answer to each other if they share this much of either. A new chapter often takes
# in some sentences of an old one, and stays new.
_SHARED = 0.3
# This much is enough if each shares more with the other than with any third, or if it is a large
# part of all that each shares with any: a chapter may be much rewritten as it is divided.
_LEAST_SHARED = 0.1
# More divisions than this are chapters already, and what they hold are their subsections.
_MOST_PARTS = 7

SHARES = ("cut", "added", "moved", "rewritten", "changed")

Fate = Literal["kept", "divided", "merged", "redivided", "cut", "added"]
# A side (0 or 1) and a chapter's number there.
_Place = tuple[int, int]


class SectionLink(NamedTuple):
    """Chapters that correspond. One empty side means that one chapter was cut or added."""

    source: tuple[Chapter, ...]
    target: tuple[Chapter, ...]
    # The chapter is out of the order that most chapters keep.
    reordered: bool
    # The share of the source's sentences with no counterpart anywhere, and of the target's.
    cut: float
    added: float
    # Shares of the sentences of both sides. One whose counterpart is in another chapter moved.
    moved: float
    rewritten: float
    # Any of the four.
    changed: float

    @property
    def kind(self) -> str:
        return f"{len(self.source)}:{len(self.target)}"

    @property
    def fate(self) -> Fate:
        if not (self.source and self.target):
            return "cut" if self.source else "added"
        if len(self.source) == 1:
            return "kept" if len(self.target) == 1 else "divided"
        return "merged" if len(self.target) == 1 else "redivided"


def section_links(alignment: Alignment) -> list[SectionLink]:
    """In the source's order, added chapters in their place. None if neither text has sections."""
    levels = chapter_levels(alignment.source), chapter_levels(alignment.target)
    if not any(chapter.section for side in levels for chapter in side[0]):
        return []
    many = max(len(side[0]) for side in levels) > _MOST_PARTS
    choices = [
        _matched(alignment, source, target)
        for (ours, source), (theirs, target) in product(*map(enumerate, levels))
        if not (many and ours and theirs)
    ]
    links, source, target = max(choices, key=lambda choice: _agreement(choice[0]))
    return list(_measured(alignment, links, source, target))


def _agreement(links: Sequence[Link]) -> int:
    """A 1:1 link counts for a level, and each further chapter in a link against it."""
    sizes = (len(link.source) + len(link.target) for link in links if link.matched)
    return sum(1 if size == 2 else 2 - size for size in sizes)


def _matched(
    alignment: Alignment, source: list[Chapter], target: list[Chapter]
) -> tuple[Sequence[Link], list[Chapter], list[Chapter]]:
    """Links between the numbers of chapters, and the chapters that they number."""
    staying = [link for link in alignment.links if link.matched and not link.moved]
    if staying and _is_undivided(source, target):
        sides = [(link.target, link.source) for link in staying]
        source, partners = _divided_like(target, source[0], sides)
        links = [Link(own, (number,)) for number, own in enumerate(partners)]
    elif staying and _is_undivided(target, source):
        sides = [(link.source, link.target) for link in staying]
        target, partners = _divided_like(source, target[0], sides)
        links = [Link((number,), own) for number, own in enumerate(partners)]
    else:
        links = _grouped(alignment, source, target)
    return arrange(links), source, target


def _numbers(chapters: Sequence[Chapter]) -> dict[int, int]:
    """The chapter of each sentence."""
    return {index: n for n, chapter in enumerate(chapters) for index in chapter.sentences}


def _grouped(alignment: Alignment, source: list[Chapter], target: list[Chapter]) -> list[Link]:
    chapters, numbers = (source, target), (_numbers(source), _numbers(target))
    shared: defaultdict[_Place, Counter[_Place]] = defaultdict(Counter)
    for link in alignment.links:
        left = [(0, numbers[0][index]) for index in link.source if index in numbers[0]]
        right = [(1, numbers[1][index]) for index in link.target if index in numbers[1]]
        for own, others in ((left, right), (right, left)) if left and right else ():
            for place in own:
                shared[place].update(dict.fromkeys(others, 1))

    closest = {place: partners.most_common(1)[0][0] for place, partners in shared.items()}
    groups: Groups[_Place] = Groups()
    for side in (0, 1):
        for number, chapter in enumerate(chapters[side]):
            place = side, number
            groups.join([place])
            for other, count in shared[place].items():
                share = count / len(chapter.sentences)
                mutual = closest[place] == other and closest[other] == place
                carried = count / max(shared[place].total(), shared[other].total())
                # One stray link is a third of a dedication.
                large = count > 1 and max(share, carried) >= _SHARED
                if share >= _LEAST_SHARED and (mutual or large):
                    groups.join([place, other])
    return [
        Link(
            tuple(sorted(number for side, number in group if side == 0)),
            tuple(sorted(number for side, number in group if side == 1)),
        )
        for group in groups
    ]


def _is_undivided(chapters: Sequence[Chapter], others: Sequence[Chapter]) -> bool:
    """It has no headings, or only its title, where the other text has chapters."""
    return len(chapters) == 1 < len(others) and not chapters[0].numbered


def _divided_like(
    chapters: Sequence[Chapter],
    whole: Chapter,
    sides: Sequence[tuple[Sequence[int], Sequence[int]]],
) -> tuple[list[Chapter], list[tuple[int, ...]]]:
    """`whole`, cut where its counterparts pass into another chapter; and each chapter's piece."""
    numbers = _numbers(chapters)
    known = {i: numbers[theirs[0]] for theirs, ours in sides if theirs[0] in numbers for i in ours}
    pieces: defaultdict[int, list[int]] = defaultdict(list)
    current = next((known[index] for index in whole.sentences if index in known), 0)
    for index in whole.sentences:
        current = known.get(index, current)
        pieces[current].append(index)
    ranks = {number: (rank,) for rank, number in enumerate(pieces)}
    divided = [Chapter(whole.section, tuple(own), own[0]) for own in pieces.values()]
    return divided, [ranks.get(number, ()) for number in range(len(chapters))]


def _measured(
    alignment: Alignment, links: Sequence[Link], source: list[Chapter], target: list[Chapter]
) -> Iterator[SectionLink]:
    rows = [([source[n] for n in link.source], [target[n] for n in link.target]) for link in links]
    homes = [
        {index: n for n, row in enumerate(rows) for index in _numbers(row[side])} for side in (0, 1)
    ]
    counts: list[Counter[str]] = [Counter() for _ in rows]
    for link in alignment.links:
        left = [homes[0][index] for index in link.source if index in homes[0]]
        right = [homes[1][index] for index in link.target if index in homes[1]]
        rewritten = is_rewritten(alignment, link)
        for alone, own, others in (("cut", left, right), ("added", right, left)):
            for home in own:
                moved = link.moved or (bool(others) and home not in others)
                counts[home][alone] += not link.matched
                counts[home]["moved"] += moved
                counts[home]["rewritten"] += rewritten
                counts[home]["changed"] += moved or rewritten or not link.matched
    for link, (ours, theirs), count in zip(links, rows, counts, strict=True):
        sizes = [sum(len(chapter.sentences) for chapter in side) for side in (ours, theirs)]
        yield SectionLink(
            tuple(ours),
            tuple(theirs),
            reordered=link.moved,
            cut=count["cut"] / max(sizes[0], 1),
            added=count["added"] / max(sizes[1], 1),
            moved=count["moved"] / sum(sizes),
            rewritten=count["rewritten"] / sum(sizes),
            changed=count["changed"] / sum(sizes),
        )
