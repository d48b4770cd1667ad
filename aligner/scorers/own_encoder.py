"""An encoder that the user passes from Python."""

from collections.abc import Sequence

import numpy as np

from aligner.core.encoder import Encoder
from aligner.core.encodings import Encodings, unit
from aligner.core.errors import FatalScorerError, ScorerError


class OwnEncoder:
    precision = "exact"

    def __init__(self, encoder: Encoder) -> None:
        self._encoder = encoder

    def encode(self, texts: Sequence[str]) -> Encodings:
        name = f"{type(self._encoder).__name__}.encode"
        vectors = np.asarray(self._encoder.encode(list(texts)), np.float32)
        if vectors.ndim != 2 or len(vectors) != len(texts):
            raise FatalScorerError(
                f"{name} gave the shape {vectors.shape} for {len(texts)} sentences. "
                "It must give a row a sentence."
            )
        for row in np.flatnonzero(~np.isfinite(vectors).all(axis=1)).tolist():
            raise ScorerError(f"{name} gave no finite vector for {texts[row][:40]!r}. Mend it.")
        return Encodings.of_sentences(unit(vectors))
