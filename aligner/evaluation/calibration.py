"""Whether scores mean what they say, from the counts for each score (`Counts.scores`)."""

import polars as pl

_LINKS, _RIGHT = pl.col("links"), pl.col("right")


def calibration_error(scores: pl.DataFrame) -> float:
    """The gap between score and strict accuracy in ten equal bins, weighted by their size."""
    return (
        scores.lazy()
        .group_by((pl.col("step") // 1000).clip(0, 9))
        .agg(gap=(pl.col("score").sum() - _RIGHT.sum()).abs(), links=_LINKS.sum())
        .select(pl.col("gap").sum() / _LINKS.sum().clip(1))
        .collect()
        .item()
    )


def errors_in_least_sure_tenth(scores: pl.DataFrame) -> float | None:
    """The share of all errors; None without any. Equal scores at the edge count in proportion."""
    errors = _LINKS - _RIGHT
    inside = ((_LINKS.sum() / 10 - (_LINKS.cum_sum() - _LINKS)) / _LINKS).clip(0, 1)
    return (
        scores.lazy()
        .group_by("step")
        .agg(_LINKS.sum(), _RIGHT.sum())
        .sort("step")
        .select(((errors * inside).sum() / errors.sum()).fill_nan(None))
        .collect()
        .item()
    )
