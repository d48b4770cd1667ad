"""Edits that bring in sentences: replacements, refrains, ornaments, and gaps inside a link."""

import random
from typing import NamedTuple

from aligner.training.augmentation.rewording import as_sentence, some_clauses
from aligner.training.examples import UNKNOWN, Example, Line

_ORNAMENTS = ("* * *", "***", "—", "...", "§", "⁂", "_____", "[…]", "\ufffd", "12", "(3)", "IV.")


class Spares(NamedTuple):
    """The sentences of one side of a work, to be put where they have no counterpart."""

    work: list[Line]
    # Both sides share these: the beads that the passage has had words of, and those it has twice.
    seen: set[int]
    copied: set[int]

    def draw(
        self, lines: list[Line], others: list[Line], place: int, rng: random.Random
    ) -> Line | None:
        """One that is new to the passage, or whose original stays with its counterpart."""
        drawn = text, bead = rng.choice(self.work)
        near = lines[max(place - 3, 0) : place + 4]
        if bead == UNKNOWN or any(text == other or bead == found for other, found in near):
            return None
        stays = drawn in lines and any(found == bead for _, found in others)
        return drawn if stays or bead not in self.seen else None

    def take(self, drawn: Line, rng: random.Random) -> Line:
        text, bead = drawn
        (self.copied if bead in self.seen else self.seen).add(bead)
        return text, new_bead(rng)


def replace(lines: list[Line], others: list[Line], spares: Spares, rng: random.Random) -> None:
    """A sentence gives way to another of the work, mostly one of like length."""
    place = rng.randrange(len(lines))
    text, bead = lines[place]
    if bead == UNKNOWN or bead in spares.copied or sum(found == bead for _, found in lines) > 1:
        return
    drawn = [spares.draw(lines, others, place, rng) for _ in range(rng.choice([1, 6, 12]))]
    if found := list(filter(None, drawn)):
        lines[place] = spares.take(min(found, key=lambda line: abs(len(line[0]) - len(text))), rng)


def scatter(lines: list[Line], others: list[Line], spares: Spares, rng: random.Random) -> None:
    """A sentence is split around an insertion, or one half goes elsewhere."""
    place, clauses = some_clauses(lines, others, rng)
    if len(clauses) < 2:
        return
    cut, bead = rng.randrange(1, len(clauses)), lines[place][1]
    halves = [(as_sentence(part), bead) for part in (clauses[:cut], clauses[cut:])]
    if min(len(text) for text, _ in halves) < max(20, 0.2 * len(lines[place][0])):
        return
    if rng.random() < 0.6:
        drawn = (spares.draw(lines, others, place, rng) for _ in range(rng.choice([1, 1, 2, 3])))
        inserted = [spares.take(line, rng) for line in drawn if line]
        lines[place : place + 1] = halves[0], *inserted, halves[1]
    else:
        lines[place], leaving = rng.sample(halves, 2)
        lines.insert(
            _between_beads(lines, place + round(rng.gauss(0, rng.choice([3, 30])))), leaving
        )


def ornament(lines: list[Line], others: list[Line], spares: Spares, rng: random.Random) -> None:
    """A line without words, in one text or at the same place in both."""
    place, line = (
        _between_beads(lines, rng.randint(0, len(lines))),
        (rng.choice(_ORNAMENTS), new_bead(rng)),
    )
    theirs = [bead for _, bead in others]
    if place < len(lines) and UNKNOWN != lines[place][1] in theirs and rng.random() < 0.3:
        others.insert(theirs.index(lines[place][1]), line)
    lines.insert(place, line)


def repeat(passage: Example, rng: random.Random) -> None:
    """A 1:1 bead stands several times in both texts: in a row, or as a refrain."""
    beads = [[bead for _, bead in lines] for lines in passage]
    simple = [bead for bead in passage.beads() if all(side.count(bead) == 1 for side in beads)]
    if not simple:
        return
    bead, in_a_row = rng.choice(simple), rng.random() < 0.6
    texts = [lines[side.index(bead)][0] for lines, side in zip(passage, beads, strict=True)]
    for _ in range(rng.choice([1, 1, 1, 2, 2, 4, 4, 9, 30, 80] if in_a_row else [1, 2, 4])):
        before, new = bead if in_a_row else rng.choice(simple), new_bead(rng)
        for lines, text in zip(passage, texts, strict=True):
            lines.insert([found for _, found in lines].index(before), (text, new))


def _between_beads(lines: list[Line], place: int) -> int:
    place = min(max(place, 0), len(lines))
    while 0 < place < len(lines) and lines[place - 1][1] == lines[place][1]:
        place += 1
    return place


def new_bead(rng: random.Random) -> int:
    return rng.randrange(1 << 30, 1 << 62)
