"""Read, evaluate and export the results of a run."""

import os
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from typing import Any

import msgspec
import polars as pl

from aligner.api.aligned import AlignedPair
from aligner.core.document import Pair
from aligner.core.errors import AlignerError, InputError
from aligner.core.locations import Location
from aligner.evaluation.accuracy import Accuracy, score_confirmed, score_tables
from aligner.evaluation.statistics import Statistics, statistics
from aligner.export.cleaning import Cleaner
from aligner.export.folder import ForeignFileError, OutputFolder
from aligner.export.formats import FORMATS, check_request, render
from aligner.export.whole import Export, write_whole
from aligner.store.output import Store, read_run
from aligner.store.record import INTERNAL, Run
from aligner.tables.tables import Tables


@dataclass(frozen=True, repr=False, kw_only=True)
class Results(Tables):
    """One complete run: a lazy frame a table. It stays the same while later runs publish."""

    run: Run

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
    tables = Store(location).tables(run.tables)
    return Results(tables.files, tables.fetch, run=run)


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


def write_export(
    results: Results | Location,
    to: Location,
    *,
    format: str,
    min_confidence: float = 0,
    one_file: bool = False,
    keep: Collection[str] = (),
    progress: Callable[[int, int], None] | None = None,
) -> Export:
    """Write each aligned pair as `ID.EXT` in the folder `to`, and return the files' paths.

    A pair that the format cannot hold, or whose file would replace one that no export wrote,
    raises an error once the others are written.

    With `one_file`, and for Parquet, `to` names one file for the whole corpus. That is cleaned by
    all rules but those in `keep`.
    """
    one_file = one_file or format == "parquet"
    check_request(format, min_confidence, one_file, keep)
    results, written, problems = opened(results), [], []

    def advance(done: int) -> None:
        if progress:
            progress(done, results.run.with_links)

    if one_file:
        cleaner = Cleaner(min_confidence, keep)
        return write_whole(results, os.fspath(to), format, cleaner, results.run.inputs, advance)
    with OutputFolder(to, "export", results.run.inputs) as folder:
        for done, (pair, alignment) in enumerate(results.alignments(wording=False), 1):
            name = pair.id + FORMATS[format].extension
            try:
                written += folder.write(render(format, pair, alignment, name, min_confidence))
            except (InputError, ForeignFileError) as error:
                problems.append(str(error))
            advance(done)
    if problems:
        raise AlignerError("\n".join([*problems, f"The other pairs are in {folder.location}."]))
    return Export(written)


def opened(results: Results | Location) -> Results:
    return results if isinstance(results, Results) else read_results(results)
