"""Whatever dies, the tables come to equal those of an undisturbed run."""

import json
import random
import shutil
import subprocess
import time

import pytest

from aligner.api.results import read_results
from aligner.store.output import Store, read_run
from tests.cluster.helpers import (
    BIN,
    assert_same_tables,
    edit,
    finish,
    kill_tree,
    start,
    wait_until,
    write_corpus,
)
from tests.cluster.spy import events

pytestmark = pytest.mark.ray

PAIRS = 200


@pytest.fixture(scope="module")
def calm(cluster, tmp_path_factory):
    """A folder with a corpus, and the output and cache of a run on one worker."""
    folder = tmp_path_factory.mktemp("calm")
    corpus = write_corpus(folder, PAIRS)
    edit(folder / f"{PAIRS - 1}.de.txt", "Markt", "Markt WAIT")
    result = cluster.run(corpus, folder / "out", "--workers=1", "--cache", folder / "cache")
    assert result.returncode == 0, result.stderr
    return folder


def finished_pairs(out):
    return {pair for part in Store(out).whole_parts() for pair in part.fingerprints}


def disturb(cluster, calm, folder, victim, pairs=1, delay=0):
    """Kill `delay` seconds after an actor has started and so many pairs are stored.

    The last pair waits for the kill, so that the run cannot end first on a fast machine.
    """
    out, log, gate = folder / "out", folder / "log", folder / "gate"
    arguments = calm / "corpus.csv", out, "--cache", folder / "cache"
    wait_until(lambda: not cluster.actors())
    driver = cluster.start_run(*arguments, SPY_GATE=gate)
    wait_until(lambda: len(finished_pairs(out)) >= pairs and cluster.actors())
    time.sleep(delay)
    assert driver.poll() is None, "the run ended before the kill"
    if victim == "actor":
        random.choice(cluster.actors()).kill()
    elif victim == "node":
        kill_tree(random.choice([node for node in cluster.nodes[1:] if node.poll() is None]))
    else:
        driver.kill()
    gate.touch()
    result = finish(driver)
    if victim == "node":
        cluster.add_worker()
    if victim == "driver":
        kept = finished_pairs(out)
        assert not (out / "current").exists()
        result = cluster.run(*arguments, SPY_LOG=log)
        assert len(events(log, "align")) == PAIRS - len(kept)
    assert result.returncode == 0 and "Traceback" not in result.stderr, result.stderr
    assert_same_tables(out, calm / "out")


@pytest.mark.parametrize("victim", ["actor", "node", "driver"])
def test_a_kill_loses_nothing(cluster, calm, tmp_path, victim):
    disturb(cluster, calm, tmp_path, victim)


@pytest.mark.long
@pytest.mark.parametrize("number", range(20))
def test_kills_at_random_points(cluster, calm, tmp_path, number):
    rng, victim = random.Random(number), ["actor", "node", "driver"][number % 3]
    pairs, delay = rng.choice([(0, rng.uniform(0, 2)), (rng.randint(1, PAIRS // 2), 0)])
    disturb(cluster, calm, tmp_path, victim, pairs, delay)


def test_several_workers_each_use_their_own_gpu_and_give_the_same_links(cluster, calm, tmp_path):
    log = tmp_path / "log"
    arguments = calm / "corpus.csv", tmp_path / "out", "--cache", tmp_path / "cache"
    assert cluster.run(*arguments, SPY_LOG=log).returncode == 0
    places = {(event["pid"], event["node"], event["gpus"]) for event in events(log, "encode")}
    assert len(places) == len({node for _, node, _ in places}) == 2
    assert {gpus for _, _, gpus in places} == {"0"}
    assert read_run(tmp_path / "out").usage["encoded"] == 10 * PAIRS
    assert_same_tables(tmp_path / "out", calm / "out")


def test_a_damaged_cache_file_is_encoded_again(cluster, calm, tmp_path):
    cache = shutil.copytree(calm / "cache", tmp_path / "cache")
    garbled, cut = sorted(cache.glob("packs/*/*"))[:2]
    garbled.write_bytes(random.Random(0).randbytes(garbled.stat().st_size))
    cut.write_bytes(cut.read_bytes()[:1000])
    assert cluster.run(calm / "corpus.csv", tmp_path / "out", "--cache", cache).returncode == 0
    assert 0 < read_run(tmp_path / "out").usage["encoded"] < 5 * PAIRS
    assert_same_tables(tmp_path / "out", calm / "out")


def test_a_full_disk_that_the_workers_cannot_see(cluster, calm, tmp_path):
    """The corpus and the output lie on a small file system that the driver alone has mounted."""
    if subprocess.run("unshare -rm true", shell=True, check=False).returncode:
        pytest.skip("needs a mount namespace")
    disk, log = tmp_path / "disk", tmp_path / "log"
    disk.mkdir()
    run = f"{BIN}/aligner run {disk}/corpus.csv --out {disk}/out --cache {calm}/cache"
    script = f"""
        mount -t tmpfs -o size=4m tmpfs {disk} && cp {calm}/*.txt {calm}/corpus.csv {disk}
        head -c 160k /dev/zero > {disk}/room; cat /dev/zero > {disk}/filler 2> /dev/null
        rm {disk}/room
        {run}; echo "exit $?"
        cp -a {disk}/out {tmp_path}/full; rm {disk}/filler {log}
        {run} && cp -a {disk}/out {tmp_path}/out
    """
    result = finish(
        start("unshare", "-rm", "sh", "-c", script, env=cluster.driver_env(SPY_LOG=log))
    )
    assert "exit 1" in result.stdout and "No space left on device" in result.stderr, result.stderr
    assert "Traceback" not in result.stderr
    assert not list((tmp_path / "full").rglob("*.tmp"))
    kept = finished_pairs(tmp_path / "full")
    assert kept and len(events(log, "align")) == PAIRS - len(kept)
    assert not events(log, "load"), "a warm run needs no model"
    assert_same_tables(tmp_path / "out", calm / "out")


def test_pairs_that_always_crash_their_worker_fail_alone(cluster, calm, tmp_path):
    corpus = write_corpus(tmp_path, 5)
    for number, poison in ((0, "CRASH-ACTOR"), (2, "RAISE"), (4, "CRASH-DECODER")):
        edit(tmp_path / f"{number}.de.txt", "Markt", poison)
    result = cluster.run(corpus, tmp_path / "out", "--cache", calm / "cache", SPY_LOG="")
    assert result.returncode == 1 and "p0 failed" in result.stderr
    assert "Traceback" not in result.stderr
    failed = read_run(tmp_path / "out").failed
    assert failed.keys() == {"p0", "p2", "p4"} and "ZeroDivisionError" in failed["p2"]
    links = read_results(tmp_path / "out").links.collect()
    assert sorted(links["pair"]) == ["p1"] * 5 + ["p3"] * 5


def test_two_runs_on_one_output(cluster, calm, tmp_path):
    out = tmp_path / "out"
    options = "--cache", calm / "cache", "--workers=1"
    drivers = [cluster.start_run(calm / "corpus.csv", out, *options) for _ in range(2)]
    assert [finish(driver).returncode for driver in drivers] == [0, 0]
    assert_same_tables(out, calm / "out")
    records = [json.loads(path.read_text()) for path in out.glob("runs/*/run.json")]
    assert [record["pairs"] for record in records] == [PAIRS, PAIRS]
