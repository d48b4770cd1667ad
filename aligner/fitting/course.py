"""Choose what to train on, so that no large set drowns the others."""

import random
from collections.abc import Sequence
from itertools import chain, zip_longest

from aligner.fitting.examples import Example
from aligner.fitting.gold import Gold
from aligner.fitting.revising import revisions

_PASSAGE = 200
# Of each set: the beads taken as they are, and the revised beads made from them.
_MOST_ORIGINAL, _MOST_REVISED, _REVISED_PER_ORIGINAL = 2000, 6000, 8
_GLIMPSES_PER_ORIGINAL = 0.5
_STRANGER_LENGTHS = (6, 20, 45, 95)


def passages(gold: Sequence[Gold], most: int = _MOST_ORIGINAL) -> list[Gold]:
    """Long pairs in pieces, and of a large set an even sample with about `most` beads."""
    taken = []
    for name in dict.fromkeys(item.set for item in gold):
        works = [_pieces(item) for item in gold if item.set == name]
        room = most
        # In turns, so that the longest work does not fill the room.
        for piece in filter(None, chain(*zip_longest(*works))):
            if room > 0:
                taken.append(piece)
                room -= len(piece.example.beads())
    return taken


def _pieces(item: Gold) -> list[Gold]:
    size = len(item.example.beads())
    step = size if 0 < size <= 3 * _PASSAGE else _PASSAGE
    pieces = [
        item._replace(example=item.example.passage(first, step)) for first in range(0, size, step)
    ]
    random.Random(item.pair).shuffle(pieces)
    return pieces


def revised(originals: Sequence[Gold]) -> list[Gold]:
    made = []
    for name in dict.fromkeys(item.set for item in originals):
        members = [(item, len(item.example.beads())) for item in originals if item.set == name]
        factor = min(_REVISED_PER_ORIGINAL, _MOST_REVISED / sum(size for _, size in members))
        rng = random.Random(name)
        for item, size in members:
            made += [
                item._replace(example=new, revised=True)
                for new in revisions(item.example, int(size * factor), rng)
            ]
    return made


def glimpses(originals: Sequence[Gold]) -> list[Gold]:
    """A bead or two: whole, cut or unrelated. Such pairs lack the order that helps all others."""
    rng, made = random.Random(0), []
    for item in originals:
        size = len(item.example.beads())
        for _ in range(int(size * _GLIMPSES_PER_ORIGINAL + rng.random())):
            length = min(rng.choice([1, 2]), size)
            drawn = [item.example.passage(rng.randint(0, size - length), length) for _ in range(4)]
            # Short sentences are the hard ones.
            drawn.sort(key=lambda example: sum(len(text) for text, _ in example.source))
            whole, other, *_ = drawn
            cut = whole.passage(rng.randrange(length), 1)
            source, target = rng.choice(
                [(whole, whole), (whole, other), (whole, other), (whole, cut), (cut, whole)]
            )
            made.append(item._replace(example=Example(source.source, target.target)))
    return made


def strangers(originals: Sequence[Gold]) -> list[Gold]:
    """Passages with nothing in common, in which even the best match is no link."""
    rng, made = random.Random(0), []
    for item in originals:
        size = len(item.example.beads())
        for length in _STRANGER_LENGTHS:
            if 2 * length <= size:
                starts = 0, rng.randint(length, size - length)
                first, second = (item.example.passage(start, length) for start in starts)
                made.append(item._replace(example=Example(first.source, second.target)))
                made.append(item._replace(example=Example(second.source, first.target)))
    return made
