"""Where in the target each source sentence is to be looked for."""

import numpy as np

from aligner.core.encodings import Array, unit
from aligner.core.window import Window

BLOCK_CELLS = 1 << 22
# Two anchors vouch for each other if they are this near in both texts.
NEAR = 6


def reach(centres: Array, window: Window, targets: int) -> tuple[Array, Array]:
    """The start and stop of the window around each centre, cut off at the ends of the text."""
    starts, stops = centres - window.back, centres + window.ahead + 1
    return np.clip(starts, 0, targets), np.clip(stops, 0, targets)


def follow_text(source: Array, target: Array) -> Array:
    """A target index for each source vector, counted on from the nearest anchor.

    An anchor is a pair of sentences that are each other's best match, and near another such pair.
    """
    forward, lead, backward = _best_matches(centred(source), centred(target))
    everyone = np.arange(len(source))
    mutual = np.flatnonzero(backward[forward] == everyone)
    vouched = _vouched(mutual, forward[mutual])
    anchors = mutual[vouched] if vouched.any() else mutual
    nearest = anchors[np.searchsorted((anchors[:-1] + anchors[1:]) / 2, everyone)]
    centres = np.clip(forward[nearest] + everyone - nearest, 0, len(target) - 1)
    # A sentence that moved alone is believed if its match is clear, but leads no neighbour there.
    clear = mutual[lead[mutual] >= 0.8 * np.median(lead[anchors])]
    centres[clear] = forward[clear]
    return centres


def centred(vectors: Array) -> Array:
    """Without what all sentences of a text share, its language and topic; a short one keeps it."""
    return unit(vectors - vectors.sum(axis=0) / (len(vectors) + 10))


def _vouched(sources: Array, targets: Array) -> Array:
    vouched = np.zeros(len(sources), bool)
    for step in (1, 2):
        gaps = sources[step:] - sources[:-step], np.abs(targets[step:] - targets[:-step])
        near = np.maximum(*gaps) <= NEAR
        vouched[step:] |= near
        vouched[:-step] |= near
    return vouched


def _best_matches(source: Array, target: Array) -> tuple[Array, Array, Array]:
    """Each source's best target and its lead over the next, and each target's best source."""
    forward, lead = np.empty(len(source), int), np.empty(len(source))
    backward, highest = np.zeros(len(target), int), np.full(len(target), -np.inf)
    step = max(64, BLOCK_CELLS // len(target))
    for start in range(0, len(source), step):
        block = source[start : start + step] @ target.T
        better = np.flatnonzero(block.max(axis=0) > highest)
        backward[better] = start + block[:, better].argmax(axis=0)
        highest[better] = block[backward[better] - start, better]
        rows, best = np.arange(len(block)), block.argmax(axis=1)
        top = block[rows, best]
        block[rows, best] = -1
        forward[start + rows], lead[start + rows] = best, top - block.max(axis=1)
    return forward, lead, backward
