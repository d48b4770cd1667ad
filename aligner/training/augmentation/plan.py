"""How many examples of each kind are made from the gold."""

import random
from collections.abc import Sequence

from aligner.training.augmentation.revising import revisions
from aligner.training.data import Gold
from aligner.training.examples import Example

# Beads made from each set.
_MOST_REVISED, _REVISED_PER_ORIGINAL = 6000, 8
_SHORT_PER_ORIGINAL = 0.5
_NEGATIVE_LENGTHS = (6, 20, 45, 95)


def augmented(originals: Sequence[Gold]) -> list[Gold]:
    return [*originals, *revised(originals), *short_examples(originals), *negatives(originals)]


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


def short_examples(originals: Sequence[Gold]) -> list[Gold]:
    """A bead or two: whole, cut or unrelated. Such pairs lack the order that helps all others."""
    rng, made = random.Random(0), []
    for item in originals:
        size = len(item.example.beads())
        for _ in range(int(size * _SHORT_PER_ORIGINAL + rng.random())):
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


def negatives(originals: Sequence[Gold]) -> list[Gold]:
    """Passages with nothing in common, in which even the best match is no link."""
    rng, made = random.Random(0), []
    for item in originals:
        size = len(item.example.beads())
        for length in _NEGATIVE_LENGTHS:
            if 2 * length <= size:
                starts = 0, rng.randint(length, size - length)
                first, second = (item.example.passage(start, length) for start in starts)
                made.append(item._replace(example=Example(first.source, second.target)))
                made.append(item._replace(example=Example(second.source, first.target)))
    return made
