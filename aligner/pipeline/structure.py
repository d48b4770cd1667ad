"""What the default decoder is told about a document besides its words."""

import numpy as np

from aligner.core.document import PARATEXT, Document
from aligner.decoders.fitted.priors import NOTE, TEXT, Structure

_STREAMS = {"note": NOTE} | {role: n for n, role in enumerate(sorted(PARATEXT), NOTE + 1)}


def structure_of(document: Document) -> Structure:
    sentences = document.sentences
    anchors = np.array([-1 if s.note_anchor is None else s.note_anchor for s in sentences])
    calls = np.searchsorted([sentence.end for sentence in sentences[:-1]], anchors)
    notes = np.array([-1 if sentence.note is None else sentence.note for sentence in sentences])
    speakers = np.array([sentence.role == "speaker" for sentence in sentences])
    return Structure(
        paragraphs=np.array([sentence.paragraph for sentence in sentences]),
        headings=np.array([sentence.heading for sentence in sentences]) & ~speakers,
        speakers=speakers,
        streams=np.array([_STREAMS.get(sentence.role, TEXT) for sentence in sentences]),
        notes=notes,
        calls=np.where(anchors < 0, -1, calls),
    )
