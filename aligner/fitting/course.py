"""Choose what to train on, so that no large set drowns the others."""

import random
from collections.abc import Sequence

from aligner.fitting.examples import revisions
from aligner.fitting.gold import Gold

_PASSAGE = 200
# Of each set: the beads taken as they are, and the revised beads made from them.
_MOST_ORIGINAL, _MOST_REVISED, _REVISED_PER_ORIGINAL = 6000, 8000, 4


def passages(gold: Sequence[Gold], most: int = _MOST_ORIGINAL) -> list[Gold]:
    """Long pairs in pieces, and of a large set an even sample with about `most` beads."""
    taken = []
    for name in dict.fromkeys(item.set for item in gold):
        pieces = []
        for item in (item for item in gold if item.set == name):
            size = len(item.example.beads())
            step = size if size <= 3 * _PASSAGE else _PASSAGE
            pieces += [
                item._replace(example=item.example.passage(first, step))
                for first in range(0, size, step or 1)
            ]
        random.Random(name).shuffle(pieces)
        room = most
        for piece in pieces:
            if room > 0:
                taken.append(piece)
                room -= len(piece.example.beads())
    return taken


def revised(originals: Sequence[Gold]) -> list[Gold]:
    made = []
    for name in dict.fromkeys(item.set for item in originals):
        members = [(item, len(item.example.beads())) for item in originals if item.set == name]
        factor = min(_REVISED_PER_ORIGINAL, _MOST_REVISED / sum(size for _, size in members))
        rng = random.Random(name)
        for item, size in members:
            made += [
                item._replace(example=new)
                for new in revisions(item.example, int(size * factor), rng)
            ]
    return made
