"""The run's own links lead from a place to versions that are too free for the search to find."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np
import polars as pl

from aligner.discovery.finding.search import Place, distinct
from aligner.discovery.finding.shelf import Shelf, Stretch
from aligner.tables import DOUBTFUL
from aligner.tables.schema import SIDES
from aligner.tables.tables import Tables
from aligner.tables.witnesses import Witness

# From a version to the base, and on to the others.
_STEPS = 2
# What is known at second hand ranks below its source.
_DISCOUNT = 0.9
# Counterparts that lie further apart are places of their own.
_GAP = 3

# By row of the shelf: each counterpart's row, and the link's score.
Counterparts = dict[int, list[tuple[int, float]]]


def with_linked(
    places: Sequence[Place], tables: Tables, witnesses: Mapping[str, Witness], shelf: Shelf
) -> list[Place]:
    found, latest = list(places), places
    for _ in range(_STEPS):
        if not latest:
            break
        counterparts = _counterparts(latest, tables, witnesses, shelf)
        taken = {row for place in found for row in place.stretch.rows}
        reached = (one for place in latest for one in _reached(place, counterparts, shelf))
        latest = distinct(one for one in reached if taken.isdisjoint(one.stretch.rows))
        found += latest
    return distinct(found)


def _reached(place: Place, counterparts: Counterparts, shelf: Shelf) -> Iterator[Place]:
    own = place.stretch.rows
    clusters: list[list[tuple[int, int, float]]] = []
    for link in sorted((there, row, score) for row in own for there, score in counterparts[row]):
        if not (clusters and link[0] in shelf.around(clusters[-1][-1][0], 0, _GAP)):
            clusters.append([])
        clusters[-1].append(link)
    for cluster in clusters:
        rows, sources, scores = zip(*cluster, strict=True)
        # One sentence of a passage, such as a "Yes.", is no place of the passage.
        if (share := len(set(sources)) / len(own)) >= 1 / 3:
            score = place.score * share * float(np.mean(scores)) * _DISCOUNT
            yield Place(Stretch(rows[0], rows[-1]), score, "linked")


def _counterparts(
    places: Sequence[Place], tables: Tables, witnesses: Mapping[str, Witness], shelf: Shelf
) -> Counterparts:
    names = {shelf.document_at(place.stretch.first) for place in places}
    rows = [row for place in places for row in place.stretch.rows]
    numbers = list({row - shelf.documents[shelf.document_at(row)].start for row in rows})
    documents = {side: name for name, witness in witnesses.items() for side in witness.sides}
    pairs = [pair for name in names for pair, _ in witnesses[name].sides]
    holds = (pl.col(side).list.eval(pl.element().is_in(numbers)).list.any() for side in SIDES)
    wanted = (pl.col("score") >= DOUBTFUL) & pl.any_horizontal(holds)

    links: list[tuple[Any, ...]] = []
    for part in tables.batches(1, pairs):
        own = part.links.filter(pl.col("pair").is_in(pairs), wanted).select("pair", *SIDES, "score")
        for pair, *link in own.collect().iter_rows():
            links.append((*(documents.get((pair, side)) for side in SIDES), *link))
    ends = [pl.col(f"{side}_document") for side in SIDES]
    reuse = tables.reuse.filter(pl.any_horizontal(end.is_in(list(names)) for end in ends), wanted)
    links += reuse.select(*ends, *SIDES, "score").collect().iter_rows()

    counterparts: Counterparts = defaultdict(list)
    for source, target, ours, theirs, score in links:
        if source and target:
            left = [shelf.documents[source][number] for number in ours]
            right = [shelf.documents[target][number] for number in theirs]
            for here, there in ((left, right), (right, left)):
                for row in here:
                    counterparts[row] += [(other, score) for other in there]
    return counterparts
