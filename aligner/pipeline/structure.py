"""What the default decoder is told about a document besides its words."""

import numpy as np

from aligner.core.document import Document
from aligner.decoders.fitted.priors import Structure


def structure_of(document: Document) -> Structure:
    return Structure(
        np.array([sentence.paragraph for sentence in document.sentences]),
        np.array([sentence.heading for sentence in document.sentences]),
    )
