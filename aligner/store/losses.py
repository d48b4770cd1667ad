"""Stop a run that would drop results by accident, as when a share is not mounted."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence

from aligner.core.document import Pair
from aligner.core.errors import AlignerError
from aligner.core.locations import folder_of, inside, is_uri, join
from aligner.corpus.listing import Listing
from aligner.corpus.tree import Entry
from aligner.corpus.versions import files_below
from aligner.store.previous import Previous
from aligner.tables.schema import SIDES

_REMEDY = "The tables stay as they are. If that is meant, run again with --allow-loss."


def folders_of(listing: Listing) -> list[str]:
    """Those below the corpus's that hold texts, at any depth."""
    versions = (version for pair in listing.pairs for version in (pair.source, pair.target))
    unpaired = (member.version for member in listing.to_discover)
    holders = {folder for version in (*versions, *unpaired) for folder in version.folders}
    found = set()
    for folder in map(folder_of, listing.table.shards) if listing.table else holders:
        path = inside(listing.root, folder)
        while path and path not in found:
            found.add(path)
            path = path.rpartition("/")[0]
    return sorted(found)


def check_losses(previous: Previous, listing: Listing, folders: Collection[str]) -> None:
    if previous.run is None:
        return
    removed = previous.fingerprints.keys() - {pair.id for pair in listing.pairs}
    if listing.table and not removed:
        # Rows may move to other shards and folders.
        return
    had = previous.run.folders
    # An object store has no empty folders, so one that was emptied looks deleted. Only a manifest
    # shows that its pairs were meant to go.
    unlisted = is_uri(listing.root) and listing.location == listing.root
    unsure = unlisted and had and removed and _lost(previous, removed, listing.pairs)
    for path in sorted(set(_named_folders(previous, removed) if had is None else had) - {*folders}):
        folder = _find(listing, path)
        emptied = folder and not files_below(folder, listing.tree)
        if emptied or (unsure and not folder):
            raise AlignerError(
                f"{join(listing.root, path)} held texts at the last run, and now has none. Is a "
                f"share not mounted, or an upload unfinished? {_REMEDY}"
            )
    total = len(previous.fingerprints)
    if 2 * len(removed) > total and 2 * _lost(previous, removed, listing.pairs) > total:
        raise AlignerError(
            f"{listing.location} lacks {len(removed):,} of the last run's {total:,} pairs, such as "
            f"{min(removed)}. Is it the right corpus? {_REMEDY}"
        )


def _named_folders(previous: Previous, removed: Collection[str]) -> Iterator[str]:
    """The first release recorded no folders, but named works and versions after theirs."""
    for row in (previous.rows[key] for key in removed if key in previous.rows):
        yield row["work"]
        for side in SIDES:
            yield from (row[f"{side}_version"], f"{row['work']}/{row[f'{side}_version']}")


def _find(listing: Listing, path: str) -> Entry | None:
    entry: Entry | None = Entry("", listing.root, is_folder=True)
    for name in path.split("/"):
        found = entry and listing.tree.find_in(entry.location, name)
        entry = found if found and found.is_folder else None
    return entry


def _lost(previous: Previous, removed: Collection[str], pairs: Sequence[Pair]) -> int:
    """A pair that has only changed its id, as with another base version, is no loss."""
    rows = (previous.rows.get(key, {}) for key in removed)
    # Nor is one without versions, which stood for a row that could not be read.
    lost = Counter(row.get("work") for row in rows if row.get("source_version") != "")
    versions: defaultdict[str, set[str]] = defaultdict(set)
    for row in previous.rows.values():
        versions[row["work"]].update(row[f"{side}_version"] for side in SIDES)
    successors = (
        pair.work
        for pair in pairs
        if pair.id not in previous.fingerprints
        if versions[pair.work] & {pair.source.name, pair.target.name}
    )
    return (lost - Counter(successors)).total()
