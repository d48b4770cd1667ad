"""Training pairs: gold as it is, and revised at random as editors and translators revise."""

import random
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from aligner.core.alignment import Link

# A sentence and the number of its bead; UNKNOWN where the gold says nothing of it.
Line = tuple[str, int]
UNKNOWN = -1

_CLAUSE_END = re.compile(r"(?<=[,;:]) (?=\w)|(?<=[，；])")


class Example(NamedTuple):
    source: list[Line]
    target: list[Line]

    @classmethod
    def of(cls, source: Sequence[str], target: Sequence[str], gold: Sequence[Link]) -> "Example":
        def lines(texts: Sequence[str], side: int) -> list[Line]:
            beads = {index: number for number, link in enumerate(gold) for index in link[side]}  # type: ignore[attr-defined]
            return [(text, beads.get(index, UNKNOWN)) for index, text in enumerate(texts)]

        return cls(lines(source, 0), lines(target, 1))

    def beads(self) -> list[int]:
        """The matched beads, in source order."""
        theirs = {bead for _, bead in self.target} - {UNKNOWN}
        return list(dict.fromkeys(bead for _, bead in self.source if bead in theirs))

    def links(self) -> list[Link]:
        members: dict[int, tuple[list[int], list[int]]] = {}
        for side, lines in enumerate(self):
            for index, (_, bead) in enumerate(lines):
                members.setdefault(bead, ([], []))[side].append(index)
        members.pop(UNKNOWN, None)
        links = []
        for source, target in members.values():
            if source and target:
                links.append(Link(tuple(source), tuple(target)))
            else:
                links += [Link((i,), ()) for i in source] + [Link((), (j,)) for j in target]
        return links

    def passage(self, first: int, size: int) -> "Example":
        """Some matched beads in a row, with the unmatched sentences among them."""
        matched = self.beads()
        if first == 0 and size >= len(matched):
            return Example(list(self.source), list(self.target))
        kept = set(matched[first : first + size])
        others = set(matched) - kept
        sides = []
        for lines in self:
            places = [index for index, (_, bead) in enumerate(lines) if bead in kept]
            sides.append(
                [line for line in lines[places[0] : places[-1] + 1] if line[1] not in others]
            )
        return Example(*sides)


def revisions(
    example: Example, beads: int, rng: random.Random, reword: bool = True
) -> Iterator[Example]:
    """Revised passages with about this many beads in all."""
    available = len(example.beads())
    while beads > 0 and available:
        size = min(rng.choice([1, 2, 3, 5, 8, 20, 50, 100, 150, 250]), available)
        passage = example.passage(rng.randint(0, available - size), size)
        beads -= size
        kind = rng.random()
        if kind < 0.08:
            lines = [(text, number) for number, (text, _) in enumerate(rng.choice(passage))]
            passage = Example(lines, list(lines))
        elif kind < (0.3 if size < 10 else 0.14):
            _keep_apart(passage, example, rng)
        _revise(passage, rng, reword)
        if passage.source and passage.target:
            yield passage


def _keep_apart(passage: Example, whole: Example, rng: random.Random) -> None:
    """Make one side another passage of the work, or an excerpt of itself."""
    side, beads, everything = rng.randrange(2), passage.beads(), whole.beads()
    if rng.random() < 0.6:
        size = len(beads)
        passage[side][:] = whole.passage(rng.randint(0, len(everything) - size), size)[side]
    else:
        first = rng.randrange(len(beads))
        kept = set(beads[first : first + rng.randint(1, 1 + len(beads) // 4)])
        passage[side][:] = [line for line in passage[side] if line[1] in kept]


def _revise(passage: Example, rng: random.Random, reword: bool) -> None:
    """Each kind of edit gets a rate of its own, so that pairs differ in their habits."""
    edits = [(_cut, 0.12), (_replace, 0.03), (_move, 0.04), (_swap, 0.05)]
    if reword:
        edits += [(_fuse, 0.2), (_split, 0.08), (_shorten, 0.12)]
    for edit, most in edits:
        rate, leaning = most * rng.random() * (rng.random() < 0.55), rng.random()
        for _ in range(
            int(rate * len(passage.source) * (3 if len(passage.source) < 9 else 1) + rng.random())
        ):
            side = int(rng.random() < leaning)
            if passage.source and passage.target:
                edit(passage[side], passage[1 - side], rng)


def _run(lines: list[Line], first: int, size: int) -> slice:
    """About `size` lines from `first` on, widened to whole beads."""
    end = min(first + size, len(lines))
    while 0 < first < len(lines) and lines[first - 1][1] == lines[first][1]:
        first -= 1
    while 0 < end < len(lines) and lines[end - 1][1] == lines[end][1]:
        end += 1
    return slice(first, end)


def _some_run(lines: list[Line], rng: random.Random) -> slice:
    size = min(rng.choice([1, 1, 1, 1, 2, 2, 3, 5, 8, 12]), 1 + len(lines) // 3)
    return _run(lines, rng.randrange(len(lines)), size)


def _cut(lines: list[Line], others: list[Line], rng: random.Random) -> None:
    del lines[_some_run(lines, rng)]


def _replace(lines: list[Line], others: list[Line], rng: random.Random) -> None:
    """Each side keeps something at one place that the other lacks."""
    run = _some_run(lines, rng)
    del lines[run]
    gone = {bead for _, bead in lines[_run(lines, run.start, rng.randint(1, 3))]}
    others[:] = [line for line in others if line[1] not in gone]


def _move(lines: list[Line], others: list[Line], rng: random.Random) -> None:
    run = _some_run(lines, rng)
    moved = lines[run]
    del lines[run]
    place = _run(lines, rng.randint(0, len(lines)), 0).start
    lines[place:place] = moved


def _swap(lines: list[Line], others: list[Line], rng: random.Random) -> None:
    first = _run(lines, rng.randrange(len(lines)), 1)
    second = _run(lines, first.stop, 1)
    lines[first.start : second.stop] = lines[second] + lines[first]


def _fuse(lines: list[Line], others: list[Line], rng: random.Random) -> None:
    """Two sentences become one. If one had no counterpart, the result is partly new."""
    place = rng.randrange(len(lines))
    if place + 1 == len(lines):
        return
    (text, bead), (following, next_bead) = lines[place : place + 2]
    theirs = [index for index, (_, found) in enumerate(others) if found in (bead, next_bead)]
    matched = {others[index][1] for index in theirs}
    new = sum(len(part) for part, found in lines[place : place + 2] if found not in matched)
    scattered = theirs and theirs[-1] - theirs[0] >= min(len(theirs), 4)
    partly_new = theirs and new > 0.55 * len(text + following)
    if UNKNOWN in (bead, next_bead) or scattered or partly_new or len(text + following) > 700:
        return
    joint = "，" if text.endswith("。") else rng.choice(["; ", ", ", ": "])
    lines[place : place + 2] = [
        (text.rstrip(".。 ") + joint + following[:1].lower() + following[1:], bead)
    ]
    for side in (lines, others):
        side[:] = [(part, bead if found == next_bead else found) for part, found in side]


def _clauses(lines: list[Line], others: list[Line], rng: random.Random) -> tuple[int, list[str]]:
    """Some sentence of a 1:1 bead, in clauses; none where the draw finds another kind."""
    place = rng.randrange(len(lines))
    text, bead = lines[place]
    alone = all(sum(found == bead for _, found in side) == 1 for side in (lines, others))
    return place, _CLAUSE_END.split(text) if alone and bead != UNKNOWN else []


def _sentence(clauses: list[str]) -> str:
    text = re.sub(" ?[,;:]$", ".", re.sub("[，；]$", "。", " ".join(clauses)))
    return text[:1].upper() + text[1:]


def _split(lines: list[Line], others: list[Line], rng: random.Random) -> None:
    place, clauses = _clauses(lines, others, rng)
    if len(clauses) > 1:
        cut = rng.randrange(1, len(clauses))
        parts = [_sentence(clauses[:cut]), _sentence(clauses[cut:])]
        if min(map(len, parts)) > 0.2 * len(lines[place][0]):
            lines[place : place + 1] = [(part, lines[place][1]) for part in parts]


def _shorten(lines: list[Line], others: list[Line], rng: random.Random) -> None:
    place, clauses = _clauses(lines, others, rng)
    if len(clauses) > 1:
        first = rng.randrange(len(clauses))
        text = _sentence(clauses[:first] + clauses[first + rng.randint(1, 3) :])
        if len(text) > 0.45 * len(lines[place][0]):
            lines[place] = (text, lines[place][1])
