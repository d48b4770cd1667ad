"""One run's changes to an output: keep the rows that still hold, take new ones, and publish."""

import time
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import UTC, datetime

import msgspec
import pyarrow as pa

from aligner.core.document import Pair
from aligner.core.errors import AlignerError
from aligner.settings.recipe import Recipe
from aligner.store.output import Store, new_name
from aligner.store.parts import Draft, draft_of, draft_pairs, reuse
from aligner.store.record import Part, Run, names_by_table
from aligner.store.staleness import Survey
from aligner.store.synopses import synopsis_parts
from aligner.tables.rows import Outcome
from aligner.tables.schema import CHANGES, FORMAT_VERSION, SYNOPSIS


class Update:
    def __init__(self, store: Store, pairs: Sequence[Pair], recipe: Recipe) -> None:
        self.parts: list[Part] = []
        self._store, self._pairs, self._recipe = store, pairs, recipe
        self._id, self._started = new_name(), datetime.now(UTC)
        self._seconds: dict[str, float] = {}
        self._previous = store.current()
        self._before = store.whole_parts(self._previous.parts) if self._previous else []

    @contextmanager
    def timing(self, stage: str) -> Iterator[None]:
        started = time.monotonic()
        yield
        self._seconds[stage] = round(time.monotonic() - started, 3)

    def find_stale(self, survey: Survey) -> list[Pair]:
        """Keep what the last run made, then what any other did, and return the rest."""
        wanted = dict(survey.fingerprints)
        self.parts += reuse(self._store, self._before, wanted, "pair")
        if wanted:
            self.parts += reuse(self._store, self._store.whole_parts(), wanted, "pair")
        unreadable = [pair for pair in self._pairs if pair.id in survey.errors]
        if outcomes := [Outcome(pair, error=survey.errors[pair.id]) for pair in unreadable]:
            self.add(draft_pairs(outcomes, {}))
        return [pair for pair in self._pairs if pair.id in wanted]

    def add(self, draft: Draft) -> None:
        """From here on these pairs survive the end of this process."""
        self.parts.append(self._store.write_part(*draft))

    def publish(self, usage: Mapping[str, float]) -> Run:
        order = {pair.id: number for number, pair in enumerate(self._pairs)}
        after = sorted(self.parts, key=lambda part: min(order[key] for key in part.fingerprints))
        before = [part for part in self._before if part.key == "pair"]
        old = {key: made for part in before for key, made in part.fingerprints.items()}
        old_aligned = {key for part in before for key in part.succeeded}
        aligned = {key: made for part in after for key, made in part.succeeded.items()}
        failed = {key: error for part in after for key, error in part.errors.items()}
        if old_aligned and not aligned:
            key, error = next(iter(failed.items()))
            raise AlignerError(
                f"Not one pair could be aligned, so the last run's tables stay. {key}: {error}"
            )
        changed = [key for key, made in aligned.items() if old.get(key, made) != made]
        redone = old_aligned.intersection(changed)

        with self.timing("compare"):
            synopses = synopsis_parts(self._store, self._pairs, after, self._before)
            changes, counts = self._changes(before, after, redone)
            f1 = self._f1(before, after, old_aligned & aligned.keys()) if redone else None
        tables = names_by_table([*after, *synopses, *changes])
        # A glob that matches no file is an error in most readers.
        for name, schema in (("synopsis", SYNOPSIS), ("changes", CHANGES)):
            if name not in tables:
                empty = draft_of(Part(), {name: pa.Table.from_batches([], schema)})
                tables[name] = [self._store.write_part(*empty).name]

        finished = datetime.now(UTC)
        run = Run(
            format=FORMAT_VERSION,
            id=self._id,
            previous=self._previous.id if self._previous else None,
            started=self._started,
            finished=finished,
            seconds=self._seconds | {"total": round((finished - self._started).total_seconds(), 3)},
            signature=self._recipe.signature,
            recipe=msgspec.json.decode(msgspec.json.encode(self._recipe)),
            precisions=sorted({precision for part in after for precision in part.precisions}),
            usage=dict(usage),
            pairs=len(self._pairs),
            added=[key for key in aligned if key not in old],
            changed=changed,
            removed=[key for key in old if key not in order],
            failed=failed,
            warnings={key: texts for part in after for key, texts in part.warnings.items()},
            links_added=counts["added"],
            links_removed=counts["removed"],
            f1=f1,
            tables=tables,
        )
        self._store.publish(run)
        return run

    def _changes(
        self, before: Sequence[Part], after: Sequence[Part], redone: Collection[str]
    ) -> tuple[list[Part], Counter[str]]:
        parts, counts = [], Counter[str]()
        if redone:
            from aligner.store.changes import changed_links

            for table in changed_links(self._store, before, after, redone):
                if len(table):
                    counts.update(table["status"].to_pylist())
                    parts.append(self._store.write_part(*draft_of(Part(), {"changes": table})))
        return parts, counts

    def _f1(
        self, before: Sequence[Part], after: Sequence[Part], common: Collection[str]
    ) -> tuple[float, float] | None:
        """On the same pairs both times: adding a hard pair is no drop."""
        import polars as pl

        from aligner.evaluation.accuracy import score_tables

        both = [self._store.tables(names_by_table(parts)) for parts in (before, after)]
        with_gold = (one.pairs.filter(pl.col("gold_links") > 0).collect()["pair"] for one in both)
        chosen = set(common).intersection(*with_gold)
        then, now = (score_tables(tables, chosen) if chosen else None for tables in both)
        return (then.pooled["strict_f1"], now.pooled["strict_f1"]) if then and now else None
