"""More training pairs from gold: cut, moved and reworded at random."""

import random
from collections.abc import Callable, Iterator, Sequence

from aligner.training.augmentation.inserting import Spares, ornament, repeat, replace, scatter
from aligner.training.augmentation.rewording import break_up, fuse, lengthen, recut, shorten, split
from aligner.training.examples import Example, Line

Edit = Callable[[list[Line], list[Line], random.Random], None]

# Each with its highest rate a sentence.
_REWORDINGS = ((fuse, 0.12), (split, 0.2), (shorten, 0.12), (recut, 0.08), (break_up, 0.05))
# Each with the share of passages that get it, and its highest rate a sentence.
_INSERTIONS = ((replace, 0.6, 0.14), (scatter, 0.5, 0.25), (ornament, 0.15, 0.08))


def rewordings(example: Example, beads: int, rng: random.Random) -> Iterator[Example]:
    """Passages in which sentences end elsewhere, but nothing was cut, moved or put in."""
    available = len(example.beads())
    while beads > 0 and available:
        size = min(rng.choice([20, 50, 100, 150, 300]), available)
        passage = example.passage(rng.randint(0, available - size), size)
        if rng.random() < 0.2:
            lengthen(passage, rng)
        _edit(passage, [(edit, 1.5 * most) for edit, most in _REWORDINGS], 0.8, rng)
        beads -= size
        yield passage


def revisions(example: Example, beads: int, rng: random.Random) -> Iterator[Example]:
    """Revised passages with about this many beads in all."""
    available = len(example.beads())
    while beads > 0 and available:
        size = min(rng.choice([1, 2, 3, 5, 8, 20, 50, 100, 150, 300]), available)
        # Short pairs cost little, and each length needs examples of its own.
        for _ in range(1 + 12 // (size + 1)):
            passage = _revision(example, size, rng)
            beads -= size
            if passage.source and passage.target:
                yield passage


def _revision(example: Example, size: int, rng: random.Random) -> Example:
    passage = example.passage(rng.randint(0, len(example.beads()) - size), size)
    kind, work = rng.random(), example
    if kind < 0.08:
        lines = [(text, number) for number, (text, _) in enumerate(rng.choice(example))]
        work = Example(lines, lines)
        passage = work.passage(rng.randint(0, len(lines) - size), size)
    elif kind < (0.45 if size < 10 else 0.14):
        _keep_apart(passage, example, rng)
    seen, copied = {bead for lines in passage for _, bead in lines}, set[int]()
    if rng.random() < 0.12:
        lengthen(passage, rng)
    _revise(passage, rng)
    # Last, since no later edit may take away the original of a copied sentence.
    for insertion, share, most in _INSERTIONS:
        for _ in range(_times(most * rng.random() * (rng.random() < share), passage, rng)):
            side = rng.randrange(2)
            if passage.source and passage.target:
                insertion(passage[side], passage[1 - side], Spares(work[side], seen, copied), rng)
    if rng.random() < 0.12:
        repeat(passage, rng)
    return passage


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


def _revise(passage: Example, rng: random.Random) -> None:
    """Each kind of edit gets a rate of its own, so that pairs differ in their habits."""
    edits = (
        [(_cut, 0.12), (_cut_both, 0.03), (_move, 0.04), (_swap, 0.05)]
        if rng.random() < 0.75
        else []
    )
    _edit(passage, [*edits, *_REWORDINGS], 0.55, rng)


def _edit(
    passage: Example, edits: Sequence[tuple[Edit, float]], share: float, rng: random.Random
) -> None:
    for edit, most in edits:
        rate, leaning = most * rng.random() * (rng.random() < share), rng.random()
        for _ in range(_times(rate, passage, rng)):
            side = int(rng.random() < leaning)
            if passage.source and passage.target:
                edit(passage[side], passage[1 - side], rng)


def _times(rate: float, passage: Example, rng: random.Random) -> int:
    return int(rate * len(passage.source) * (3 if len(passage.source) < 9 else 1) + rng.random())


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


def _cut_both(lines: list[Line], others: list[Line], rng: random.Random) -> None:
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
