"""Make a run complete, and show the latest complete run as `current`."""

import logging
import re

import msgspec

from aligner.core import files, pointers
from aligner.core.errors import AlignerError, UsageError
from aligner.corpus.products import OUTPUT_MARK
from aligner.store.output import NAME_PATTERN, Store
from aligner.store.record import Run

log = logging.getLogger(__name__)

_OWN_FILE = re.compile(rf"run\.json|\.run\.json\.\w+\.tmp|\w+/{NAME_PATTERN}\.parquet")


def check_writable(store: Store) -> None:
    _check_pointer(store)
    with store.writing(UsageError):
        files.write_file(store.path(OUTPUT_MARK), b"", durable=False)


def publish(store: Store, run: Run) -> None:
    with store.writing():
        contents = _contents(store, run)
        if not files.list_files(store.path("parts")).keys() >= contents.keys():
            raise AlignerError(f"Files were deleted from {store.location} meanwhile. Run again.")
        pointers.prepare(store.path("runs", run.id), contents)
        record = msgspec.json.format(msgspec.json.encode(run))
        files.write_file(store.path("runs", run.id, "run.json"), record)
        if _show_latest(store) != run.id:
            log.warning("A run that started later has finished too, and is current.")


def _show_latest(store: Store) -> str:
    """Whoever moves the pointer looks again afterwards, so the last to move it leaves it right."""
    while True:
        latest = store.current()
        assert latest
        if (shown := store.record("current")) and shown.id >= latest.id:
            return shown.id
        _check_pointer(store)
        record = store.path("runs", latest.id, "run.json")
        if aside := pointers.point(store.path("current"), record, _contents(store, latest)):
            delete_run_folder(aside)


def delete_run_folder(folder: str) -> None:
    """A file that the user has put there stays."""
    files.delete_folder(folder, _OWN_FILE.fullmatch)


def _contents(store: Store, run: Run) -> dict[str, str]:
    return {
        f"{table}/{name}.parquet": store.part_file(table, name)
        for table, names in run.tables.items()
        for name in names
    }


def _check_pointer(store: Store) -> None:
    pointer = store.path("current")
    target = pointers.target_of(pointer)
    if target is None or re.fullmatch(f"runs/{NAME_PATTERN}", target):
        return
    # A copy of an output has a real folder in place of the link, as has a disk without links.
    if target or not (store.record("current") or _holds_only_parts(pointer)):
        raise UsageError(f"{pointer} is not aligner's. Move it away, or choose another --out.")


def _holds_only_parts(folder: str) -> bool:
    """As after the user has deleted a damaged record."""
    names = files.list_files(folder)
    return bool(names) and all(map(_OWN_FILE.fullmatch, names))
