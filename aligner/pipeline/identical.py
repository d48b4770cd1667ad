"""Passages that two texts have word for word. They need no model."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from aligner.core.alignment import Link
from aligner.words.cutting import Text

# This many telling sentences at each end of a passage are left to the decoder: an unchanged
# sentence may yet belong in one link with its changed neighbour.
_MARGIN = 2


class Identical(NamedTuple):
    # The links that the decoder never sees.
    skipped: list[Link]
    # One before and one after each run of those. Pinned, they keep any link from spanning the gap.
    edges: list[Link]
    # For each side, the sentences that are not skipped.
    rest: tuple[list[int], list[int]]


def identical_passages(source: Text, target: Text, pinned: Sequence[Link] = ()) -> Identical:
    """No passage holds a sentence of a pinned link."""
    skipped: list[Link] = []
    edges: list[Link] = []
    for run in _runs(source, target, pinned):
        if len(run) > 2 * _MARGIN + 2:
            (first, left), (last, right) = run[_MARGIN], run[-1 - _MARGIN]
            edges += Link((first,), (left,)), Link((last,), (right,))
            skipped += (Link((first + k,), (left + k,)) for k in range(1, last - first))
    ours, theirs = (
        sorted(set(range(len(text.folded))).difference(link[:2][side][0] for link in skipped))
        for side, text in enumerate((source, target))
    )
    return Identical(skipped, edges, (ours, theirs))


def _runs(source: Text, target: Text, pinned: Sequence[Link]) -> Iterator[list[tuple[int, int]]]:
    """The telling sentences of each passage: those that stand once in each text.

    Between two of them, a sentence that recurs is known by its place.
    """
    ours, theirs = (_readings(text, side, pinned) for side, text in enumerate((source, target)))
    counts = Counter(ours), Counter(theirs)
    places = {reading: j for j, reading in enumerate(theirs) if counts[1][reading] == 1}
    run: list[tuple[int, int]] = []
    for i, reading in enumerate(ours):
        if counts[0][reading] == 1 and (j := places.get(reading)) is not None:
            if run:
                first, left = run[-1]
                if i - first != j - left or ours[first:i] != theirs[left:j]:
                    yield run
                    run = []
            run.append((i, j))
    yield run


def _readings(text: Text, side: int, pinned: Sequence[Link]) -> list[object]:
    """What must be equal in two identical sentences. Some are equal to nothing."""
    counts, taken = Counter(text.folded), {index for link in pinned for index in link[:2][side]}
    return [
        # Only its call tells one "Ibid." from the next, and the decoder knows the calls.
        object()
        if index in taken or (sentence.role == "note" and counts[folded] > 1)
        else (folded, sentence.role)
        for index, (folded, sentence) in enumerate(
            zip(text.folded, text.document.sentences, strict=True)
        )
    ]
