"""The cosines of links by all layers of the encoder, which was trained for just that question."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from aligner.core.alignment import Link
from aligner.core.encodings import Array, unit
from aligner.discovery.indexed import Indexed
from aligner.discovery.strangeness import believed
from aligner.scorers.protocols import Scorers
from aligner.settings.sections import Model
from aligner.text.fold import fold

_VERBATIM = 0.9


class SecondOpinion(NamedTuple):
    source: Indexed
    target: Indexed
    model: Model
    scorers: Scorers

    def __call__(self, links: Sequence[Link], cosines: Array) -> Array:
        """`cosines` are those of the index. Very high ones stand, as do those in one language."""
        deep, sides = cosines.astype(float), (self.source, self.target)
        if doubtful := np.flatnonzero(cosines < _VERBATIM).tolist():
            both = [list(zip(sides, links[place][:2], strict=True)) for place in doubtful]
            texts = [fold(side.excerpt(own).text) for link in both for side, own in link]
            doubts = [min(side.strangeness[list(own)].mean() for side, own in one) for one in both]
            couples = list(zip(texts[::2], texts[1::2], strict=True))
            # Reading again would cost a quarter of the encoding for essays on one topic.
            in_one = self.source.language and self.source.language == self.target.language
            found = deep[doubtful] if in_one else self._reread(texts)
            deep[doubtful] = believed(found, np.array(doubts), couples)
        return deep

    def _reread(self, texts: Sequence[str]) -> Array:
        """The cosine of each two."""
        vectors = unit(self.scorers.reread(self.model, texts).vectors.astype(np.float32))
        return (vectors[::2] * vectors[1::2]).sum(axis=1)
