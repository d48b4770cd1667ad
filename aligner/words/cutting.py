"""Cut a text into words. A punctuation mark is one too, so that it can have a partner."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import regex

from aligner.core.document import Document
from aligner.core.encodings import Array, Encodings
from aligner.text.fold import unfold_offsets
from aligner.text.scripts import UNSPACED
from aligner.words.scanning import word_edges

_UNSPACED = regex.compile(rf"(?=\p{{L}})[{UNSPACED}]")


class Text(NamedTuple):
    """One side of a pair. It has no encodings where no encoder gave a vector a token.

    A sentence that the other side has too may have no tokens.
    """

    document: Document
    folded: list[str]
    encodings: Encodings | None = None


class Cut(NamedTuple):
    # The folded sentences, a line each, and where each begins.
    text: str
    origins: Array
    # A row a word. Its offsets are into `text`.
    sentence: Array
    start: Array
    end: Array
    # The first of its tokens, and the one after its last.
    first_token: Array
    end_token: Array

    @property
    def forms(self) -> list[str]:
        return [self.text[start:end] for start, end in zip(self.start, self.end, strict=True)]


def cut_words(folded: Sequence[str], encodings: Encodings | None, unknown: int = -1) -> Cut:
    """In a script without spaces a word is a token of the encoder, or else a character."""
    text = "\n".join(folded)
    origins = np.cumsum([0, *(len(sentence) + 1 for sentence in folded)])
    start, end = word_edges(text)
    first = last = np.zeros(len(start), np.int64)
    if encodings is not None:
        spans = (
            encodings.tokens[:, 1:] + np.repeat(origins[:-1], np.diff(encodings.offsets))[:, None]
        )
        first = np.searchsorted(spans[:, 1], start, "right")
        last = np.maximum(np.searchsorted(spans[:, 0], end), first)
        shared = np.flatnonzero((first[1:] < last[:-1]) & (start[1:] == end[:-1]))
        joined = [
            word
            for word in shared[encodings.tokens[first[shared + 1], 0] != unknown].tolist()
            if _UNSPACED.match(text, start[word]) and _UNSPACED.match(text, start[word + 1])
        ]
        if joined:
            start, first = (np.delete(column, np.add(joined, 1)) for column in (start, first))
            end, last = (np.delete(column, joined) for column in (end, last))
    sentence = np.arange(len(folded)).repeat(np.diff(start.searchsorted(origins)))
    return Cut(text, origins, sentence, start, end, first, last)


def spans_in_document(text: Text, cut: Cut) -> Array:
    """Each word's start and end in the edition's own text, as two rows."""
    document, spans = text.document, np.stack([cut.start, cut.end]) - cut.origins[cut.sentence]
    offsets = np.searchsorted(cut.sentence, np.arange(len(document) + 1))
    for index, (written, folded) in enumerate(zip(document.texts, text.folded, strict=True)):
        if written != folded:
            own = spans[:, offsets[index] : offsets[index + 1]]
            own[:] = np.array(unfold_offsets(written))[own]
    origins = np.array([sentence.start for sentence in document.sentences])
    return (spans + origins[cut.sentence]).astype(np.int32)
