"""The target sentences that each source sentence may choose from."""

from typing import NamedTuple, Self

import numpy as np

from aligner.core.encodings import Array
from aligner.core.errors import InputError

MAX_CANDIDATES = 50_000_000


class Candidates(NamedTuple):
    """Row `k` offers the `size[k]` targets from `target[k]` on to the sentence `source[k]`.

    Rows are sorted by source, then size, then target.
    """

    source: Array
    target: Array
    size: Array

    @classmethod
    def between(cls, starts: Array, stops: Array, max_span: int = 1) -> Self:
        """For source `i`, every run of targets that lies within `starts[i]:stops[i]`."""
        widths = stops - starts
        sizes = np.arange(1, min(max_span, max(widths.max(initial=1), 1)) + 1)
        counts = np.maximum(widths[:, None] - sizes + 1, 0).ravel()
        if counts.sum() > MAX_CANDIDATES:
            raise InputError(
                f"The windows hold {counts.sum():,} candidates, and the limit is "
                f"{MAX_CANDIDATES:,}. Lower --back, --ahead or --max-span."
            )
        group = np.repeat(np.arange(len(counts)), counts)
        source, extra = np.divmod(group, len(sizes))
        return cls(source, starts[source] + _places(group), extra + 1)

    def take(self, rows: Array) -> Self:
        return type(self)(self.source[rows], self.target[rows], self.size[rows])

    def avoiding(self, taken_sources: Array, taken_targets: Array) -> Self:
        """Those that touch no sentence marked in the two masks."""
        before = np.concatenate([[0], np.cumsum(taken_targets)])
        free = before[self.target + self.size] == before[self.target]
        return self.take(free & ~taken_sources[self.source])

    def shortlist(self, scores: Array, count: int) -> Self:
        """The `count` best of each size for each source sentence."""
        group = self.source * (self.size.max(initial=0) + 1) + self.size
        return self.take(ranks(group, scores) < count)


def ranks(groups: Array, scores: Array) -> Array:
    """Each score's rank within its group: 0 for the highest, and for the first of equals."""
    order = np.lexsort((-scores, groups))
    found = np.empty(len(order), int)
    found[order] = _places(groups[order])
    return found


def _places(sorted_groups: Array) -> Array:
    return np.arange(len(sorted_groups)) - np.searchsorted(sorted_groups, sorted_groups)
