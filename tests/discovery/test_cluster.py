"""Discovery in processes of its own: as a job on several nodes and S3, and killed."""

import sys

import pytest

from aligner.api.results import read_results
from aligner.api.run import run
from aligner.core import files
from tests.cluster.helpers import BIN, ROOT, Cluster, finish, kill_tree, start, wait_until
from tests.discovery.helpers import RIVER, WORKS, passages_of, tables_of, works_of

pytestmark = pytest.mark.model

DISCOVER = "--pairing=discover", "--reuse", "--device=cpu"


@pytest.mark.ray
def test_two_nights_as_jobs_on_two_nodes_and_s3(s3_endpoint, heap):
    def upload(path):
        files.write_file(f"{corpus}/{path.name}", path.read_bytes())

    corpus, out, cache = (f"s3://edition/{name}" for name in ("texts", "out", "cache"))
    arguments = corpus, "--out", out, "--cache", cache, "--workers=2", *DISCOVER
    late = heap / "letter.en.txt"
    for path in set(heap.iterdir()) - {late}:
        upload(path)
    with Cluster() as cluster:
        cluster.start_head()
        cluster.add_worker()
        cluster.add_worker()
        address = "--address", cluster.dashboard
        submit = BIN / "ray", "job", "submit", *address, "--working-dir", "."
        entry = sys.executable, "-m", "jobs.run_corpus", *arguments
        result = finish(start(*submit, "--", *entry, env=cluster.env, cwd=ROOT))
        assert result.returncode == 0, result.stdout
        first = read_results(out)
        assert works_of(first) == WORKS
        ((river, places),) = passages_of(first).items()
        assert places == RIVER - {late.name}

        upload(late)
        result = finish(start(BIN / "aligner", "nightly", *arguments, *address, env=cluster.env))
        assert result.returncode == 0, result.stderr
    second = read_results(out)
    assert works_of(second) == WORKS and passages_of(second)[river] == RIVER
    sentences = second.documents.filter(document=late.name).collect()["sentences"].item()
    assert 0 < second.run.usage["encoded"] <= sentences

    again = run(f"{out}/manifest.csv", "s3://edition/again", cache=cache)
    assert sorted(again.added) == sorted(first.run.added) and not again.failed


@pytest.mark.long
@pytest.mark.parametrize("table", ["index", "candidates", "matches", "documents", "links"])
def test_a_process_killed_as_it_stores_a_stage_ends_with_the_same_tables(table, heap, tmp_path):
    run(heap, tmp_path / "calm", pairing="discover", reuse=True, device="cpu")
    command = BIN / "aligner", "run", heap, "--out", tmp_path / "out", *DISCOVER
    environment = {"PYTHONPATH": str(ROOT)}
    doomed = start(*command, env=environment)
    wait_until(lambda: (tmp_path / "out/parts" / table).exists() or doomed.poll() is not None)
    kill_tree(doomed)
    assert finish(doomed).returncode < 0, "the run ended before the kill"
    result = finish(start(*command, env=environment))
    assert result.returncode == 0, result.stderr
    assert tables_of(read_results(tmp_path / "out")) == tables_of(read_results(tmp_path / "calm"))
