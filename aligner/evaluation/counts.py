"""Compare found links with gold, as counts that can be summed over pairs and resampled."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

import polars as pl

from aligner.core.alignment import Link
from aligner.evaluation.gold import as_beads

MEASURES = ("strict", "lax", "link", "unmatched")
# For each measure: the numerator and denominator of precision, then those of recall.
COUNTS = [
    f"{measure}_{count}" for measure in MEASURES for count in ("right", "found", "recalled", "gold")
]

# Errors come in runs, so the unit of resampling is a stretch of text and not a link.
_BLOCK_SENTENCES = 5
_MOST_BLOCKS = 50

_FOUND, _GOLD = pl.col("found"), pl.col("gold")
_MATCHED = (pl.col("source").list.len() > 0) & (pl.col("target").list.len() > 0)


class Counts(NamedTuple):
    # A row for each stretch of each pair: pair, block and COUNTS.
    blocks: pl.DataFrame
    # A row for each score, in steps of 0.0001: step, links, right and the sum of their scores.
    scores: pl.DataFrame


def link_frame(links: Mapping[str, Iterable[Link]]) -> pl.LazyFrame:
    """Links in memory, by pair, in the form that the tables have."""
    beads = [(pair, bead) for pair, found in links.items() for bead in as_beads(found)]
    columns = {
        "pair": [pair for pair, _ in beads],
        "source": [list(bead.source) for _, bead in beads],
        "target": [list(bead.target) for _, bead in beads],
        "score": [float(bead.score) for _, bead in beads],
    }
    indices = pl.List(pl.Int32)
    return pl.LazyFrame(
        columns, {"pair": pl.String, "source": indices, "target": indices, "score": pl.Float64}
    )


def count(found: pl.LazyFrame, gold: pl.LazyFrame) -> Counts:
    # Collected, because all that follows must see the same row numbers.
    beads = _beads(found, gold).collect().lazy()
    cells = (
        beads.select("bead", "pair", "block", "source", "target", "found", "gold")
        .explode("source")
        .explode("target")
        .group_by("pair", "source", "target")
        .agg("bead", pl.col("block").min(), _FOUND.any(), _GOLD.any())
    )
    both = _FOUND & _GOLD
    overlapping = cells.filter(both).select(pl.col("bead").explode().unique(), shares=True)
    lax = both | pl.col("shares").fill_null(False)
    by_bead = (
        beads.join(overlapping, on="bead", how="left")
        .group_by("pair", "block")
        .agg(
            # As in the Vecalign paper, precision counts unmatched sentences and recall does not.
            *_sums("strict", both, _FOUND, both & _MATCHED, _GOLD & _MATCHED),
            *_sums("lax", _FOUND & lax, _FOUND, _GOLD & lax & _MATCHED, _GOLD & _MATCHED),
            *_sums("unmatched", *(flag & ~_MATCHED for flag in (both, _FOUND, both, _GOLD))),
        )
    )
    by_cell = cells.group_by("pair", "block").agg(*_sums("link", both, _FOUND, both, _GOLD))
    blocks = (
        by_bead.join(by_cell, on=["pair", "block"], how="left")
        .select("pair", "block", pl.col(COUNTS).fill_null(0))
        .sort("pair", "block")
    )
    score = pl.col("score").clip(0, 1)
    scores = (
        beads.filter(_FOUND)
        .group_by(step=(score * 10_000).round().cast(pl.Int32))
        .agg(links=pl.len().cast(pl.Int64), right=_GOLD.sum().cast(pl.Int64), score=score.sum())
    )
    return Counts(*pl.collect_all([blocks, scores]))


def _beads(found: pl.LazyFrame, gold: pl.LazyFrame) -> pl.LazyFrame:
    """Each distinct bead once, with who has it and the stretch of the pair where it lies."""
    key = ["pair", "source", "target"]
    source, target = pl.col("source").list.first(), pl.col("target").list.first()
    sources, targets = source.max().over("pair") + 1, target.max().over("pair") + 1
    blocks = (sources.fill_null(0) // _BLOCK_SENTENCES).clip(1, _MOST_BLOCKS)
    position = pl.coalesce(source / sources, target / targets)
    return (
        found.select(*key, "score", found=True)
        .join(gold.select(*key, gold=True), on=key, how="full", coalesce=True)
        .with_columns(
            _FOUND.fill_null(False),
            _GOLD.fill_null(False),
            block=(position * blocks).cast(pl.Int32),
        )
        .with_row_index("bead")
    )


def _sums(measure: str, *flags: pl.Expr) -> list[pl.Expr]:
    names = [name for name in COUNTS if name.startswith(measure)]
    return [flag.sum().cast(pl.Int64).alias(name) for name, flag in zip(names, flags, strict=True)]
