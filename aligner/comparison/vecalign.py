"""The paper's baseline, VecAlign, by way of the optional package sentweave."""

import numpy as np
from sentweave import align

from aligner.core.alignment import Link
from aligner.core.document import Document
from aligner.scorers.protocols import Scorers
from aligner.settings.sections import Model
from aligner.text.fold import fold

# VecAlign's own default; sentweave's is 8.
MOST_SENTENCES = 4


# It casts an array that it has not filled yet.
@np.errstate(invalid="ignore")
def vecalign(source: Document, target: Document, model: Model, scorers: Scorers) -> list[Link]:
    found = align(
        [fold(text) for text in source.texts],
        [fold(text) for text in target.texts],
        lambda texts: scorers.encode(model, texts).vectors,
        alignment_max_size=MOST_SENTENCES,
    )
    return [Link(tuple(bead.src_indices), tuple(bead.tgt_indices)) for bead in found.alignments]
