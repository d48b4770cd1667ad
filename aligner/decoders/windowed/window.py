"""The paper's rule: each source sentence takes its best candidate. See docs/paper.md."""

from collections.abc import Iterator

import numpy as np

from aligner.core.alignment import Link
from aligner.core.encodings import Array
from aligner.decoders.order import disjoint
from aligner.decoders.windowed.candidates import Candidates, ranks
from aligner.settings.sections import Window


def choose_best(candidates: Candidates, scores: Array, window: Window) -> list[Link]:
    """The matched links. Source sentences whose choices overlap form one link."""
    scores = (scores - window.span_penalty * (candidates.size - 1)).astype(np.float32)
    if window.threshold is not None:
        allowed = scores > np.float32(window.threshold)
        candidates, scores = candidates.take(allowed), scores[allowed]
    if window.one_to_one:
        return list(disjoint(_links(candidates, scores, np.argsort(-scores, kind="stable"))))
    best = np.flatnonzero(ranks(candidates.source, scores) == 0)
    by_target = best[np.argsort(candidates.target[best], kind="stable")]
    return _merged(_links(candidates, scores, by_target))


def _links(candidates: Candidates, scores: Array, rows: Array) -> Iterator[Link]:
    columns = (column[rows].tolist() for column in (*candidates, scores))
    for source, target, size, score in zip(*columns, strict=True):
        yield Link((source,), tuple(range(target, target + size)), score)


def _merged(by_target: Iterator[Link]) -> list[Link]:
    groups: list[list[Link]] = []
    reach = -1
    for link in by_target:
        if link.target[0] > reach:
            groups.append([])
        groups[-1].append(link)
        reach = max(reach, link.target[-1])
    return [
        Link(
            tuple(sorted(link.source[0] for link in group)),
            tuple(sorted({index for link in group for index in link.target})),
            min(link.score for link in group),
        )
        for group in groups
    ]
