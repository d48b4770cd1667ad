"""What a run deletes."""

import os
import time

from aligner.api.results import read_results
from aligner.api.run import run
from aligner.store.output import Store, read_run
from aligner.store.pruning import prune_runs
from tests.cluster.helpers import edit
from tests.store.helpers import write


def test_pruning(corpus, out):
    def age():
        for path in out.rglob("*"):
            os.utime(path, (time.time() - 31 * 86400,) * 2)

    first = read_run(out)
    (out / "parts/notes.txt").write_text("mine")
    age()
    edit(corpus.parent / "0.de.txt", "Markt", "Platz")
    second = run(corpus, out)
    assert (out / "runs" / first.id).exists(), "it was current until today"
    age()
    third = run(corpus, out)
    assert {path.name for path in (out / "runs").iterdir()} == {second.id, third.id}
    kept = {path.stem for path in out.glob("parts/**/*.*")}
    assert kept == {"notes", *second.parts, *third.parts}
    assert len(read_results(out).links.collect()) == 35


def test_a_users_files_stay_and_a_dead_runs_go(corpus, out):
    first, dead = read_run(out), out / "runs/20200101T000000.000000-00000000"
    mine = [f"runs/{first.id}/links/notes.txt", f"parts/copy of {first.parts[0]}.parquet"]
    write(out, dict.fromkeys(mine, "Mine."))
    write(dead, {f"links/{first.parts[0]}.parquet": ""})
    second = run(corpus, out, preset="paper")
    prune_runs(Store(out), time.time() + 60)
    assert all((out / name).exists() for name in mine) and not dead.exists()
    assert [path.name for path in (out / "runs" / first.id).rglob("*")] == ["links", "notes.txt"]
    assert read_run(out) == second
