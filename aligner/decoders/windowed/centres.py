"""Where in the target each source sentence is to be looked for."""

import numpy as np

from aligner.core.encodings import Array, unit
from aligner.decoders import search
from aligner.settings.sections import Window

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
    ours, theirs = search.nearest(centred(source), centred(target), place_penalty=0.0)
    forward, backward = ours.indices[:, 0], theirs.indices[:, 0]
    lead = ours.cosines[:, 0] - ours.cosines[:, 1]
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
    return unit(vectors - vectors.sum(axis=0) / (len(vectors) + 10)).astype(np.float32, copy=False)


def _vouched(sources: Array, targets: Array) -> Array:
    vouched = np.zeros(len(sources), bool)
    for step in (1, 2):
        gaps = sources[step:] - sources[:-step], np.abs(targets[step:] - targets[:-step])
        near = np.maximum(*gaps) <= NEAR
        vouched[step:] |= near
        vouched[:-step] |= near
    return vouched
