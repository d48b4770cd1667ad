"""Word links in the Pharaoh format, and the tokenised texts that their numbers refer to."""

from collections.abc import Sequence

import numpy as np
import regex

from aligner.core.document import Document
from aligner.core.words import Words
from aligner.export.selection import Selection, plain, words_not_compared

_MARK = regex.compile(r"\X")


class _Side:
    def __init__(self, document: Document, words: Words) -> None:
        self._document = document
        self._spans = list(zip(words.start.tolist(), words.end.tolist(), strict=True))
        starts = [sentence.start for sentence in document.sentences]
        self._first_words = [*np.searchsorted(words.start, starts).tolist(), len(words)]

    def tokens(self, indices: Sequence[int]) -> tuple[list[str], dict[int, int]]:
        """The words of these sentences and each mark between them; and where each word stands."""
        text = self._document.text
        tokens: list[str] = []
        places = {}
        for index in indices:
            sentence = self._document.sentences[index]
            done = sentence.start
            for word in range(self._first_words[index], self._first_words[index + 1]):
                start, end = self._spans[word]
                tokens += _marks(text[done:start])
                places[word], done = len(tokens), end
                tokens.append("_".join(plain(text[start:end]).split()))
            tokens += _marks(text[done : sentence.end])
        return tokens, places


def _marks(between: str) -> list[str]:
    if between == " ":
        return []
    return [mark for run in plain(between).split() for mark in _MARK.findall(run)]


def write_pharaoh(selection: Selection) -> dict[str, bytes]:
    """A line a matched link in each of three files. A partner in another link has no number."""
    alignment = selection.alignment
    if alignment.wording is None:
        raise words_not_compared(selection.pair.id)
    source, target = map(_Side, selection.documents.values(), alignment.wording)
    offsets, partners = (
        alignment.wording[0].offsets.tolist(),
        alignment.wording[0].partners.tolist(),
    )
    files: dict[str, list[str]] = {
        name: [] for name in (selection.file, *map(selection.file_of, selection.documents))
    }
    for link in (link for _, link in selection.links() if link.matched):
        (ours, left), (theirs, right) = source.tokens(link.source), target.tokens(link.target)
        pairs = [
            f"{place}-{right[partner]}"
            for word, place in left.items()
            for partner in sorted(partners[offsets[word] : offsets[word + 1]])
            if partner in right
        ]
        for lines, items in zip(files.values(), (pairs, ours, theirs), strict=True):
            lines.append(" ".join(items) + "\n")
    return {name: "".join(lines).encode() for name, lines in files.items()}
