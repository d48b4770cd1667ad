"""What the store keeps beside the tables, as JSON. docs/nightly.md describes the fields."""

import re
import zlib
from collections.abc import Iterable
from datetime import datetime
from typing import Any, Literal

import msgspec

from aligner.store.origin import Origin

# Of one pair's beads: those found that are right, all found, the gold's that are found, all gold.
Tally = tuple[int, int, int, int]

# The fields of a run that are of no use to a reader.
INTERNAL = ("tables", "tallies", "accepted", "attached", "dismissed", "folders", "inputs", "origin")

_CHECKSUM = re.compile(rb',"checksum":(\d+)\}')


class Part(msgspec.Struct, frozen=True, kw_only=True):
    """The receipt for one Parquet file in each of some tables. It is written after them."""

    name: str = ""
    # The column that `fingerprints` is keyed by.
    key: Literal["pair", "work", "document", "comparison", "corpus"] = "pair"
    # What the rows were made from. Empty for a failure that the next run should try again.
    fingerprints: dict[str, str] = {}
    errors: dict[str, str] = {}
    # For a failed pair that keeps its last good rows: what those were made from.
    outdated: dict[str, str] = {}
    warnings: dict[str, list[str]] = {}
    gold_errors: dict[str, str] = {}
    release: str = ""
    # Where the rows depend on the rest of the corpus too: a digest of that.
    basis: str = ""
    # By table.
    sizes: dict[str, int] = {}
    digests: dict[str, str] = {}
    precisions: list[str] = []
    cache_packs: list[str] = []

    @property
    def succeeded(self) -> dict[str, str]:
        return {key: made for key, made in self.fingerprints.items() if key not in self.errors}

    @property
    def results(self) -> dict[str, str]:
        """What the links were made from, for each pair that has any."""
        return self.succeeded | self.outdated


def encode_receipt(part: Part) -> bytes:
    fields = msgspec.json.encode(part).removesuffix(b"}")
    return b'%b,"checksum":%d}' % (fields, zlib.crc32(fields))


def decode_receipt(data: bytes) -> Part | None:
    """None if it is damaged. Those of the first release have neither checksum nor digests."""
    try:
        part = msgspec.json.decode(data, type=Part)
    except (msgspec.DecodeError, UnicodeError):
        return None
    if found := _CHECKSUM.search(data, len(data) - 24):
        return part if zlib.crc32(data[: found.start()]) == int(found[1]) else None
    return None if part.digests else part


def names_by_table(parts: Iterable[Part]) -> dict[str, list[str]]:
    names: dict[str, list[str]] = {}
    for part in parts:
        for table in part.sizes:
            names.setdefault(table, []).append(part.name)
    return names


class Found(msgspec.Struct, frozen=True, kw_only=True):
    """What discovery found in the whole corpus."""

    documents: int
    # Those with several versions, and the documents that have no other.
    works: int
    alone: int
    # The documents that lie inside one of another work, each with those that hold it.
    inside: dict[str, list[str]]
    # None without `reuse`. Formulas are the shared runs that were left out as such.
    passages: int | None
    formulas: int | None
    # By document, or by two: why it could not be read, or they could not be compared.
    failed: dict[str, str]
    # Its name in the output; None where the corpus gives the works.
    manifest: str | None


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
    # The failed pairs whose last good result is in the tables.
    outdated: list[str] = []
    warnings: dict[str, list[str]]
    # By file: why these corrections or this gold are not applied.
    detached: dict[str, str] = {}
    # By work: why its versions could not be aligned beyond its pairs.
    uncollated: dict[str, str] = {}
    found: Found | None = None
    links_added: int
    links_removed: int
    # Strict F1 of the last accepted result and of this one, on the gold pairs that both have.
    f1: tuple[float, float] | None
    # The names of the parts, by table.
    tables: dict[str, list[str]]

    # The rest is what the next run must know. It is None in records of the first release.
    tallies: dict[str, Tally] = {}
    accepted: dict[str, Tally] | None = None
    # By pair: its gold and corrections, those that have gone too.
    attached: dict[str, dict[str, str]] | None = None
    # By pair and file: the ids of its decisions, those that have gone too.
    decisions: dict[str, dict[str, list[str]]] = {}
    # Files that fit no pair, with the user's consent.
    dismissed: list[str] = []
    # Those below the corpus's that hold texts.
    folders: list[str] | None = None
    # Digests of the places of inputs that a report or an export might take for its own.
    inputs: list[str] = []
    origin: Origin | None = None

    @property
    def with_links(self) -> int:
        return self.pairs - len(self.failed) + len(self.outdated)

    @property
    def parts(self) -> list[str]:
        return list(dict.fromkeys(name for names in self.tables.values() for name in names))

    def __repr__(self) -> str:
        return f"<Run {self.id}: {self.pairs} pairs, {len(self.failed)} failed>"
