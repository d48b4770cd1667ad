"""A pair's words and their partners as one packed text, which static/partners.js unpacks.

An element a word would make a book's page slow to open.
"""

import base64
import zlib

import msgspec
import numpy as np

from aligner.core.alignment import Alignment
from aligner.core.document import Document
from aligner.core.words import Words


def packed_words(alignment: Alignment) -> str | None:
    if alignment.wording is None:
        return None
    sides = map(_columns, (alignment.source, alignment.target), alignment.wording)
    return base64.b64encode(zlib.compress(msgspec.json.encode(list(sides)), 4)).decode()


def _columns(document: Document, words: Words) -> dict[str, list[int]]:
    """Counts and steps, which are small numbers and so pack well."""
    starts = np.array([sentence.start for sentence in document.sentences], np.int64)
    homes = np.searchsorted(starts, words.start, "right") - 1
    previous_end = np.maximum(starts[homes], np.concatenate([[0], words.end])[:-1])
    columns = {
        "wordCounts": np.bincount(homes, minlength=len(starts)),
        "gaps": words.start - previous_end,
        "lengths": words.end - words.start,
        "partnerCounts": np.diff(words.offsets),
        "partnerSteps": np.diff(words.partners, prepend=0),
    }
    return {name: column.tolist() for name, column in columns.items()}
