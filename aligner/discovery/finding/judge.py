"""How alike the whole model finds two texts, and how far it can be believed."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from rapidfuzz import fuzz, process

from aligner.core.encodings import Array, unit
from aligner.discovery.strangeness import long_words, strangeness

# Unrelated sentences in one language have up to 0.62 of their letters in common, which is above
# the bar for two cosines in a row.
_CHANCE_SPELLING = 0.05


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
        """In a language that the model lacks, a few shared words give a high cosine. Two such
        texts are no more alike than their spelling."""
        ours, theirs = ([self._known[t].strangeness for t in own] for own in (texts, others))
        doubt = np.minimum.outer(ours, theirs)
        if not doubt.any():
            return scores
        spelling = process.cdist(texts, others, scorer=fuzz.ratio, processor=str.casefold) / 100
        return scores - doubt * (scores - spelling + _CHANCE_SPELLING).clip(0)

    def read(self, texts: Sequence[str]) -> None:
        if not (new := [text for text in dict.fromkeys(texts) if text not in self._known]):
            return
        # The model knows words in capitals far less well.
        usual = [text.capitalize() if text.isupper() else text for text in new]
        tokenise, words = self._encoder.tokenise, list(map(long_words, usual))
        legible = [2 * own.tokens.count("[UNK]") < len(own) - 2 for own in tokenise(usual)]
        vectors = unit(self._encoder.encode(usual).vectors.astype(np.float32))
        strange = map(strangeness, words, (len(own) - 2 for own in tokenise(words)))
        readings = map(_Reading, vectors * np.array(legible)[:, None], strange)
        self._known.update(zip(new, readings, strict=True))
