"""Align paragraphs first, and look for a sentence only in its paragraph's counterpart."""

import numpy as np

from aligner.core.encodings import Array, unit
from aligner.decoders.windowed.calibration import calibrate
from aligner.decoders.windowed.candidates import Candidates
from aligner.decoders.windowed.centres import centred, follow_text, reach
from aligner.decoders.windowed.follow import choose_chain
from aligner.decoders.windowed.similarity import cosines
from aligner.settings.sections import Window

Sides = tuple[Array, Array]

# Sentences beyond the counterpart that stay in reach, since versions break paragraphs differently.
MARGIN = 2


def paragraph_windows(vectors: Sides, lengths: Sides, paragraphs: Sides, window: Window) -> Sides:
    """The start and stop of each source sentence's window."""
    edges = [np.flatnonzero(np.diff(side, prepend=-1, append=-1)) for side in paragraphs]
    source, target = map(_pooled, vectors, lengths, edges)
    candidates = Candidates.between(*reach(follow_text(source, target), Window(), len(target)))
    calibrated = calibrate(candidates, cosines(source, target, *candidates[:2]))
    sizes = [np.add.reduceat(side, edge[:-1]) for side, edge in zip(lengths, edges, strict=True)]
    links = choose_chain(candidates, calibrated, (sizes[0], sizes[1]), Window(max_span=4))

    starts, stops = np.zeros((2, len(vectors[0])), int)
    placed = np.zeros(len(starts), bool)
    for link in links:
        own = slice(edges[0][link.source[0]], edges[0][link.source[-1] + 1])
        first = max(edges[1][link.target[0]] - MARGIN, 0)
        theirs = vectors[1][first : edges[1][link.target[-1] + 1] + MARGIN]
        found = reach(follow_text(vectors[0][own], theirs), window, len(theirs))
        starts[own], stops[own], placed[own] = first + found[0], first + found[1], True
    # A paragraph with no counterpart may still hold sentences that have one.
    if not placed.all():
        centres = follow_text(vectors[0][~placed], vectors[1])
        starts[~placed], stops[~placed] = reach(centres, window, len(vectors[1]))
    return starts, stops


def _pooled(vectors: Array, lengths: Array, edges: Array) -> Array:
    # Sums of many sentences are all alike unless their common part is taken out first.
    weighted = centred(vectors) * np.sqrt(lengths, dtype=np.float32)[:, None]
    return unit(np.add.reduceat(weighted, edges[:-1]))
