"""Agreement between two annotations of the same texts."""

from collections.abc import Iterable, Mapping

import polars as pl

from aligner.core.alignment import Link
from aligner.evaluation.counts import link_frame


def kappa(pairs: Mapping[str, tuple[Iterable[Link], Iterable[Link]]]) -> float:
    """Cohen's kappa over `{pair: (first, second)}`.

    Each source sentence is an item, and its set of targets the label. A sentence that one
    annotation leaves out is unmatched there.
    """
    first, second = (_labels({pair: both[i] for pair, both in pairs.items()}) for i in (0, 1))
    items = (
        first.join(second, on=["pair", "source"], how="full", coalesce=True)
        .select(first=pl.col("label").fill_null(""), second=pl.col("label_right").fill_null(""))
        .cache()
    )
    shares = (
        items.group_by(label=side).len().select("label", pl.col("len") / pl.col("len").sum())
        for side in ("first", "second")
    )
    by_chance = next(shares).join(next(shares), on="label")
    observed, expected = (
        frame.item()
        for frame in pl.collect_all(
            [
                items.select((pl.col("first") == pl.col("second")).mean().fill_null(1)),
                by_chance.select((pl.col("len") * pl.col("len_right")).sum()),
            ]
        )
    )
    return 1.0 if observed == 1 else (observed - expected) / (1 - expected)


def _labels(links: Mapping[str, Iterable[Link]]) -> pl.LazyFrame:
    """Having no counterpart is the same label in every pair; the others belong to one pair."""
    targets = pl.col("target").list.unique().list.sort().cast(pl.List(pl.String)).list.join(" ")
    return (
        link_frame(links)
        .explode("source")
        .group_by("pair", "source")
        .agg(pl.col("target").explode())
        .select("pair", "source", label=pl.when(targets != "").then(targets + ":" + pl.col("pair")))
    )
