"""Word links in the Pharaoh format, and the tokenised texts that their numbers refer to."""

from collections.abc import Sequence

import numpy as np

from aligner.core.document import Document
from aligner.core.words import Words
from aligner.export.selection import Selection, plain, words_not_compared


class _Side:
    def __init__(self, document: Document, words: Words) -> None:
        self._text = document.text
        self._spans = list(map(slice, words.start.tolist(), words.end.tolist()))
        starts = [sentence.start for sentence in document.sentences]
        self._firsts = [*np.searchsorted(words.start, starts).tolist(), len(words)]

    def places(self, indices: Sequence[int]) -> dict[int, int]:
        """Where each word of these sentences stands in their line."""
        words = (word for i in indices for word in range(self._firsts[i], self._firsts[i + 1]))
        return {word: place for place, word in enumerate(words)}

    def token(self, word: int) -> str:
        return "_".join(plain(self._text[self._spans[word]]).split()) or "_"


def write_pharaoh(selection: Selection) -> dict[str, bytes]:
    """A line a matched link in each of three files. A partner in another link has no number."""
    wording = selection.alignment.wording
    if wording is None:
        raise words_not_compared(selection.pair.id)
    source, target = map(_Side, selection.documents.values(), wording)
    offsets, partners = wording[0].offsets.tolist(), wording[0].partners.tolist()
    files: dict[str, list[str]] = {
        name: [] for name in (selection.file, *map(selection.file_of, selection.documents))
    }
    for link in (link for _, link in selection.links() if link.matched):
        left, right = source.places(link.source), target.places(link.target)
        pairs = (
            f"{place}-{right[partner]}"
            for word, place in left.items()
            for partner in sorted(partners[offsets[word] : offsets[word + 1]])
            if partner in right
        )
        contents = pairs, map(source.token, left), map(target.token, right)
        for lines, items in zip(files.values(), contents, strict=True):
            lines.append(" ".join(items) + "\n")
    return {name: "".join(lines).encode() for name, lines in files.items()}
