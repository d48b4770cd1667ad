"""Read and evaluate the results of a run."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import Any

import msgspec
import polars as pl

from aligner.api.aligned import AlignedPair
from aligner.core.document import Pair
from aligner.core.locations import Location
from aligner.evaluation.accuracy import Accuracy, score_confirmed, score_tables
from aligner.evaluation.statistics import Statistics, statistics
from aligner.store.output import Store, read_run
from aligner.store.record import INTERNAL, Run
from aligner.tables.tables import Tables


@dataclass(frozen=True, repr=False, kw_only=True)
class Results(Tables):
    """One complete run: a lazy frame a table. It stays the same while later runs publish."""

    run: Run
    location: str

    @property
    def changes(self) -> pl.LazyFrame:
        return self.scan("changes")

    def alignments(
        self, pairs: Collection[str] | None = None, *, wording: bool = True
    ) -> Iterator[tuple[Pair, AlignedPair]]:
        """Without `wording` they are read faster, and their `words` are empty."""
        for pair, alignment in super().alignments(pairs, wording=wording):
            yield pair, AlignedPair.of(pair, alignment)

    def alignment(self, pair: str) -> AlignedPair:
        found = super().alignment(pair)
        assert isinstance(found, AlignedPair)
        return found

    def __repr__(self) -> str:
        return f"<Results of {self.run.pairs} pairs, {len(self.run.failed)} failed>"


@dataclass(frozen=True, repr=False)
class Evaluation:
    run: Run
    statistics: Statistics
    # Against the corpus's gold; None where it has none.
    gold: Accuracy | None
    # Against the links that an editor has confirmed; None where there are none.
    confirmed: Accuracy | None
    # For each pair whose links differ from the run before: how many were added and removed.
    changes: pl.DataFrame

    def to_dict(self) -> dict[str, Any]:
        """What `aligner evaluate --json` prints."""
        plain = msgspec.to_builtins(self, enc_hook=pl.DataFrame.to_dicts)
        plain["run"] = {name: value for name, value in plain["run"].items() if name not in INTERNAL}
        return plain

    def __repr__(self) -> str:
        f1 = f", strict F1 {self.gold.pooled['strict_f1']:.3f}" if self.gold else ""
        return f"<Evaluation of {self.run.pairs} pairs{f1}>"


def read_results(location: Location) -> Results:
    """The latest complete run in the `out` of `aligner.run`: a path or a URI."""
    run = read_run(location)
    store = Store(location)
    tables = store.tables(run.tables)
    return Results(tables.files, tables.fetch, run=run, location=store.location)


def evaluate(results: Results | Location) -> Evaluation:
    results = opened(results)
    changes = (
        results.changes.group_by("pair")
        .agg((pl.col("status") == status).sum().alias(status) for status in ("added", "removed"))
        .sort(pl.col("added") + pl.col("removed"), "pair", descending=[True, False])
    )
    return Evaluation(
        results.run,
        statistics(results),
        score_tables(results),
        score_confirmed(results),
        changes.collect(),
    )


def opened(results: Results | Location) -> Results:
    return results if isinstance(results, Results) else read_results(results)
