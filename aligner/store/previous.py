"""The run that an update starts from."""

import logging
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING, Any

from aligner.core import files
from aligner.core.document import Pair, Version
from aligner.corpus.table import faulty
from aligner.store.output import DamagedPartError, Store
from aligner.store.parts import read_table, reuse
from aligner.store.record import Part, names_by_table
from aligner.tables.schema import SIDES

if TYPE_CHECKING:
    import polars as pl

log = logging.getLogger(__name__)


class Previous:
    def __init__(self, store: Store) -> None:
        self._store = store
        self.run = store.current()
        # Those that are not damaged.
        self.parts: list[Part] = []
        # By pair. Empty where its rows are damaged.
        self.fingerprints: dict[str, str] = {}
        self._receipts: list[Part] = []
        names = self.run.parts if self.run else []
        for part, damage in files.map_at(store.location, self._check, names):
            if damage:
                log.warning("%s is damaged or missing. Its rows are made again.", damage.location)
            elif part:
                self.parts.append(part)
            if part and part.key == "pair" and part.fingerprints:
                self._receipts.append(part)
                lost = dict.fromkeys(part.fingerprints, "")
                self.fingerprints |= lost if damage else part.fingerprints

    def _check(self, name: str) -> tuple[Part | None, DamagedPartError | None]:
        if part := self._store.receipt(name):
            return part, self._store.damage(part)
        return None, DamagedPartError(self._store.path("parts", f"{name}.json"))

    def reuse(self, wanted: dict[str, str], key: str, basis: str = "") -> list[Part]:
        """Keep what the last run made, then what any other did. Those found leave `wanted`."""
        parts = reuse(self._store, self.parts, wanted, key)
        if wanted:
            others = [part for part in self._store.whole_parts() if part.basis == basis]
            parts += reuse(self._store, others, wanted, key, checked=False)
        return parts

    def table(self, name: str) -> "pl.DataFrame":
        return self._store.tables(names_by_table(self.parts)).scan(name).collect()

    @property
    def pair_parts(self) -> list[Part]:
        return [part for part in self.parts if part.key == "pair" and part.fingerprints]

    @cached_property
    def rows(self) -> dict[str, dict[str, Any]]:
        """The table `pairs`, by pair. Most runs do without it."""
        rows: dict[str, dict[str, Any]] = {}
        for part in self._receipts:
            with suppress(DamagedPartError):
                table = read_table(self._store, part, "pairs")
                rows |= {row["pair"]: row for row in table.to_pylist()}
        return rows

    def pairs_behind(self, fault: str, root: str) -> Iterator[Pair]:
        """The pairs with links, as they fail if they are missing while a row cannot be read."""
        error = (
            f"Its row is missing, and may be one that cannot be read. {fault} If the pair was "
            "removed, run with --allow-loss."
        )
        for part in self.pair_parts:
            for row in read_table(self._store, part, "pairs").to_pylist():
                if row["status"] == "ok" or row["outdated"]:
                    source, target = (faulty(row[f"{side}_version"], error) for side in SIDES)
                    yield Pair(row["pair"], row["work"], source, target, root=root)

    def pairs_in(self, broken: Mapping[str, str], root: str) -> list[Pair]:
        """The pairs of works whose versions can no longer be told, as their file is broken.

        Each names a member of that file, and so fails with the file's error.
        """
        pairs = []
        for key, row in self.rows.items() if broken else ():
            if location := broken.get(row["work"]):
                member = (f"{location}#member=1",)
                source, target = (Version(row[f"{side}_version"], member) for side in SIDES)
                named = row["source_files"] + row["target_files"]
                if any("#member=" in name for name in named):
                    pairs.append(Pair(key, row["work"], source, target, root=root))
        return pairs
