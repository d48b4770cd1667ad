"""What two documents share. It depends on these two alone, so it holds while the corpus grows."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from aligner.core.alignment import Link
from aligner.discovery.indexed import Indexed
from aligner.discovery.particulars import exchanged_share
from aligner.discovery.proof import proven, runs_of
from aligner.discovery.stretches import Stretch, stretches
from aligner.pipeline.fitted import align_by_fit
from aligner.pipeline.texts import texts_of
from aligner.scorers.protocols import Scorers
from aligner.settings.recipe import Recipe

# A stretch with less evidence is not read for sentences that have a counterpart already.
_SECOND_COUNTERPART = 0.6
# A stretch is skipped if it lies in one of the so many best.
_HOLDERS = 100


class Shared(NamedTuple):
    # Runs of matched links, by the sentences' numbers in their documents.
    runs: list[list[Link]]
    # As `exchanged_share`; 0 unless the documents could be versions of each other.
    exchanged: float


def compare(source: Indexed, target: Indexed, recipe: Recipe, scorers: Scorers) -> Shared:
    found: dict[tuple[tuple[int, ...], ...], Link] = {}
    read: list[Stretch] = []
    linked = np.zeros(len(source.texts), bool), np.zeros(len(target.texts), bool)
    exchanged = 0.0
    for stretch in stretches(source, target):
        spoken_for = (linked[0][stretch.rows] | linked[1][stretch.columns]).all()
        if spoken_for and stretch.evidence < _SECOND_COUNTERPART:
            continue
        if any(earlier.holds(stretch) for earlier in read[:_HOLDERS]):
            continue
        excerpts = source.excerpt(stretch.source), target.excerpt(stretch.target)
        texts = texts_of(*excerpts, recipe, scorers)
        # The second look would cost more than the encoding did, and adds little.
        links, _ = align_by_fit(*texts, recipe, scorers, (), second_look=False)
        matched = sorted(
            _at(link, stretch.source, stretch.target) for link in links if link.matched
        )
        for link in proven(matched, source, target, recipe, scorers):
            found.setdefault(link[:2], link)
            linked[0][list(link.source)] = linked[1][list(link.target)] = True
        if not read and min(side.mean() for side in linked) > 0.15:
            exchanged = exchanged_share(*texts, links, recipe)
        read.append(stretch)
    numbers = source.numbers.tolist(), target.numbers.tolist()
    runs = runs_of(sorted(found.values()))
    return Shared([[_at(link, *numbers) for link in run] for run in runs], exchanged)


def _at(link: Link, source: Sequence[int], target: Sequence[int]) -> Link:
    ours, theirs = tuple(source[i] for i in link.source), tuple(target[j] for j in link.target)
    return Link(ours, theirs, link.score)
