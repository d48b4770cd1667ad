"""The works that were found, as a manifest that the user can check, edit and run."""

import csv
import io
import logging
import re
from collections.abc import Iterable
from contextlib import suppress

from aligner.core import files
from aligner.core.document import Version
from aligner.core.locations import inside
from aligner.corpus.listing import Listing
from aligner.corpus.manifest import CORPUS_LINE
from aligner.corpus.products import MANIFESTS
from aligner.store.origin import place_from
from aligner.store.output import Store
from aligner.store.staleness import digest_of

log = logging.getLogger(__name__)

_SEAL = b"# as written by aligner: "


def write_manifest(store: Store, listing: Listing, alone: Iterable[Version]) -> str:
    """Returns its name in the output. One that the user has edited stays."""
    text = io.StringIO()
    rows = csv.writer(text, lineterminator="\n")
    columns = listing.table.columns if listing.table else ()
    rows.writerow([CORPUS_LINE, _cell(place_from(listing.location, store.location)), *columns])
    rows.writerow(["id", "work", "source", "target", "gold"])
    for pair in listing.pairs:
        gold = pair.gold and _cell(str(inside(listing.root, pair.gold)))
        rows.writerow([pair.id, pair.work, _cell(pair.source.name), _cell(pair.target.name), gold])
    rows.writerows([f"# alone: {version.name}"] for version in alone)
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


def _cell(name: str) -> str:
    """A spreadsheet takes it for no formula, number or date."""
    is_safe = re.match(r"[^\W\d]|/|\.\.|\d.*\.[^\W\d]+$", name)
    return name if is_safe else f"./{name}"


def _sealed(data: bytes) -> bytes:
    return data + _SEAL + digest_of(data).encode() + b"\n"
