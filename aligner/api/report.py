"""Write the HTML synopsis of a run."""

from collections.abc import Callable

from msgspec.structs import asdict

from aligner.api.results import Results, opened
from aligner.core.locations import Location, join
from aligner.export.folder import OutputFolder
from aligner.report.site import INDEX, report_files, report_names


def write_report(
    results: Results | Location,
    to: Location,
    *,
    progress: Callable[[int, int], None] | None = None,
) -> str:
    """Write `index.html` and a page a pair in the folder `to`, and return the index's path.

    `progress` hears how many pages are done, and of how many.
    """
    results, done = opened(results), 0
    with OutputFolder(to, "report", results.run.inputs) as folder:
        folder.check(report_names(results))
        for name, text in report_files(results, asdict(results.run)):
            folder.write({name: text.encode()})
            if progress and "/" not in name and name != INDEX:
                progress(done := done + 1, results.run.with_links)
        folder.remove_others()
    return join(folder.location, INDEX)
