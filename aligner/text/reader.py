"""A version's files to one document."""

from collections.abc import Sequence

import sentencex

from aligner.core.document import Document, Sentence
from aligner.core.errors import InputError
from aligner.core.reading import Reading
from aligner.text.bundle import Bundle
from aligner.text.decode import decode_text


def read_document(bundle: Bundle, reading: Reading) -> Document:
    text = "\n\n".join(decode_text(file.data, file.location) for file in bundle.files)
    if reading.split == "lines":
        found = text.split("\n")
    else:
        found = sentencex.segment(bundle.language or "en", " ".join(text.split()))
    return from_sentences([s for s in found if s.strip()], bundle.name, bundle.language)


def from_sentences(
    sentences: Sequence[str], name: str = "text", language: str | None = None
) -> Document:
    texts = [sentence.strip() for sentence in sentences]
    if not texts:
        raise InputError(f"{name} has no text.")
    spans, start = [], 0
    for text in texts:
        spans.append(Sentence(start, start + len(text)))
        start += len(text) + 1
    return Document(name, "\n".join(texts), tuple(spans), language)
