"""What a run keeps, redoes, records and deletes. Sentences are paired in order, without Ray."""

import json
import os
import random
import shutil
import subprocess
import sys
import time
from pathlib import Path

import duckdb
import polars as pl
import pytest

from aligner.api.results import read_results
from aligner.api.run import run
from aligner.cli.main import main
from aligner.cluster import driver
from aligner.core.errors import AlignerError, UsageError
from aligner.corpus.listing import reading_for
from aligner.evaluation.gold import read_gold
from aligner.store.output import read_run
from aligner.store.parts import draft_pairs
from aligner.store.staleness import survey
from aligner.tables.rows import Outcome
from aligner.text.bundle import gather
from aligner.text.documents import read_document
from tests.cluster.helpers import assert_same_tables, edit, write_corpus
from tests.tables.helpers import align

pytestmark = pytest.mark.model


@pytest.fixture(autouse=True)
def redone(monkeypatch):
    """The ids of the pairs that each run has aligned."""
    runs = []

    def outcome(pair, reading):
        versions = pair.source, pair.target
        sides = [read_document(gather(one), reading_for(pair, reading)) for one in versions]
        gold = pair.gold and read_gold(Path(pair.gold).read_bytes(), pair.gold, *sides)
        return Outcome(
            pair, align(*sides, *(([i], [i]) for i in range(min(map(len, sides))))), gold
        )

    def align_in_order(job, store, progress):
        runs.append([pair.id for pair in job.pairs])
        made = survey(job.pairs, job.root, job.recipe.digest).fingerprints
        for start in range(0, len(job.pairs), 3):
            batch = job.pairs[start : start + 3]
            store(draft_pairs([outcome(pair, job.recipe.reading) for pair in batch], made))
        return {}

    monkeypatch.setattr(driver, "align_on_ray", align_in_order)
    return runs


@pytest.fixture
def corpus(tmp_path):
    return write_corpus(tmp_path / "corpus", 7)


@pytest.fixture
def out(tmp_path, corpus):
    run(corpus, tmp_path / "out")
    return tmp_path / "out"


def test_dates_workers_and_folders_make_nothing_stale(corpus, out, redone):
    moved = corpus.parent.rename(corpus.parent.with_name("moved"))
    os.utime(moved / "1.de.txt", (1, 1))
    result = run(moved / "corpus.csv", out, workers=3, precision="float32")
    assert len(redone) == 1
    assert (result.added, result.changed, result.removed, result.pairs) == ([], [], [], 7)
    assert read_results(out).scan("changes").collect().is_empty()


def test_nothing_changed_imports_neither_ray_nor_torch(corpus, out):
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
    for night in range(5):
        first, count = rng.randrange(4), rng.randrange(4, 9)
        write_corpus(corpus.parent, count, first)
        edit(corpus.parent / f"{first + rng.randrange(count)}.de.txt", "Fluss", f"See {night % 2}")
        run(corpus, out)
        run(corpus, tmp_path / f"fresh{night}")
        assert_same_tables(out, tmp_path / f"fresh{night}")


def test_an_open_reader_keeps_its_run(corpus, out):
    tables = read_results(out)
    write_corpus(corpus.parent, 2)
    run(corpus, out)
    assert (len(tables.pairs.collect()), len(read_results(out).pairs.collect())) == (7, 2)


def test_a_slow_run_does_not_replace_a_later_one(tmp_path, corpus, out, monkeypatch):
    later, align_in_order = write_corpus(tmp_path / "later", 2), driver.align_on_ray

    def overtaken(*arguments):
        run(later, out)
        return align_in_order(*arguments)

    monkeypatch.setattr(driver, "align_on_ray", overtaken)
    edit(corpus.parent / "0.de.txt", "Markt", "Platz")
    assert run(corpus, out).pairs == 7 and read_run(out).pairs == 2


def test_a_lost_or_cut_file_is_made_again(tmp_path, corpus, out, redone):
    whole = shutil.copytree(out, tmp_path / "whole")
    first, second, _ = sorted(out.glob("parts/links/*"))
    first.unlink()
    second.write_bytes(b"PAR1")
    run(corpus, out)
    assert len(redone[-1]) == 6
    assert_same_tables(out, whole)


def test_a_copied_output_goes_on(tmp_path, corpus, out, redone):
    copy = shutil.copytree(out, tmp_path / "copy", symlinks=False)
    assert run(corpus, copy).previous == read_run(out).id
    assert len(redone) == 1 and (copy / "current").is_symlink()


@pytest.mark.parametrize("content", [None, "", "id,source,target\n"])
def test_a_lost_or_empty_corpus_leaves_the_tables(corpus, out, content):
    before = read_run(out)
    corpus.unlink() if content is None else corpus.write_text(content)
    assert main(["run", str(corpus), "--out", str(out)]) == 2
    assert read_run(out) == before


def test_unreadable_texts_fail_their_pairs_unless_all_do(corpus, out, monkeypatch):
    from aligner.core import files

    def refuse(location, real=files._open):
        if location.endswith(unreadable):
            raise PermissionError(13, "Permission denied")
        return real(location)

    monkeypatch.setattr(files, "_open", refuse)
    unreadable = "3.en.txt"
    before = run(corpus, out)
    assert list(before.failed) == ["p3"] and "Permission denied" in before.failed["p3"]
    assert read_results(out).links.filter(pair="p3").collect().is_empty()
    unreadable = ".txt"
    with pytest.raises(AlignerError, match="last run's tables stay"):
        run(corpus, out)
    assert read_run(out) == before
    unreadable = "nothing"
    assert run(corpus, out).changed == ["p3"]


def test_a_drop_in_f1_exits_1(corpus, tmp_path, capsys):
    gold = corpus.parent / "0.gold"
    gold.write_text("".join(f"[{i}]:[{i}]\n" for i in range(5)))
    corpus.write_text("id,source,target,gold\np0,0.de.txt,0.en.txt,0.gold\n")
    command = ["run", str(corpus), "--out", str(tmp_path / "out"), "--max-f1-drop", "0.1"]
    assert main(command) == 0
    edit(gold, "[0]:[0]\n[1]:[1]", "[0]:[1]\n[1]:[0]")
    assert main(command) == 1
    assert "fell from 1.000 to 0.600" in capsys.readouterr().err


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


def test_a_bad_output_is_refused_before_any_work(tmp_path, corpus, redone, monkeypatch):
    (tmp_path / "foreign/current").mkdir(parents=True)
    with pytest.raises(UsageError, match="not aligner's"):
        run(corpus, tmp_path / "foreign")
    with pytest.raises(UsageError, match="cannot be written"):
        run(corpus, corpus / "out")
    monkeypatch.setenv("RAY_JOB_CONFIG_JSON_ENV_VAR", "{}")
    with pytest.raises(UsageError, match="is relative"):
        run(corpus, "out")
    assert not redone


def test_a_later_format_is_refused(corpus, out):
    record = out / "current/run.json"
    record.write_text(json.dumps(json.loads(record.read_text()) | {"format": 2}))
    for call in (lambda: run(corpus, out), lambda: read_results(out)):
        with pytest.raises(UsageError, match="later aligner"):
            call()
