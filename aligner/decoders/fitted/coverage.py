"""How far each token has a counterpart inside its own link."""

from collections.abc import Sequence

import numpy as np

from aligner.core.alignment import Link
from aligner.core.encodings import Array
from aligner.decoders.fitted.matches import match_tokens
from aligner.decoders.fitted.side import Side

# A token has no counterpart at the first similarity. It has a full one at this share of what is
# usual in the pair, which is more within one language than across two.
_UNRELATED, _FULL_SHARE, _LEAST_FULL = 0.25, 0.95, 0.5


def token_coverage(source: Side, target: Side, links: Sequence[Link]) -> tuple[Array, Array]:
    """From 0 to 1 for each token of each side."""
    cells = sorted((i, j) for link in links for i in link.source for j in link.target)
    rows, columns = np.array(cells, np.int64).reshape(-1, 2).T.copy()
    ours, theirs = (found.best for found in match_tokens(source, target, rows, columns))
    matched = np.concatenate([ours[ours > 0], theirs[theirs > 0], [_LEAST_FULL]])
    scale = max(_FULL_SHARE * float(np.median(matched)), _LEAST_FULL) - _UNRELATED
    return ((ours - _UNRELATED) / scale).clip(0, 1), ((theirs - _UNRELATED) / scale).clip(0, 1)
