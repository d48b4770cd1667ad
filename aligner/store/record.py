"""What the store keeps beside the tables, as JSON. docs/nightly.md describes the fields."""

from collections.abc import Iterable
from datetime import datetime
from typing import Any, Literal

import msgspec


class Part(msgspec.Struct, frozen=True, kw_only=True):
    """The receipt for one Parquet file in each of some tables. It is written after them."""

    name: str = ""
    # The column that `fingerprints` is keyed by.
    key: Literal["pair", "work"] = "pair"
    # What the rows were made from. Empty for a failure that the next run should try again.
    fingerprints: dict[str, str] = {}
    errors: dict[str, str] = {}
    warnings: dict[str, list[str]] = {}
    # Bytes, by table.
    sizes: dict[str, int] = {}
    precisions: list[str] = []
    cache_packs: list[str] = []

    @property
    def succeeded(self) -> dict[str, str]:
        return {key: made for key, made in self.fingerprints.items() if key not in self.errors}


def names_by_table(parts: Iterable[Part]) -> dict[str, list[str]]:
    names: dict[str, list[str]] = {}
    for part in parts:
        for table in part.sizes:
            names.setdefault(table, []).append(part.name)
    return names


class Run(msgspec.Struct, frozen=True, kw_only=True):
    """One complete result, and how it differs from the one before."""

    format: int
    # Sorts by the time of the start.
    id: str
    previous: str | None
    started: datetime
    finished: datetime
    # By stage, and `total`.
    seconds: dict[str, float]
    signature: str
    recipe: dict[str, Any]
    # The number types that the models computed in.
    precisions: list[str]
    # What this run asked of the models: sentences encoded and cached, LLM tokens and so on.
    usage: dict[str, float]
    pairs: int
    added: list[str]
    changed: list[str]
    removed: list[str]
    failed: dict[str, str]
    warnings: dict[str, list[str]]
    links_added: int
    links_removed: int
    # Strict F1 of the run before and of this one, on the gold pairs that both aligned.
    f1: tuple[float, float] | None
    # The names of the parts, by table.
    tables: dict[str, list[str]]

    @property
    def parts(self) -> list[str]:
        return list(dict.fromkeys(name for names in self.tables.values() for name in names))

    def __repr__(self) -> str:
        return f"<Run {self.id}: {self.pairs} pairs, {len(self.failed)} failed>"
