"""Write the HTML synopsis of a run."""

import json
from collections.abc import Callable

from msgspec.structs import asdict

from aligner.api.results import Results, opened
from aligner.core import files
from aligner.core.errors import UsageError
from aligner.core.locations import Location, absolute, join
from aligner.export.output import write_files
from aligner.report.site import INDEX, report_files

# Lists the report's own files, so that a later report removes those of pairs that have gone.
_LISTING = "assets/files.json"


def write_report(
    results: Results | Location,
    to: Location,
    *,
    progress: Callable[[int, int], None] | None = None,
) -> str:
    """Write `index.html` and a page a pair in the folder `to`, and return the index's path.

    `progress` hears how many pages are done, and of how many.
    """
    results = opened(results)
    folder = absolute(to)
    earlier = _earlier_files(folder)
    written: set[str] = set()
    done, pages = 0, results.run.pairs - len(results.run.failed)
    try:
        for name, text in report_files(results, asdict(results.run)):
            write_files(folder, {name: text.encode()})
            written.add(name)
            if progress and "/" not in name and name != INDEX:
                progress(done := done + 1, pages)
        for name in earlier - written:
            files.delete_file(join(folder, name))
        earlier.clear()
    finally:
        listing = json.dumps(sorted(earlier | written), indent=0)
        write_files(folder, {_LISTING: listing.encode()})
    return join(folder, INDEX)


def _earlier_files(folder: str) -> set[str]:
    present = files.list_files(folder)
    if _LISTING in present:
        try:
            return present.keys() & json.loads(files.read_bytes(join(folder, _LISTING)))
        except (ValueError, TypeError):
            raise UsageError(f"{folder}/{_LISTING} is damaged. Empty the folder.") from None
    if INDEX in present:
        raise UsageError(f"{folder} has an {INDEX} that is not a report's. Name another folder.")
    return set()
