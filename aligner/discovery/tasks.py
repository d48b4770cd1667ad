"""The work that discovery hands out, and the parts that come back."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import pyarrow as pa

from aligner.core.document import Document, Version
from aligner.discovery.comparing import Shared
from aligner.discovery.indexed import Indexed
from aligner.settings.recipe import METHOD_VERSION, Recipe
from aligner.store.parts import Draft, draft_of
from aligner.store.readers import readers_digest
from aligner.store.record import Part
from aligner.store.staleness import columns_of, digest_of
from aligner.tables.rows import to_table
from aligner.tables.schema import EVIDENCE

# Raise it when the same documents come to give other vectors, candidates or matches.
DISCOVERY_VERSION = 4


@dataclass(frozen=True)
class Entry:
    """A document to put into the index."""

    name: str
    version: Version

    def fingerprint(self, recipe: Recipe, digest: str) -> str:
        return digest_of([_code_digest(), recipe.reading, recipe.model, self.name, digest])


@cache
def _code_digest() -> str:
    columns = map(columns_of, EVIDENCE)
    return digest_of([DISCOVERY_VERSION, METHOD_VERSION, readers_digest(), *columns])


@dataclass(frozen=True)
class Comparison:
    """Two documents to compare. They are fetched from the index when their turn comes."""

    name: str
    fingerprint: str
    source: str
    target: str
    # In bytes of text.
    size: int
    fetch: Callable[[str], Indexed]


class IndexOrder(NamedTuple):
    entry: Entry
    fingerprint: str


class ComparisonOrder(NamedTuple):
    name: str
    fingerprint: str
    source: Indexed
    target: Indexed


def draft_index(
    indexed: Mapping[str, tuple[Document, pa.Table]],
    fingerprints: Mapping[str, str],
    errors: Mapping[str, str],
) -> Draft:
    """All by document. One without a fingerprint is tried again by the next run."""
    catalogue = [
        (name, document.language, document.date, len(document), len(document.text))
        for name, (document, _) in indexed.items()
    ]
    rows = [EVIDENCE["index"].empty_table(), *(own for _, own in indexed.values())]
    made = {name: fingerprints.get(name, "") for name in (*indexed, *errors)}
    return draft_of(
        Part(key="document", fingerprints=made, errors=dict(errors)),
        {"catalogue": to_table(catalogue, EVIDENCE["catalogue"]), "index": pa.concat_tables(rows)},
    )


def draft_matches(
    compared: Sequence[tuple[ComparisonOrder, Shared]], errors: Mapping[str, str]
) -> Draft:
    """Two documents that share nothing have no rows, and stand in the receipt alone."""
    rows = [
        (name, source.name, target.name, *link[:3], number, exchanged)
        for (name, _, source, target), (runs, exchanged) in compared
        for number, run in enumerate(runs)
        for link in run
    ]
    made = {order.name: order.fingerprint for order, _ in compared} | dict.fromkeys(errors, "")
    part = Part(key="comparison", fingerprints=made, errors=dict(errors))
    return draft_of(part, {"matches": to_table(rows, EVIDENCE["matches"])})
