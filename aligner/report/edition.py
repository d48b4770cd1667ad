"""The map of an edition: its documents in order of date, and how much each two share."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple
from urllib.parse import quote
from zlib import crc32

import polars as pl

from aligner.core.document import PARATEXT
from aligner.core.natural import natural
from aligner.report.index import Entry
from aligner.report.reuse import Reuse, document_file, map_anchor, passage_address
from aligner.report.templating import render
from aligner.tables.tables import Tables
from aligner.tables.witnesses import Witness

MAP = "map/index.html"
# Without discovery, one pair needs no map, and a corpus of more documents is no edition.
_LEAST_DOCUMENTS, _MOST_DOCUMENTS = 3, 10_000
_MOST_YEARS = 12
_OPENING_LETTERS = 100


class Bond(NamedTuple):
    """Two documents by their place in the map. static/map.js reads it as a list."""

    first: int
    second: int
    # `version` or `reuse`.
    kind: str
    # Of the first's sentences, and of the second's.
    shares: tuple[float, float]
    # The page of their pair, or of the longest passage that they share.
    address: str | None
    passages: int = 0


class _Row(NamedTuple):
    witness: Witness
    anchor: str
    opening: str
    # By kind: the share of its sentences.
    shares: dict[str, float]
    page: str | None


def has_map(tables: Tables, witnesses: Mapping[str, Witness]) -> bool:
    usual = _LEAST_DOCUMENTS <= len(witnesses) <= _MOST_DOCUMENTS
    return usual or bool(witnesses and tables.files.get("documents"))


def map_page(
    tables: Tables, witnesses: Mapping[str, Witness], entries: Sequence[Entry], reuse: Reuse
) -> str:
    ordered = sorted(
        witnesses.values(),
        key=lambda one: (one.date or "~", natural(one.work), natural(one.name)),
    )
    bonds = _bonds(tables, ordered, entries, reuse)
    shares: list[dict[str, float]] = [{"version": 0, "reuse": 0} for _ in ordered]
    for bond in bonds:
        for place, share in zip((bond.first, bond.second), bond.shares, strict=True):
            shares[place][bond.kind] = max(shares[place][bond.kind], share)
    openings, rows = _openings(tables, witnesses), []
    for one, own in zip(ordered, shares, strict=True):
        shared = reuse.shared.get(one.name, [])
        linked = {sentence for _, occurrence in shared for sentence in occurrence.linked}
        own["reuse"] = max(own["reuse"], len(linked) / max(one.sentences, 1))
        page = quote(document_file(one.name)) if shared else None
        rows.append(_Row(one, map_anchor(one.name), openings.get(one.name, ""), own, page))
    return render(
        "map.html",
        title="Map of the edition",
        root="../",
        rows=rows,
        works=len({one.work for one in ordered}),
        passages=len(reuse.passages),
        bonds=bonds,
        years=list(_years([one.date for one in ordered])),
    )


def _bonds(
    tables: Tables, ordered: Sequence[Witness], entries: Sequence[Entry], reuse: Reuse
) -> list[Bond]:
    """The strongest first."""
    places = {one.name: place for place, one in enumerate(ordered)}
    held = {name: {one.id: one for one, _ in own} for name, own in reuse.shared.items()}
    bonds = {}
    columns = "source_document", "target_document", "source_share", "target_share", "same_work"
    for source, target, ours, theirs, same in tables.overlaps.select(columns).collect().iter_rows():
        ends = places[source], places[target]
        own = sorted(held.get(source, {}).keys() & held.get(target, {}).keys())
        longest = max((held[source][key] for key in own), key=lambda one: one.size, default=None)
        address = passage_address(longest) if longest and not same else None
        kind, shares = "version" if same else "reuse", (round(ours, 3), round(theirs, 3))
        bonds[frozenset(ends)] = Bond(*ends, kind, shares, address, len(own))
    sides = {side: place for place, one in enumerate(ordered) for side in one.sides}
    for entry in entries:
        first, second = (sides.get((entry.pair.id, side)) for side in ("source", "target"))
        if first is not None and second is not None and first != second:
            shares = round(1 - entry.shares["cut"], 3), round(1 - entry.shares["added"], 3)
            bonds[frozenset((first, second))] = Bond(first, second, "version", shares, entry.page)
    # Equals are shuffled, or those that are drawn would all be among the earliest.
    return sorted(bonds.values(), key=lambda bond: (-max(bond.shares), crc32(str(bond).encode())))


def _years(dates: Sequence[str | None]) -> Iterator[tuple[float, str]]:
    """Where in the list some years begin, and the documents without a date."""
    due, last = 0.0, None
    for place, date in enumerate(dates if any(dates) else ()):
        year = date[:4] if date else "no date"
        if year != last and place >= due:
            yield place / len(dates), year
            due = place + len(dates) / _MOST_YEARS
        last = year


def _openings(tables: Tables, witnesses: Mapping[str, Witness]) -> dict[str, str]:
    """Each document's first words, since its name may say nothing."""
    indexed = bool(tables.files.get("index"))
    keys = ["document"] if indexed else ["pair", "side"]
    sentences = tables.scan("index" if indexed else "sentences")
    telling = sentences.filter(~pl.col("role").fill_null("body").is_in(list(PARATEXT)))
    words = pl.col("text").head(4).str.join(" ").str.slice(0, _OPENING_LETTERS)
    found = telling.group_by(keys).agg(words).collect().iter_rows()
    if indexed:
        return dict(found)
    names = {side: name for name, one in witnesses.items() for side in one.sides}
    return {names[pair, side]: text for pair, side, text in found}
