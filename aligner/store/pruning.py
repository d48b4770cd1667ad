"""Delete what no recent run needs."""

import re

from aligner.core import files
from aligner.store.output import NAME_PATTERN, Store, time_of
from aligner.store.publishing import delete_run_folder

_PART_FILE = re.compile(rf"(?:\w+/)?\.?({NAME_PATTERN})\.(?:parquet|json|probe)(?:\.\w+\.tmp)?")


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

    for name in files.list_folder(store.path("runs")).keys() - kept.keys():
        # A run that died while it published has left folders without a record.
        ours = re.fullmatch(rf"{NAME_PATTERN}(\.[0-9a-f]{{8}})?", name)
        if ours and written.get(name, time_of(name).timestamp()) < cutoff:
            delete_run_folder(store.path("runs", name))
    used = {part for run in kept.values() for part in run.parts}
    for name, entry in files.list_files(store.path("parts")).items():
        found = _PART_FILE.fullmatch(name)
        if found and entry.modified < cutoff and found[1] not in used:
            files.delete_file(store.path("parts", name))
