"""How much each two documents share, and how much of that is theirs alone."""

from typing import NamedTuple

import numpy as np
import polars as pl

from aligner.core.encodings import Array
from aligner.discovery.index import Index
from aligner.tables.schema import SIDES

# What more documents have than this weighs no less, so that a work may have many versions.
_MOST_PARTNERS = 8
# Versions differ in this share of their particulars too.
_USUAL_EXCHANGE = 0.1


class Overlap(NamedTuple):
    source: str
    target: str
    links: int
    # Of each side's tokens, each counted by the score of its link.
    source_share: float
    target_share: float
    # The shares' geometric mean, less what speaks for a template.
    likeness: float

    @property
    def share(self) -> float:
        return float((self.source_share * self.target_share) ** 0.5)


def linked_sentences(matches: pl.DataFrame, index: Index) -> pl.DataFrame:
    """A row for each sentence of each link: its `row` in the index, and the `other` document."""

    def side_of(side: str, other: str) -> pl.DataFrame:
        own, theirs = (
            pl.col(f"{one}_document").replace_strict(index.numbers, return_dtype=pl.Int64)
            for one in (side, other)
        )
        return matches.select(
            "comparison",
            "run",
            "link",
            "score",
            side=pl.lit(side),
            own=own,
            other=theirs,
            number=side,
        ).explode("number")

    cells = pl.concat([side_of(*SIDES), side_of(*SIDES[::-1])])
    return cells.with_columns(row=index.starts[cells["own"]] + cells["number"].to_numpy())


def overlaps_of(
    matches: pl.DataFrame, cells: pl.DataFrame, formulas: Array, index: Index
) -> list[Overlap]:
    """`formulas` are rows of the index."""
    sure = cells.filter(pl.col("score") >= 0.5).select("row", "other").unique()
    partners = np.bincount(sure["row"], minlength=len(index.tokens))
    partners[formulas] = _MOST_PARTNERS
    # A sentence that many documents have says little about any two of them.
    weights = index.tokens / partners.clip(1, _MOST_PARTNERS)
    best = cells.group_by("comparison", "side", "own", "row").agg(pl.col("score").max()).sort("row")

    def share(amounts: Array) -> Array:
        totals = np.bincount(index.documents, amounts, len(index.names))
        return best["score"].to_numpy() * amounts[best["row"]] / totals[best["own"]]

    shares = (
        best.with_columns(share=share(index.tokens), rare=share(weights))
        .group_by("comparison", "side")
        .agg(pl.col("share", "rare").sum())
        .rows_by_key(["comparison", "side"], unique=True)
    )
    overlaps = []
    compared = matches.group_by("comparison", "source_document", "target_document", "exchanged")
    for key, source, target, exchanged, links in compared.len().iter_rows():
        (ours, our_rare), (theirs, their_rare) = (shares[key, side] for side in SIDES)
        # Of a template, both pages have their own matter. A revision alone may have new text.
        unframed = min(max(our_rare / ours, their_rare / theirs), 1)
        likeness = (ours * theirs) ** 0.5 * unframed - max(exchanged - _USUAL_EXCHANGE, 0)
        overlaps.append(Overlap(source, target, links, round(ours, 6), round(theirs, 6), likeness))
    return sorted(overlaps, key=lambda one: (index.numbers[one.source], index.numbers[one.target]))
