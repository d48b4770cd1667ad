"""The works that were found, as a manifest that the user can check, edit and run."""

import csv
import io
import logging
from collections.abc import Iterable
from contextlib import suppress

from aligner.core import files
from aligner.core.document import Version
from aligner.core.locations import inside, is_absolute, join
from aligner.corpus.listing import Listing
from aligner.corpus.members import plain_name
from aligner.corpus.products import MANIFESTS
from aligner.store.origin import place_from
from aligner.store.output import Store
from aligner.store.staleness import digest_of

log = logging.getLogger(__name__)

_SEAL = b"# as written by aligner: "


def write_manifest(store: Store, listing: Listing, alone: Iterable[Version]) -> str:
    """Returns its name in the output. One that the user has edited stays."""
    root = place_from(listing.root, store.location)
    # So no cell starts as a formula does.
    root = root if is_absolute(root) or root.startswith(".") else f"./{root}"

    def path(location: str) -> str:
        return join(root, str(inside(listing.root, location)))

    def cell(version: Version) -> str:
        return path(version.files[0]) if version.files else plain_name(version.name)

    text = io.StringIO()
    rows = csv.writer(text, lineterminator="\n")
    rows.writerow(["id", "work", "source", "target", "gold"])
    for pair in listing.pairs:
        sides = map(cell, (pair.source, pair.target))
        rows.writerow([pair.id, pair.work, *sides, pair.gold and path(pair.gold)])
    rows.writerows([f"# alone: {cell(version)}"] for version in alone)
    # Without the mark, Excel takes it for another encoding.
    data = _sealed(text.getvalue().encode("utf-8-sig"))
    usual, spare = MANIFESTS
    with store.writing():
        there = data
        with suppress(FileNotFoundError):
            there = files.read_file(store.path(usual))
        if there == _sealed(there.rpartition(_SEAL)[0]):
            files.write_file(store.path(usual), data)
            files.delete_file(store.path(spare))
            return usual
        files.write_file(store.path(spare), data)
    log.warning("%s has been edited, and stays. This run's is %s.", store.path(usual), spare)
    return spare


def _sealed(data: bytes) -> bytes:
    return data + _SEAL + digest_of(data).encode() + b"\n"
