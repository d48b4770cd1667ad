"""The pairs of a table. Neither they nor their names depend on the order of its rows."""

import logging
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from hashlib import sha256
from typing import NamedTuple

from aligner.core.document import Pair, Version
from aligner.core.errors import UsageError
from aligner.core.natural import natural
from aligner.corpus.pairing import couples, pair_id, with_one_name_a_version
from aligner.corpus.table import Row, faulty
from aligner.settings.sections import Pairing

log = logging.getLogger(__name__)

_MOST_VERSIONS = 1000
_ID_BYTES = 200


class PairedRows(NamedTuple):
    pairs: list[Pair]
    # The faults of rows that belong to no pair. Each of those is a failed pair.
    unread: list[str]
    # Each work that has one version, with that version.
    alone: list[tuple[str, Version]]


def pair_rows(rows: Iterable[Row], pairing: Pairing, root: str) -> PairedRows:
    placed: list[tuple[str, Pair]] = []
    works: defaultdict[str, list[Row]] = defaultdict(list)
    faults: dict[str, str] = {}
    for row in rows:
        if row.fault:
            faults[row.place] = row.fault
        elif row.id is None:
            works[row.work].append(row)
        else:
            source, target = (replace(v, name=v.language or v.name) for v in row.versions)
            placed.append((row.place, Pair(fit_id(row.id), row.work, source, target, root=root)))
    alone = []
    for work, own in works.items():
        try:
            versions = _versions(own)
            if len(versions) == 1:
                if versions[0].cell and versions[0].cell.fault:
                    raise UsageError(versions[0].cell.fault)
                alone.append((work, versions[0]))
                continue
            for source, target in couples(versions, pairing, work):
                key = fit_id(work, source.name, target.name)
                placed.append((own[0].place, Pair(key, work, source, target, root=root)))
        except UsageError as error:
            faults[own[0].place] = str(error)
    if alone:
        first = min(work for work, _ in alone)
        log.warning("Works with one version, and so no pair: %s, such as %s.", len(alone), first)
    if faults and not placed:
        raise UsageError(next(iter(faults.values())))
    pairs = with_one_name_a_version(sorted(_distinct(placed), key=lambda pair: natural(pair.id)))
    for place, fault in faults.items():
        nothing = faulty("", fault)
        pairs.append(Pair(fit_id(place), fit_id(place), nothing, nothing, root=root))
    return PairedRows(pairs, list(faults.values()), alone)


def _versions(rows: Sequence[Row]) -> list[Version]:
    named: defaultdict[str, list[Row]] = defaultdict(list)
    for row in rows:
        named[row.versions[0].name].append(row)
    if len(named) > _MOST_VERSIONS:
        raise UsageError(
            f"The work {rows[0].work} has {len(named):,} versions, above the limit of "
            f"{_MOST_VERSIONS:,}. Name the column that joins versions, as in --columns work=NAME."
        )
    return [
        own[0].versions[0]
        if len(own) == 1
        else faulty(name, repeated(f"version {name!r} of {own[0].work}", [r.place for r in own]))
        for name, own in sorted(named.items(), key=lambda item: natural(item[0]))
    ]


def _distinct(placed: Iterable[tuple[str, Pair]]) -> Iterator[Pair]:
    """Ids name files, and many file systems ignore letter case."""
    by_id: defaultdict[str, list[tuple[str, Pair]]] = defaultdict(list)
    for place, pair in placed:
        by_id[pair.id.casefold()].append((place, pair))
    for own in by_id.values():
        pair = own[0][1]
        if len(own) > 1:
            fault = repeated(f"id {pair.id!r}", [place for place, _ in own])
            pair = replace(pair, source=faulty(pair.source.name, fault))
        yield pair


def repeated(what: str, places: Sequence[str]) -> str:
    more = f" and {len(places) - 2:,} more" if len(places) > 2 else ""
    return f"The {what} is in both {places[0]} and {places[1]}{more}. Rename or remove all but one."


def fit_id(*names: str) -> str:
    """A table's ids are often addresses, which must be made fit to name a file."""
    key = re.sub(r"^([A-Za-z]):", r"\1_", pair_id(*names))
    if len(data := key.encode()) <= _ID_BYTES:
        return key
    return f"{data[: _ID_BYTES - 17].decode(errors='ignore')}-{sha256(data).hexdigest()[:16]}"
