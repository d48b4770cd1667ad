"""What a run redoes and records."""

import importlib
import os
import random
import subprocess
import sys
from pathlib import Path

import duckdb
import polars as pl
import pytest

import aligner
from aligner.api.results import read_results
from aligner.api.run import run
from aligner.pipeline.resolve import resolve
from aligner.store import parts, readers, staleness
from aligner.store.output import read_run
from tests.cluster.helpers import assert_same_tables, edit, write_corpus
from tests.store.helpers import night, write


def test_dates_workers_and_folders_make_nothing_stale(corpus, out, redone):
    moved = corpus.parent.rename(corpus.parent.with_name("moved"))
    os.utime(moved / "1.de.txt", (1, 1))
    result = run(moved / "corpus.csv", out, workers=3, precision="float32")
    assert len(redone) == 1
    assert (result.added, result.changed, result.removed, result.pairs) == ([], [], [], 7)
    assert read_results(out).scan("changes").collect().is_empty()


@pytest.mark.model
def test_nothing_changed_imports_neither_ray_nor_torch(corpus, out, monkeypatch):
    monkeypatch.setattr(importlib.import_module("aligner.api.run"), "resolve", resolve)
    run(corpus, out)
    code = (
        "import sys, aligner; aligner.run(*sys.argv[1:]);"
        "sys.exit(sorted({'ray', 'torch', 'polars'} & sys.modules.keys()) or 0)"
    )
    subprocess.run([sys.executable, "-c", code, corpus, out], check=True)


def test_another_recipe_redoes_all_and_going_back_redoes_nothing(corpus, out, redone):
    assert len(run(corpus, out, preset="paper").changed) == 7
    assert len(run(corpus, out).changed) == 7
    assert list(map(len, redone)) == [7, 7]


def test_a_night_of_changes(corpus, out, redone):
    first = read_run(out)
    write_corpus(corpus.parent, 7, first=1)
    edit(corpus.parent / "4.de.txt", "Markt", "Platz")
    (corpus.parent / "2.en.txt").write_text("Other words.")
    result = run(corpus, out)
    assert redone[-1] == ["p2", "p4", "p7"] and result == read_run(out)
    assert (result.added, result.changed, result.removed) == (["p7"], ["p2", "p4"], ["p0"])
    assert result.previous == first.id and result.seconds.keys() >= {"survey", "align", "total"}
    changes = read_results(out).scan("changes").filter(pair="p4").collect()
    assert changes["status"].to_list() == ["added", "removed"]
    assert [text.split()[-1] for text in changes["source_text"]] == ["Platz.", "Markt."]
    assert (result.links_added, result.links_removed) == (6, 6)

    glob = f"{out}/current/links/*.parquet"
    assert sorted(set(pl.read_parquet(glob)["pair"])) == [f"p{n}" for n in range(1, 8)]
    assert duckdb.sql(f"select count(*) from '{glob}'").fetchall() == [(35,)]


@pytest.mark.parametrize("seed", range(3))
def test_any_history_ends_in_the_tables_of_a_fresh_run(tmp_path, corpus, out, seed):
    rng = random.Random(seed)
    for number in range(5):
        first, count = rng.randrange(4), rng.randrange(4, 9)
        write_corpus(corpus.parent, count, first)
        edit(corpus.parent / f"{first + rng.randrange(count)}.de.txt", "Fluss", f"See {number % 2}")
        run(corpus, out, allow_loss=True)
        run(corpus, tmp_path / f"fresh{number}")
        assert_same_tables(out, tmp_path / f"fresh{number}")


def test_a_synopsis_follows_its_work_alone(tmp_path):
    for work in ("letters", "poems"):
        (tmp_path / "corpus" / work).mkdir(parents=True)
        for version in "abc":
            (tmp_path / "corpus" / work / f"{version}.txt").write_text(f"Of {work}. In {version}.")
    arguments = tmp_path / "corpus", tmp_path / "out"
    first = run(*arguments)
    assert run(*arguments).tables["synopsis"] == first.tables["synopsis"]
    edit(tmp_path / "corpus/poems/c.txt", "In c", "Anew")
    run(*arguments)
    synopsis = read_results(tmp_path / "out").synopsis.collect()
    assert len(synopsis) == 12 and synopsis.filter(text="Anew.")["work"].to_list() == ["poems"]
    (tmp_path / "corpus/poems/c.txt").unlink()
    run(*arguments)
    assert set(pl.read_parquet(tmp_path / "out/current/synopsis/*.parquet")["work"]) == {"letters"}


def test_a_new_reader_redoes_every_pair(corpus, out, redone, monkeypatch, request):
    request.addfinalizer(staleness.code_digest.cache_clear)
    monkeypatch.setattr(staleness, "readers_digest", lambda: "another")
    staleness.code_digest.cache_clear()
    result = run(corpus, out)
    assert len(redone[-1]) == 7 and result.links_added == 0


def test_the_readers_are_known_by_their_files_and_libraries(tmp_path, monkeypatch):
    package = Path(aligner.__file__).parent
    assert all((package / name).exists() for name in readers._READERS)
    monkeypatch.syspath_prepend(tmp_path)
    digests = set()
    for change in (
        {"text/splitting/rules.py": "from some_splitter.rules import x\n"},
        {"text/splitting/words.txt": "Dr."},
        {"python_some_splitter-1.0.dist-info/METADATA": ""},
    ):
        digests.add(last := readers.readers_digest.__wrapped__(write(tmp_path, change)))
    assert len(digests) == 3
    write(tmp_path, {"report/page.py": "", "text/x.pyc": "", "other-1.0.dist-info/METADATA": ""})
    assert readers.readers_digest.__wrapped__(tmp_path) == last


def test_a_failed_parse_is_tried_again_by_another_release(edition, tmp_path, redone, monkeypatch):
    edit(edition / "letter/de.xml", "</p>", "</div>")
    run(edition, tmp_path / "out")
    run(edition, tmp_path / "out")
    assert len(redone) == 1
    monkeypatch.setattr(parts, "VERSION", "99")
    run(edition, tmp_path / "out")
    assert redone[1:] == [["letter--de--en"]]


@pytest.mark.parametrize("device", ["mps", "cuda:1"])
def test_a_device_that_actors_cannot_take_is_refused(corpus, tmp_path, redone, device):
    assert night(corpus, tmp_path / "out", "--device", device) == 2 and not redone


def test_one_more_of_a_repeated_link_is_one_change(corpus, out):
    for times in (2, 3):
        for name, line in (("0.de.txt", "Nie mehr.\n"), ("0.en.txt", "Nevermore.\n")):
            corpus.with_name(name).write_text(line * times)
        run(corpus, out)
    changes = read_results(out).changes.select("status", "link", "target_text").collect()
    assert changes.rows() == [("added", 2, "Nevermore.")]
