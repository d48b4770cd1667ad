"""The pairs of a corpus, checked before any model loads."""

import logging
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import NamedTuple, Self

from aligner.core.document import Document, Pair, Version
from aligner.core.errors import InputError, UsageError
from aligner.core.files import is_folder, list_folder
from aligner.core.locations import (
    Location,
    absolute,
    folder_of,
    name_of,
    real,
    suffix_of,
    without_folders,
)
from aligner.core.natural import natural
from aligner.corpus.annotations import with_corrections, with_gold
from aligner.corpus.folder import Folder
from aligner.corpus.gold_units import read_sides, reading_for, with_gold_unit
from aligner.corpus.manifest import Manifest
from aligner.corpus.members import (
    Member,
    discovered_id,
    members_in_folder,
    members_in_table,
    members_of_pairs,
)
from aligner.corpus.shards import is_table
from aligner.corpus.table import Table, shards_in
from aligner.corpus.table_pairs import pair_rows
from aligner.corpus.tree import Entry, Tree
from aligner.corpus.versions import locate
from aligner.settings.sections import Pairing, Reading

log = logging.getLogger(__name__)

_MANIFEST_SUFFIXES = {".csv", ".tsv", ".txt"}


class Listing(NamedTuple):
    location: str
    root: str
    pairs: list[Pair]
    # By location: the id, which no pair has, in the name of a file of corrections or gold.
    strays: dict[str, str]
    # By work: a file that holds several versions, and is too broken to tell which.
    broken: dict[str, str]
    tree: Tree
    table: Table | None = None
    # The faults of rows and shards in which any pair may be hidden.
    unread: Sequence[str] = ()
    # Each work that has one version, with that version.
    alone: Sequence[tuple[str, Version]] = ()
    # Where the works are to be discovered: every document.
    to_discover: Sequence[Member] = ()

    def members(self) -> Sequence[Member]:
        return self.to_discover or members_of_pairs(self.pairs, self.alone, self.root)

    def paired(self, found: Iterable[tuple[str, str, str]]) -> Self:
        """With the discovered pairs, each given as its work and the names of its documents."""
        versions, root = {name: version for name, version, _ in self.to_discover}, self.root
        pairs = [
            Pair(discovered_id(a, b), work, versions[a], versions[b], root=root)
            for work, a, b in found
            if a in versions and b in versions
        ]
        pairs.sort(key=lambda pair: (natural(pair.work), natural(pair.id)))
        folders = sorted({root, *(one for own in versions.values() for one in own.folders)})
        pairs = with_gold(pairs, root, self.tree)
        pairs, strays = with_corrections(pairs, root, folders, self.tree)
        # Gold under any other id belongs to a manifest.
        strays = {f: key for f, key in strays.items() if "--" in key or suffix_of(f) != ".gold"}
        return self._replace(pairs=pairs, strays=strays)

    def without_folders(self, message: str) -> str:
        return without_folders(message, [self.root, real(self.root)])

    @contextmanager
    def fetched(self, versions: Iterable[Version]) -> Iterator[None]:
        """Meanwhile these versions can be gathered, though they stand in a table."""
        try:
            if self.table:
                self.table.fetch(versions)
            yield
        finally:
            if self.table:
                self.table.release()

    def required(self) -> Self:
        if self.to_discover and not self.pairs:
            raise UsageError(
                "Only `aligner run` discovers works. Give the manifest.csv that it has written."
            )
        if self.table and not self.pairs:
            raise UsageError(
                f"{name_of(self.location)} has no pairs: it is empty, or no two rows are of one "
                "work. Name the column that joins versions, as in --columns work=NAME."
            )
        if not self.pairs:
            raise UsageError(
                f"{self.location} has no pairs. List them in a manifest as id,source,target, "
                "or give each work a subfolder with at least two versions."
            )
        return self


def read_listing(corpus: Location, pairing: Pairing | None = None) -> Listing:
    """`corpus` is a manifest, a folder that holds one as `corpus.csv`, of works, or a table."""
    location, root, tree = absolute(corpus), _root(absolute(corpus)), Tree()
    pairing = pairing or Pairing()
    shards, unsorted = _shards(location, root, tree), pairing.pairing == "discover"
    if pairing.columns and not shards:
        raise UsageError(f"{location} is no table, so --columns has no effect. Leave it out.")
    table = Table(shards, root, pairing.columns, unsorted) if shards else None
    if unsorted:
        return _to_discover(Listing(location, root, [], {}, {}, tree, table), pairing)
    if table:
        pairs, unread, alone = pair_rows(table.rows(), pairing, root)
        pairs, strays = with_corrections(with_gold(pairs, root, tree), root, (), tree)
        return Listing(location, root, pairs, strays, {}, tree, table, unread, alone)
    try:
        if manifest := _manifest(location, root, tree):
            return _listed(location, manifest, tree)
        folder = Folder(Entry(name_of(root), root, is_folder=True), pairing, tree)
        pairs = folder.read()
    except InputError as error:
        raise UsageError(str(error)) from None
    pairs, strays = with_corrections(pairs, root, folder.works, tree)
    return Listing(location, root, pairs, strays, folder.broken, tree, alone=folder.alone)


def _manifest(location: str, root: str, tree: Tree) -> Manifest | None:
    if location == root:
        inner = tree.find_in(root, "corpus.csv")
        return inner and Manifest(inner.location)
    if suffix_of(location) in (".xlsx", ".xls", ".ods", ".numbers"):
        raise UsageError(f"{location} is a workbook. Save the manifest as CSV.")
    return Manifest(location)


def _listed(location: str, manifest: Manifest, tree: Tree) -> Listing:
    """One that names its corpus has that one's files or rows, gold and corrections."""
    corpus, table, rows = manifest.corpus, None, None
    root = _root(corpus or location)
    if corpus and not (tree.names(root) if corpus == root else tree.find(corpus)):
        raise UsageError(f"There are no texts in {corpus}. Correct the first line of {location}.")
    if corpus and (shards := [corpus] if corpus != root else shards_in(root, tree)):
        table = Table(shards, root, manifest.columns, unsorted=True)
        rows = {name: version for name, version, _ in members_in_table(table.rows())}
    pairs, strays = with_corrections(manifest.pairs(root, tree, rows), root, (), tree)
    return Listing(location, root, pairs, strays, {}, tree, table)


def _to_discover(listing: Listing, pairing: Pairing) -> Listing:
    location, root = listing.location, listing.root
    if pairing.base is not None:
        raise UsageError("--base has no effect with --pairing discover. Leave out one.")
    if listing.table:
        rows = list(listing.table.rows())
        members = list(members_in_table(rows))
        listing = listing._replace(unread=[row.fault for row in rows if row.fault])
    elif location == root:
        members = list(members_in_folder(root, listing.tree))
    else:
        raise UsageError(f"{location} is a file. --pairing discover takes a folder or a table.")
    if len(members) < 2:
        raise UsageError(f"{location} has fewer than two documents. Is it the right corpus?")
    seen: dict[str, str] = {}
    for name, *_ in members:
        if (other := seen.setdefault(name.casefold(), name)) != name:
            raise UsageError(f"{other} and {name} differ in letter case alone. Rename one.")
    return listing._replace(to_discover=members).paired([])


def list_pairs(corpus: Location, pairing: Pairing | None = None) -> list[Pair]:
    listing = read_listing(corpus, pairing).required()
    for location, key in listing.strays.items():
        log.warning("%s is not applied: no pair has the id %r.", location, key)
    if listing.table:
        listing.table.fetch(side for pair in listing.pairs for side in (pair.source, pair.target))
    return listing.pairs


def corpus_root(corpus: Location) -> str:
    """The folder that paths are relative to, and that includes may not leave."""
    location = absolute(corpus)
    manifest = None if is_table(location) else _manifest(location, _root(location), Tree())
    return _root((manifest and manifest.corpus) or location)


def _root(location: str) -> str:
    if is_table(location):
        # Spark and its kin give a folder of shards the name of a file.
        with suppress(OSError):
            if list_folder(location):
                return location
        return folder_of(location)
    return location if is_folder(location, _MANIFEST_SUFFIXES) else folder_of(location)


def read_pair(pair: Pair, reading: Reading, root: str | None = None) -> tuple[Document, Document]:
    return read_sides(pair, reading_for(with_gold_unit(pair, reading, root), reading), root)


def _shards(location: str, root: str, tree: Tree) -> list[str]:
    if location != root:
        return [locate(location, None, tree).location] if is_table(location) else []
    return [] if tree.find_in(root, "corpus.csv") else shards_in(root, tree)
