"""Accuracy against gold: for stored tables, their confirmed links, or links in memory."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Literal

import numpy as np
import polars as pl

from aligner.core.alignment import Link
from aligner.evaluation.bootstrap import FIGURES, figures, intervals
from aligner.evaluation.calibration import calibration_error, errors_in_least_sure_tenth
from aligner.evaluation.counts import COUNTS, Counts, count, link_frame
from aligner.tables.tables import Tables

# The join with gold holds its input in memory, so it gets a batch at a time.
_LINKS_AT_ONCE = 500_000
# From this many on, whole pairs are resampled, which also covers how much texts differ.
_MANY_PAIRS = 20

_BEAD = ("pair", "source", "target", "score")


@dataclass(frozen=True)
class Accuracy:
    # By name: strict, lax, link or unmatched, then _precision, _recall or _f1.
    pooled: dict[str, float]
    # 95% intervals under the same names; None where there is too little text.
    intervals: dict[str, tuple[float, float] | None]
    resampled: Literal["pairs", "passages"]
    calibration_error: float
    errors_in_least_sure_tenth: float | None
    # A row a pair: its figures, and the low and high end of each F1.
    pairs: pl.DataFrame


def score_links(pairs: Mapping[str, tuple[Iterable[Link], Iterable[Link]]]) -> Accuracy:
    """Score links in memory, given as `{pair: (found, gold)}`."""
    found, gold = ({pair: both[side] for pair, both in pairs.items()} for side in (0, 1))
    accuracy = _summarise([count(link_frame(found), link_frame(gold))])
    if accuracy is None:
        raise ValueError("There are no links to score.")
    return accuracy


def score_tables(tables: Tables, pairs: Collection[str] | None = None) -> Accuracy | None:
    """Score the pairs that have gold, or those of them that are named. None if there are none."""
    return _summarise(_count_against_gold(tables, pairs))


def strict_counts(tables: Tables, pairs: Collection[str]) -> dict[str, tuple[int, int, int, int]]:
    """The first four COUNTS of each of these pairs that has gold."""
    totals = (
        counts.blocks.group_by("pair").agg(pl.col(COUNTS[:4]).sum()).sort("pair")
        for counts in _count_against_gold(tables, pairs)
    )
    return {row[0]: row[1:] for batch in totals for row in batch.iter_rows()}


def _count_against_gold(tables: Tables, pairs: Collection[str] | None) -> Iterator[Counts]:
    with_gold = _keys(tables.pairs.filter(pl.col("gold_links") > 0))
    chosen = with_gold if pairs is None else with_gold.intersection(pairs)
    for batch in tables.batches(_LINKS_AT_ONCE, chosen):
        wanted = pl.col("pair").is_in(list(chosen & _keys(batch.pairs)))
        unaided = batch.scan("unaided")
        # An editor's corrections are no merit of the aligner, and would hide its errors.
        uncorrected = batch.links.filter(~pl.col("pair").is_in(list(_keys(unaided))))
        found = pl.concat([unaided.select(_BEAD), uncorrected.select(_BEAD)])
        yield count(found.filter(wanted), batch.scan("gold").filter(wanted))


def score_confirmed(tables: Tables) -> Accuracy | None:
    """Score what the aligner finds without corrections, where an editor has confirmed links."""

    def counts() -> Iterator[Counts]:
        for batch in tables.batches(_LINKS_AT_ONCE, _keys(tables.scan("unaided"))):
            confirmed = batch.links.filter("corrected")
            yield count(_touching(batch.scan("unaided"), confirmed), confirmed)

    return _summarise(counts())


def _keys(table: pl.LazyFrame) -> set[str]:
    return set(table.select("pair").unique().collect()["pair"])


def _touching(found: pl.LazyFrame, gold: pl.LazyFrame) -> pl.LazyFrame:
    """The found links that hold a sentence of the gold. About the others it says nothing."""
    touching = (
        found.with_columns(sentence=side)
        .explode("sentence")
        .join(gold.select("pair", sentence=side).explode("sentence"), ["pair", "sentence"], "semi")
        .select(_BEAD)
        for side in ("source", "target")
    )
    return pl.concat(touching).unique()


def _summarise(batches: Iterable[Counts]) -> Accuracy | None:
    totals: list[pl.DataFrame] = []
    scores, blocks = [], []
    for counts in batches:
        if counts.blocks.is_empty():
            continue
        if sum(map(len, totals)) < _MANY_PAIRS:
            blocks.append(counts.blocks)
        totals.append(_by_pair(counts.blocks))
        scores.append(counts.scores)
    if not totals:
        return None
    pairs, by_score = pl.concat(totals).sort("pair"), pl.concat(scores)
    many = len(pairs) >= _MANY_PAIRS
    units = (pairs if many else pl.concat(blocks).sort("pair", "block"))[COUNTS].to_numpy()
    return Accuracy(
        pooled=dict(zip(FIGURES, figures(units.sum(axis=0)).tolist(), strict=True)),
        intervals={
            name: None if np.isnan(low) else (low, high)
            for name, (low, high) in zip(FIGURES, intervals(units).tolist(), strict=True)
        },
        resampled="pairs" if many else "passages",
        calibration_error=calibration_error(by_score),
        errors_in_least_sure_tenth=errors_in_least_sure_tenth(by_score),
        pairs=pairs.drop(COUNTS),
    )


def _by_pair(blocks: pl.DataFrame) -> pl.DataFrame:
    """Each pair's COUNTS, its FIGURES and the intervals of its F1s."""
    totals = blocks.group_by("pair", maintain_order=True).agg(pl.col(COUNTS).sum(), pl.len())
    edges = totals["len"].cum_sum().to_numpy()[:-1]
    ends = np.array([intervals(units) for units in np.split(blocks[COUNTS].to_numpy(), edges)])
    values = figures(totals[COUNTS].to_numpy())
    columns = {}
    for index, name in enumerate(FIGURES):
        columns[name] = values[:, index]
        if name.endswith("_f1"):
            columns[f"{name}_low"], columns[f"{name}_high"] = ends[:, index].T
    return totals.drop("len").hstack(pl.DataFrame(columns, nan_to_null=True))
