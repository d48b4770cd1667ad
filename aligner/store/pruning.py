"""Delete what no recent run needs."""

import re
from contextlib import suppress

from aligner.core import files
from aligner.store.output import NAME_PATTERN, Store


def prune_runs(store: Store, cutoff: float) -> None:
    """Delete the runs that were replaced before `cutoff`, and old parts that no other run uses.

    Young parts stay whoever wrote them: they belong to a run in progress, or to one that died.
    """
    written = {
        name.partition("/")[0]: entry.modified
        for name, entry in files.list_files(store.path("runs")).items()
        if re.fullmatch(rf"{NAME_PATTERN}/run\.json", name)
    }
    recent = [store.record(f"runs/{name}") for name, time in written.items() if time >= cutoff]
    replaced = {run.previous for run in recent if run and run.previous in written}
    earlier = [store.record(f"runs/{name}") for name in replaced if name and written[name] < cutoff]
    kept = {run.id: run for run in (*recent, *earlier, store.current()) if run}

    for name, time in written.items():
        if time < cutoff and name not in kept:
            filesystem, path = files.open_filesystem(store.path("runs", name))
            with suppress(FileNotFoundError):
                filesystem.delete_dir(path)
    used = {part for run in kept.values() for part in run.parts}
    for name, entry in files.list_files(store.path("parts")).items():
        found = re.search(NAME_PATTERN, name)
        if found and entry.modified < cutoff and found[0] not in used:
            files.delete_file(store.path("parts", name))
