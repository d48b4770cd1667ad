"""From the probabilities of overlapping beads to links that hold every sentence once."""

import numpy as np

from aligner.core.alignment import Link
from aligner.core.encodings import Array
from aligner.decoders.fitted.spans import per_sentence


def choose(beads: Array, probabilities: Array, count: int, width: int) -> list[Link]:
    """Likeliest first. A sentence's being unmatched competes as a bead of its own."""
    cut = 1 - per_sentence(beads, probabilities, count)
    added = 1 - per_sentence(beads[:, 2:], probabilities, width)
    likely = probabilities > 0.01
    candidates = np.concatenate(
        [
            beads[likely],
            np.arange(count)[:, None] * [1, 1, 0, 0] + [0, 1, 0, 0],
            np.arange(width)[:, None] * [0, 0, 1, 1] + [0, 0, 0, 1],
        ]
    )
    scores = np.concatenate([probabilities[likely], cut, added]).clip(0, 1)
    order = np.argsort(-scores, kind="stable")
    sources: set[int] = set()
    targets: set[int] = set()
    links = []
    for (first, end, left, right), score in zip(
        candidates[order].tolist(), scores[order].tolist(), strict=True
    ):
        source, target = range(first, end), range(left, right)
        if sources.isdisjoint(source) and targets.isdisjoint(target):
            sources.update(source)
            targets.update(target)
            links.append(Link(tuple(source), tuple(target), score))
    return links
