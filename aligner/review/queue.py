"""The doubtful links of a whole edition, the least sure first."""

from collections.abc import Collection
from typing import NamedTuple

import polars as pl

from aligner.core.alignment import Alignment
from aligner.core.document import PARATEXT
from aligner.tables import DOUBTFUL
from aligner.tables.kinds import role_of
from aligner.tables.tables import Tables


class Doubt(NamedTuple):
    pair: str
    # The link's first sentence: its side, 0 or 1, and its number.
    side: int
    sentence: int
    score: float

    @property
    def key(self) -> str:
        return f"{self.pair}/{self.side}/{self.sentence}"


class Progress(NamedTuple):
    # Links that an editor has decided, and doubtful ones that nobody has.
    decided: int = 0
    left: int = 0


_COLUMNS = "pair", "source", "target", "score", "corrected", "role"


class Queue:
    def __init__(self, tables: Tables) -> None:
        links = tables.links.select(_COLUMNS)
        self._schema, self._links = links.collect_schema(), _of_interest(links)

    def renew(self, pair: str, alignment: Alignment) -> None:
        rows = [
            (pair, list(link.source), list(link.target), link.score, link.corrected, role)
            for link in alignment.links
            if link.corrected or link.score < DOUBTFUL
            for role in [role_of(alignment, link)]
        ]
        self.drop([pair])
        own = _of_interest(pl.LazyFrame(rows, self._schema, orient="row"))
        self._links = pl.concat([self._links, own], rechunk=True)

    def drop(self, pairs: Collection[str]) -> None:
        self._links = self._links.filter(~pl.col("pair").is_in(list(pairs)))

    def least_sure(self, count: int) -> list[Doubt]:
        order = "score", "pair", "side", "sentence"
        doubts = self._links.filter(~pl.col("corrected")).bottom_k(count, by=order).sort(order)
        return list(map(Doubt._make, doubts.select(Doubt._fields).iter_rows()))

    @property
    def progress(self) -> Progress:
        decided = int(self._links["corrected"].sum())
        return Progress(decided, len(self._links) - decided)

    def progress_by_pair(self) -> dict[str, Progress]:
        corrected = pl.col("corrected")
        counts = self._links.group_by("pair").agg(corrected.sum(), left=(~corrected).sum())
        return {pair: Progress(*own) for pair, *own in counts.iter_rows()}


def _of_interest(links: pl.LazyFrame) -> pl.DataFrame:
    is_text = ~pl.col("role").fill_null("body").is_in(list(PARATEXT))
    return (
        links.filter(pl.col("corrected") | ((pl.col("score") < DOUBTFUL) & is_text))
        .select(
            "pair",
            "score",
            "corrected",
            side=(pl.col("source").list.len() == 0).cast(pl.Int8),
            sentence=pl.coalesce(pl.col("source").list.first(), pl.col("target").list.first()),
        )
        .collect()
    )
