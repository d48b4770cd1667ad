"""How alike the whole model finds two texts, and how far it can be believed."""

from collections.abc import Sequence
from itertools import product
from typing import Any, NamedTuple

import numpy as np

from aligner.core.encodings import Array, unit
from aligner.discovery.strangeness import believed, strangeness


class _Reading(NamedTuple):
    vector: Array
    strangeness: float


class Judge:
    def __init__(self, encoder: Any) -> None:
        self._encoder = encoder
        self._known: dict[str, _Reading] = {}

    def cosines(self, texts: Sequence[str], others: Sequence[str]) -> Array:
        """A row for each of `texts`. They are 0 in a script that the model lacks."""
        self.read([*texts, *others])
        ours, theirs = (np.array([self._known[t].vector for t in own]) for own in (texts, others))
        return ours @ theirs.T

    def believed(self, scores: Array, texts: Sequence[str], others: Sequence[str]) -> Array:
        """Lower where the model lacks the language of both."""
        ours, theirs = ([self._known[t].strangeness for t in own] for own in (texts, others))
        doubts, couples = np.minimum.outer(ours, theirs).ravel(), list(product(texts, others))
        return believed(scores.ravel(), doubts, couples).reshape(scores.shape)

    def read(self, texts: Sequence[str]) -> None:
        if not (new := [text for text in dict.fromkeys(texts) if text not in self._known]):
            return
        # The model knows words in capitals far less well.
        usual = [text.capitalize() if text.isupper() else text for text in new]
        tokenised = self._encoder.tokenise(usual)
        vectors = unit(self._encoder.encode(usual).vectors.astype(np.float32))
        for text, read, tokens, vector in zip(new, usual, tokenised, vectors, strict=True):
            starts = [start for start, _ in tokens.offsets[1:-1]]
            is_legible = 2 * tokens.tokens.count("[UNK]") < len(starts)
            self._known[text] = _Reading(vector * is_legible, strangeness(read, starts))
