"""Bring the stored evidence up to date: the index, each document's candidates, and their matches.

Each stage keeps what still holds, so a night does only what its changes call for.
"""

from collections.abc import Callable, Collection, Mapping, Sequence
from functools import partial
from typing import Protocol

import numpy as np
import polars as pl

from aligner.core.document import Version
from aligner.core.encodings import Array
from aligner.core.errors import InputError
from aligner.corpus.listing import Listing
from aligner.corpus.members import Member
from aligner.discovery.candidates import Sentences, Votes
from aligner.discovery.index import Index
from aligner.discovery.tasks import Comparison, Entry
from aligner.settings.recipe import Recipe
from aligner.store.output import Store
from aligner.store.parts import Draft, draft_of, merged, reuse
from aligner.store.previous import Previous
from aligner.store.record import Part, names_by_table
from aligner.store.staleness import digest_of, try_each
from aligner.tables.rows import to_table
from aligner.tables.schema import EVIDENCE
from aligner.text.bundle import measure


class Workers(Protocol):
    def work_off(
        self,
        items: Sequence[Entry | Comparison],
        sizes: Mapping[Version, int],
        store: Callable[[Draft], None],
    ) -> None:
        """Every item reaches `store`, done or failed."""

    def search(self, spans: Sequence[range], vectors: Array, index: Sentences) -> list[Votes]:
        """The votes of the documents that have these places among the vectors."""


class Evidence:
    def __init__(
        self, store: Store, previous: Previous, recipe: Recipe, workers: Callable[[], Workers]
    ) -> None:
        """`workers` is called only when there is work."""
        self._store, self._previous, self._recipe, self._workers = store, previous, recipe, workers
        self.parts: list[Part] = []
        # By document, or by two.
        self.failed: dict[str, str] = {}

    def index(self, members: Sequence[Member], listing: Listing) -> Index:
        entries = {name: Entry(name, version) for name, version, _ in members}
        versions = [member.version for member in members]
        measured = try_each(partial(measure, root=listing.root), versions, listing.root)
        wanted, sizes, errors = {}, {}, {}
        for entry, found in zip(entries.values(), measured, strict=True):
            if isinstance(found, InputError):
                errors[entry.name] = str(found)
            else:
                digest, sizes[entry.version] = found
                wanted[entry.name] = entry.fingerprint(self._recipe, digest)
        parts = self._previous.reuse(wanted, "document")
        if stale := [entries[name] for name in wanted]:
            with listing.fetched(entry.version for entry in stale):
                self._workers().work_off(stale, sizes, partial(self._add, parts))
        errors |= {name: error for part in parts for name, error in part.errors.items()}
        self.failed |= {name: listing.without_folders(error) for name, error in errors.items()}
        # As a pair does, a document that fails keeps its last good rows.
        earlier = [part for part in self._previous.parts if "index" in part.sizes]
        good = {name: made for part in earlier for name, made in part.succeeded.items()}
        kept = {name: good[name] for name in errors if name in good}
        parts = merged(self._store, parts) + reuse(self._store, earlier, kept, "document")
        self.parts += parts
        return Index(self._store, parts)

    def candidates(self, index: Index) -> pl.DataFrame:
        """A new document looks for the old ones, so these need not look again."""
        wanted = {name: digest_of(["votes", made]) for name, made in index.fingerprints.items()}
        # One that comes back after an absence must look again, since the new ones missed it.
        basis = digest_of(sorted(wanted.values()))
        parts = self._previous.reuse(wanted, "document", basis)
        if wanted:
            asked = [name for name in index.names if name in wanted and index.spans[name]]
            spans = [index.spans[name] for name in asked]
            votes = self._workers().search(spans, *index.searched()) if asked else []
            rows = [
                (name, [index.names[p] for p in partners], _numbers(index, name, formulas))
                for name, (partners, formulas) in zip(asked, votes, strict=True)
            ]
            # As one part: how neighbours are sought depends on how many ask at once.
            table = to_table(rows, EVIDENCE["candidates"])
            part = Part(key="document", fingerprints=wanted, basis=basis)
            self._add(parts, draft_of(part, {"candidates": table}))
        return self._keep(parts, "candidates")

    def matches(self, couples: Collection[tuple[str, str]], index: Index) -> pl.DataFrame:
        comparisons, recipe_digest = {}, self._recipe.digest
        for couple in sorted(couples):
            name, made = digest_of(couple), [index.fingerprints[one] for one in couple]
            shorter, longer = sorted(index.about[one]["characters"] for one in couple)
            # Of a much longer text, the decoder reads little.
            size, fingerprint = shorter + longer // 8, digest_of([recipe_digest, made])
            comparisons[name] = Comparison(name, fingerprint, *couple, size, index.document)
        wanted = {name: one.fingerprint for name, one in comparisons.items()}
        parts = self._previous.reuse(wanted, "comparison")
        if stale := [comparisons[name] for name in wanted]:
            self._workers().work_off(stale, {}, partial(self._add, parts))
        for name, error in (item for part in parts for item in part.errors.items()):
            self.failed[f"{comparisons[name].source} with {comparisons[name].target}"] = error
        return self._keep(parts, "matches")

    def _add(self, parts: list[Part], draft: Draft) -> None:
        parts.append(self._store.write_part(*draft))

    def _keep(self, parts: list[Part], table: str) -> pl.DataFrame:
        parts = merged(self._store, parts)
        self.parts += parts
        return self._store.tables(names_by_table(parts)).scan(table).collect()


def _numbers(index: Index, name: str, places: Sequence[int]) -> list[int]:
    """From places among a document's searched sentences to their numbers in it."""
    rows = index.telling[np.array(places, np.int64) + index.spans[name].start]
    return (rows - index.starts[index.numbers[name]]).tolist()
