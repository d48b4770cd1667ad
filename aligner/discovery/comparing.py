"""What two documents share. It depends on these two alone, so it holds while the corpus grows."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from aligner.core.alignment import Link
from aligner.discovery.indexed import Indexed
from aligner.discovery.leftovers import best_links, leftovers
from aligner.discovery.particulars import exchanged_share
from aligner.discovery.proof import is_plausible, proven, runs_of
from aligner.discovery.second_opinion import SecondOpinion
from aligner.discovery.stretches import Stretch, nearest_of, stretches
from aligner.pipeline.fitted import align_by_fit
from aligner.pipeline.texts import texts_of
from aligner.scorers.protocols import Scorers
from aligner.settings.recipe import Recipe
from aligner.words.cutting import Text

# A stretch with less evidence is not read for sentences that have a counterpart already.
_SECOND_COUNTERPART = 0.6
# A stretch is skipped if it lies in one of the so many best.
_HOLDERS = 100
# Shares of the sentences that are linked. Texts that share so much in so many links are read whole,
# unless nearly all is found.
_MAY_BE_VERSIONS, _RELATED_SHARE, _RELATED_LINKS, _ALL = 0.15, 0.05, 20, 0.9
# Links of this score guide the reading of the whole texts.
_SURE = 0.9
# Texts that share this much are aligned anyway, and a few more links change nothing.
_PLAIN_VERSIONS = 0.7


class Shared(NamedTuple):
    # Runs of matched links, by the sentences' numbers in their documents.
    runs: list[list[Link]]
    # As `exchanged_share`; 0 unless the documents could be versions of each other.
    exchanged: float


def compare(source: Indexed, target: Indexed, recipe: Recipe, scorers: Scorers) -> Shared:
    found: dict[tuple[tuple[int, ...], ...], Link] = {}
    linked = np.zeros(len(source.texts), bool), np.zeros(len(target.texts), bool)

    def decode(
        ours: range, theirs: range, pinned: Sequence[Link] = ()
    ) -> tuple[tuple[Text, Text], list[Link]]:
        texts = texts_of(source.excerpt(ours), target.excerpt(theirs), recipe, scorers)
        # The second look adds little, and a lexicon learnt from texts that share little misleads.
        return texts, align_by_fit(*texts, recipe, scorers, pinned, thorough=False).links

    def keep(links: Iterable[Link]) -> None:
        for link in links:
            found.setdefault(link[:2], link)
            linked[0][list(link.source)] = linked[1][list(link.target)] = True

    read: list[Stretch] = []
    exchanged = 0.0
    near, opinion = nearest_of(source, target), SecondOpinion(source, target, recipe.model, scorers)
    for stretch in stretches(source, target, near):
        spoken_for = (linked[0][stretch.rows] | linked[1][stretch.columns]).all()
        if spoken_for and stretch.evidence < _SECOND_COUNTERPART:
            continue
        if any(earlier.holds(stretch) for earlier in read[:_HOLDERS]):
            continue
        texts, links = decode(stretch.source, stretch.target)
        matched = (_at(link, stretch.source, stretch.target) for link in links if link.matched)
        keep(proven(sorted(matched), opinion))
        if not read and min(side.mean() for side in linked) > _MAY_BE_VERSIONS:
            exchanged = exchanged_share(*texts, links, recipe)
        read.append(stretch)
    shares = [side.mean() for side in linked]
    if len(found) >= _RELATED_LINKS and min(shares) >= _RELATED_SHARE and max(shares) < _ALL:
        # These texts are related, as the decoder assumes. So its word is enough for the rest.
        whole = range(len(source.texts)), range(len(target.texts))
        if (read[0].source, read[0].target) != whole:
            sure = best_links([link for link in found.values() if link.score > _SURE])
            links = decode(*whole, sure)[1]
        for link in sorted(link for link in links if link.matched):
            taken = linked[0][list(link.source)].any(), linked[1][list(link.target)].any()
            if not all(taken) and is_plausible(link, source, target, again=any(taken)):
                keep([link])
    if min(shares) < _PLAIN_VERSIONS:
        keep(leftovers(list(found.values()), near, opinion))
    numbers = source.numbers.tolist(), target.numbers.tolist()
    runs = runs_of(sorted(found.values()))
    return Shared([[_at(link, *numbers) for link in run] for run in runs], exchanged)


def _at(link: Link, source: Sequence[int], target: Sequence[int]) -> Link:
    ours, theirs = tuple(source[i] for i in link.source), tuple(target[j] for j in link.target)
    return Link(ours, theirs, link.score)
