"""`aligner run` with its own Ray and real models."""

import asyncio
import json
import os
import re
import shutil
import signal
import subprocess

import polars as pl
import pytest

import aligner
from aligner.api.results import read_results
from aligner.store.output import Store, read_run
from tests.cluster.helpers import (
    BIN,
    ROOT,
    USER_CACHES,
    alive,
    descendants,
    edit,
    finish,
    start,
    wait_until,
    write_corpus,
)
from tests.text.test_table import write_table

pytestmark = pytest.mark.ray


@pytest.fixture(autouse=True)
def private_ray(monkeypatch):
    """However little there is to do."""
    monkeypatch.setenv("RAY_ADDRESS", "local")


def command(corpus, out, *options):
    return BIN / "aligner", "run", corpus, "--out", out, *options


def beads(alignment):
    return [(link.source, link.target) for link in alignment.links]


def test_ray_stays_on_loopback_and_out_of_the_home_folder(tmp_path):
    """Traced in a network namespace, so that a fault could reach nothing either."""
    probe = "unshare -rn sh -c 'ip link set lo up && strace -o /dev/null true'"
    if subprocess.run(probe, shell=True, check=False).returncode:
        pytest.skip("needs strace, ip and a network namespace")
    home, trace = tmp_path / "home", tmp_path / "trace"
    home.mkdir()
    result = finish(
        start(
            *("unshare", "-rn", "sh", "-c", 'ip link set lo up && exec "$@"', "sh"),
            *("env", "-u", "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER", "-u", "RAY_USAGE_STATS_ENABLED"),
            *("strace", "-f", "--seccomp-bpf", "-e", "trace=connect,bind,sendto", "-o", trace),
            *command(write_corpus(tmp_path, 1), tmp_path / "out"),
            env={"HOME": str(home), "XDG_CACHE_HOME": USER_CACHES},
        )
    )
    assert result.returncode == 0, result.stderr
    calls = trace.read_text()
    addresses = set(re.findall(r'(?:inet_addr\(|inet_pton\(AF_INET6, )"([^"]+)"', calls))
    assert addresses and addresses <= {"127.0.0.1", "::1", "::ffff:127.0.0.1"}
    assert "htons(53)" not in calls and not list(home.iterdir())


def test_two_nights_in_a_notebook(tmp_path):
    """Gold, a broken pair and a correction; then one edited sentence."""
    data = shutil.copytree(ROOT / "data", tmp_path / "data")
    (data / "broken.xml").write_text('<TEI xmlns="http://www.tei-c.org/ns/1.0"><p>Offen</div>')
    (data / "corpus.csv").write_text(
        "id,source,target,gold\nclocks,clocks.de.txt,clocks.en.txt,clocks.gold\n"
        "maps,maps.de.txt,maps.en.txt,\nbroken,broken.xml,maps.en.txt,\n"
    )
    out, cache = tmp_path / "out", tmp_path / "cache"

    async def cell():
        return aligner.run(data / "corpus.csv", out, cache=cache)

    first = asyncio.run(cell())
    assert list(first.failed) == ["broken"] and "broken.xml" in first.failed["broken"]
    assert first.added == ["clocks", "maps"] and len(first.precisions) == 1
    tables = read_results(out)
    assert set(tables.scan("gold").collect()["pair"]) == {"clocks"}
    alone = aligner.align(data / "maps.de.txt", data / "maps.en.txt", cache=cache)
    assert beads(tables.alignment("maps")) == beads(alone)

    again = finish(start(*command(data / "corpus.csv", out)))
    assert again.returncode == 1 and "broken failed" in again.stderr
    assert "align" not in read_run(out).seconds, "the same broken file needs no second try"

    sentence = alone.source.texts[2]
    corrections = [
        {"source": [{"text": sentence}], "target": []},
        {"source": [{"text": "Dieser Satz stand nie im Buch."}], "target": []},
    ]
    content = json.dumps({"format": 1, "corrections": corrections})
    (data / "maps.corrections.json").write_text(content)
    edit(data / "maps.en.txt", alone.target.texts[-1], "Nobody knows the way.")
    second = aligner.run(data / "corpus.csv", out, cache=cache)
    assert (second.changed, second.usage["encoded"]) == (["maps"], 1)
    assert len(second.warnings["maps"]) == 1
    corrected = read_results(out).links.filter("corrected").collect()
    assert corrected.select("source_text", "kind").rows() == [(sentence, "1:0")]


def test_a_sentence_that_the_print_adds_and_its_translation_keeps_is_one_row(tmp_path):
    assert aligner.run(ROOT / "data/edition", tmp_path).pairs == 2
    rows = (
        read_results(tmp_path).synopsis.collect().pivot("version", index="passage", values="text")
    )
    storm = rows.filter(pl.col("2-print").str.contains("Sturm")).row(0)
    assert (storm[1], storm[3]) == ("", "Last winter a storm split one of the trunks.")
    assert "align" not in aligner.run(ROOT / "data/edition", tmp_path).seconds


@pytest.mark.parametrize(
    ("send", "number"),
    [
        (os.killpg, signal.SIGINT),
        (os.kill, signal.SIGTERM),
        pytest.param(os.killpg, signal.SIGTERM, marks=pytest.mark.long),
    ],
    ids=["ctrl-c", "kill", "slurm"],
)
def test_a_signal_leaves_no_process_and_no_half_written_file(tmp_path, send, number):
    """With a TMPDIR too long for Ray's sockets."""
    out, scratch = tmp_path / "out", tmp_path / ("scratch" * 15)
    scratch.mkdir()
    arguments = command(write_corpus(tmp_path, 1000), out, "--cache", tmp_path / "cache")
    driver = start(*arguments, process_group=0, env={"TMPDIR": str(scratch)})
    wait_until(Store(out).whole_parts)
    children = descendants(driver)
    send(driver.pid, number)
    result = finish(driver)
    assert result.returncode == 128 + number
    assert "Traceback" not in result.stderr and "SIGTERM" not in result.stderr
    assert not list(scratch.glob("*/session_*"))
    assert len(children) > 3
    wait_until(lambda: not any(map(alive, children)), 10)
    assert not list(out.rglob("*.tmp")) and not (out / "current").exists()
    stored = {pair for part in Store(out).whole_parts() for pair in part.fingerprints}
    rows = {path: pl.read_parquet(path) for path in out.rglob("*.parquet")}
    linked = {pair for path in out.glob("parts/links/*") for pair in rows[path]["pair"]}
    assert set() < stored <= linked


def test_a_model_that_cannot_be_loaded_stops_the_run(tmp_path):
    (tmp_path / "model").mkdir()
    arguments = command(write_corpus(tmp_path, 50), tmp_path / "out", "--model", tmp_path / "model")
    result = finish(start(*arguments))
    assert result.returncode in (1, 2) and str(tmp_path / "model") in result.stderr
    assert "Traceback" not in result.stderr and not Store(tmp_path / "out").whole_parts()


def test_a_gpu_that_is_not_there_is_refused(tmp_path):
    arguments = command(write_corpus(tmp_path, 1), tmp_path / "out", "--device", "cuda")
    result = finish(start(*arguments, env={"CUDA_VISIBLE_DEVICES": ""}))
    assert result.returncode == 2 and "No node has a GPU" in result.stderr


def test_the_first_format_still_opens():
    tables = read_results(ROOT / "tests/cluster/format1")
    assert read_run(ROOT / "tests/cluster/format1").added == ["maps"]
    alignment = tables.alignment("maps")
    assert (len(alignment.source), len(alignment.target)) == (9, 8)
    corpus = aligner.evaluate(ROOT / "tests/cluster/format1").statistics.corpus
    assert (corpus["pairs"], corpus["source_sentences"], corpus["target_sentences"]) == (1, 9, 8)


def test_a_table_on_ray(tmp_path):
    texts = {"de": "Der Hund schläft. Es regnet.", "en": ["It rains.", None, "The dog sleeps."]}
    texts["fr"] = "Le chien dort. Il pleut."
    rows = [{"work": "w", "lang": language, "text": text} for language, text in texts.items()]
    table = write_table(tmp_path / "t.jsonl.gz", [*rows, b"{"])
    assert list(aligner.run(table, tmp_path / "out").failed) == ["t.jsonl.gz, line 4"]
    results = read_results(tmp_path / "out")
    assert {((0,), (2,)), ((1,), (0,))} <= set(beads(results.alignment("w--de--en")))
    assert len(results.scan("collation").collect()) == 1
