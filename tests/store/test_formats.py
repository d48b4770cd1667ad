"""Outputs of other releases. The first wrote `format1`. Never write it or `release-*` again."""

import json
import os
import shutil
from pathlib import Path

import polars as pl
import pyarrow as pa
import pytest

import aligner
from aligner.api.results import read_results
from aligner.api.run import run
from aligner.core.errors import AlignerError, UsageError
from aligner.store import staleness
from aligner.store.output import read_run
from aligner.tables.schema import SCHEMAS
from tests.store.helpers import assert_globs_read, empty, links_of, write

MAPS = "maps.de.txt--maps.en.txt"


def test_a_later_format_is_refused(corpus, out):
    record = out / "current/run.json"
    record.write_text(json.dumps(json.loads(record.read_text()) | {"format": 2}))
    for call in (lambda: run(corpus, out), lambda: read_results(out)):
        with pytest.raises(UsageError, match="later aligner"):
            call()


def restored(name, tmp_path):
    """A copy, with `current` as the release left it."""
    folder = shutil.copytree(Path(__file__).parent / name, tmp_path / name)
    (run_folder,) = (folder / "out/runs").iterdir()
    for part in (folder / "out/parts").glob("*/*.parquet"):
        (run_folder / part.parent.name).mkdir(exist_ok=True)
        os.link(part, run_folder / part.parent.name / part.name)
    (folder / "out/current").symlink_to(f"runs/{run_folder.name}")
    return folder


@pytest.fixture
def first(tmp_path):
    """Gold, corrections, a failed pair and a synopsis."""
    return restored("format1", tmp_path)


@pytest.fixture
def third(tmp_path):
    """Words, discovery, reuse, and a log with two links, a withdrawn one and a cut."""
    return restored("release-0.3.0", tmp_path)


def test_the_third_releases_output_opens_whole(third, tmp_path):
    results = read_results(third / "out")
    for name in results.run.tables.keys() - {"catalogue", "index", "candidates", "matches"}:
        stored = pl.read_parquet(third / f"out/current/{name}/*.parquet")
        assert results.scan(name).collect().select(stored.columns).equals(stored), name
    assert results.pairs.collect()["one_language"].null_count() == 4
    maps = results.alignment(MAPS)
    assert [one.kind for one in maps.corrections] == ["link", "link", "link", "withdraw", "cut"]
    assert len(maps.words.filter(pl.col("partners").list.len() > 0)) > 100
    assert aligner.evaluate(results).confirmed.pooled["strict_f1"] == 1
    site = Path(aligner.write_report(results, tmp_path / "site")).parent
    assert "also in" in (site / f"{MAPS}.html").read_text("utf-8")
    assert len([*site.glob("works/*"), *site.glob("passages/*")]) == 2
    assert len(aligner.write_export(results, tmp_path / "tsv", format="tsv")) == 4


def test_the_next_run_keeps_the_third_releases_corrections(third):
    before = read_results(third / "out").alignment(MAPS)
    result = run(third / "out/manifest.csv", third / "out")
    assert MAPS in result.changed and not (result.failed or result.warnings or result.detached)
    after = read_results(third / "out").alignment(MAPS)
    assert after.corrections == before.corrections and after.source.texts == before.source.texts
    assert [link[:2] for link in after.links if link.corrected] == [((0,), (0,)), ((1,), (1,))]


def test_the_first_releases_output_opens_whole(first, tmp_path):
    results = read_results(first / "out")
    assert results.pairs.collect().columns == SCHEMAS["pairs"].names
    assert [len(alignment.corrections) for _, alignment in results.alignments()] == [0, 0, 1]
    assert set(results.synopsis.collect()["version"]) == {"a", "b", "c"}
    evaluation = aligner.evaluate(results)
    assert evaluation.gold.pooled["strict_f1"] == 1 and evaluation.confirmed
    assert evaluation.statistics.failures["pair"].to_list() == ["broken--de--en"]
    index = Path(aligner.write_report(results, tmp_path / "site")).read_text("utf-8")
    assert "failed.</b> de.xml cannot be read" in index


def test_the_next_run_updates_it_in_place(first, redone):
    corpus, out = first / "corpus", first / "out"
    before, links = read_run(out), links_of(out, "walk--a--b")
    write(corpus, {"walk/b.txt": " ", "letter/letter--de--en.gold": "[0]:[1]\n[1]:[0]"})
    result = run(corpus, out)
    assert "broken--de--en" in redone[-1]
    assert (result.previous, result.added, result.removed) == (before.id, [], [])
    assert result.outdated == ["walk--a--b"] and links_of(out, "walk--a--b").equals(links)
    assert result.f1 == (1, 0)
    assert_globs_read(out)
    run(corpus, out)
    assert len(redone) == 1


def test_losses_are_noticed_in_the_first_night(first):
    (first / "corpus/walk/walk--a--c.corrections.json").unlink()
    (first / "corpus/letter/letter--de--en.gold").unlink()
    empty(first / "corpus/broken")
    with pytest.raises(AlignerError, match="broken held texts"):
        run(first / "corpus", first / "out")
    (first / "corpus/broken").rmdir()
    assert len(run(first / "corpus", first / "out").detached) == 2


def test_a_report_takes_over_the_first_releases_site(first):
    page = '<meta name="generator" content="aligner">'
    old = {"index.html": page, "gone.html": page, "assets/page.css": "", "mine.html": "Mine."}
    site = write(first / "site", old | {"assets/files.json": json.dumps(list(old))})
    aligner.write_report(first / "out", site)
    assert (site / "assets/page.css").read_text("utf-8") and (site / "mine.html").exists()
    assert not (site / "gone.html").exists() and not (site / "assets/files.json").exists()


def test_the_schema_alone_adds_a_column_and_a_table(corpus, out, monkeypatch, request):
    request.addfinalizer(staleness.code_digest.cache_clear)
    staleness.code_digest.cache_clear()
    for name in list(SCHEMAS):
        monkeypatch.setitem(SCHEMAS, name, SCHEMAS[name].insert(1, pa.field("new", pa.string())))
    monkeypatch.setitem(SCHEMAS, "notes", pa.schema({"pair": pa.string(), "note": pa.string()}))
    old = read_results(out)
    assert old.links.collect()["new"].null_count() == 35 and old.scan("notes").collect().is_empty()
    assert len(list(old.alignments())) == 7
    write(corpus.parent, {"0.de.txt": " "})
    result = run(corpus, out)
    assert (len(result.changed), result.outdated) == (6, ["p0"]) and "notes" in result.tables
    assert_globs_read(out)
    assert aligner.evaluate(out).statistics.corpus["links"] == 35
