"""How much each two documents share, and how much of that is theirs alone."""

from typing import NamedTuple

import numpy as np
import polars as pl

from aligner.core.encodings import Array
from aligner.core.groups import Groups
from aligner.discovery.index import Index
from aligner.tables.schema import SIDES

# What more documents have than this weighs no less, so that a work may have many versions.
_MOST_PARTNERS = 8
# Documents of this likeness count as one among the partners of a sentence.
_PLAIN_VERSIONS = 0.6
# Versions differ in this share of their particulars too.
_USUAL_EXCHANGE = 0.05
# Two pages have just a frame in common if less than the first share of each is theirs alone, and
# more than the second is in no other document. Their likeness then counts half.
_NOTHING, _OWN_MATTER = 0.03, 0.2
# From so many links on, it counts how far they reach, and whether both texts open with them.
_MANY_LINKS, _OPENING_BONUS = 15, 0.25


class Overlap(NamedTuple):
    source: str
    target: str
    links: int
    # Of each side's tokens, each counted by the score of its link.
    source_share: float
    target_share: float
    # The shares' geometric mean, and more where the links lie as those of a revision do.
    share: float
    # That, less what speaks for a template.
    likeness: float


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
    # The first round finds the plain versions, so that the second can count them as one.
    families: Groups[int] = Groups()
    everyone = np.arange(len(index.names))
    for one in _overlaps(matches, cells, formulas, index, everyone):
        if one.likeness > _PLAIN_VERSIONS:
            families.join((index.numbers[one.source], index.numbers[one.target]))
    leaders = np.array([families.of(number)[0] for number in everyone.tolist()], np.int64)
    return _overlaps(matches, cells, formulas, index, leaders)


def _overlaps(
    matches: pl.DataFrame, cells: pl.DataFrame, formulas: Array, index: Index, families: Array
) -> list[Overlap]:
    sure = cells.filter(pl.col("score") >= 0.5)
    sure = sure.with_columns(own=families[sure["own"]], other=families[sure["other"]])
    sure = sure.filter(pl.col("own") != pl.col("other")).select("row", "other").unique()
    partners = np.bincount(sure["row"], minlength=len(index.tokens))
    partners[formulas] = _MOST_PARTNERS
    # A sentence that many documents have says little about any two of them.
    weights = index.tokens / partners.clip(1, _MOST_PARTNERS)
    best = cells.group_by("comparison", "side", "own", "row").agg(pl.col("score").max()).sort("row")

    def totals(amounts: Array) -> Array:
        return np.bincount(index.documents, amounts, len(index.names))[best["own"]]

    def share(amounts: Array) -> Array:
        return best["score"].to_numpy() * amounts[best["row"]] / totals(amounts)

    best = best.with_columns(share=share(index.tokens), rare=share(weights))
    theirs_alone = (pl.col("share") * pl.col("private")).sum()
    own_matter = totals(index.tokens * (partners == 0)) / totals(index.tokens)
    shares = (
        best.with_columns(private=partners[best["row"]] <= 1, matter=own_matter)
        .group_by("comparison", "side")
        .agg(
            pl.col("share", "rare").sum(),
            framed=(theirs_alone < _NOTHING) & (pl.col("matter").first() > _OWN_MATTER),
        )
        .rows_by_key(["comparison", "side"], unique=True)
    )
    overlaps, extents = [], _extents(cells, index)
    compared = matches.group_by("comparison", "source_document", "target_document", "exchanged")
    for key, source, target, exchanged, links in compared.len().iter_rows():
        (ours, theirs), (our_rare, their_rare), framed = zip(
            *(shares[key, side] for side in SIDES), strict=True
        )
        # Of a template, both pages have their own matter. A revision alone may have new text.
        unframed = min(max(our_rare / ours, their_rare / theirs), 1) / (1 + all(framed))
        both = (ours * theirs) ** 0.5
        if links >= _MANY_LINKS:
            (our_reach, our_first), (their_reach, their_first) = (extents[key, s] for s in SIDES)
            reach, opens = (our_reach * their_reach) ** 0.5, max(our_first, their_first) <= 1
            both = max(both + _OPENING_BONUS * opens * (1 - both), (both + reach) / 2)
        likeness = both * unframed - max(exchanged - _USUAL_EXCHANGE, 0)
        rounded = round(ours, 6), round(theirs, 6)
        overlaps.append(Overlap(source, target, links, *rounded, both, likeness))
    return sorted(overlaps, key=lambda one: (index.numbers[one.source], index.numbers[one.target]))


def _extents(cells: pl.DataFrame, index: Index) -> dict[tuple[str, str], tuple[float, int]]:
    """By comparison and side: the share of the sentences that lie within runs, and the first."""
    number = pl.col("number")
    runs = cells.group_by("comparison", "side", "own", "run").agg(
        first=number.min(), size=number.max() - number.min() + 1
    )
    runs = runs.with_columns(size=runs["size"] / np.diff(index.starts)[runs["own"]])
    sides = runs.group_by("comparison", "side").agg(
        pl.col("size").sum().clip(0, 1), pl.col("first").min()
    )
    return sides.rows_by_key(["comparison", "side"], unique=True)
