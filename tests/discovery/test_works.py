import csv
import json
import random
import shutil

import polars as pl
import pytest

from aligner.api.export import write_export
from aligner.api.results import read_results
from aligner.api.run import run
from aligner.cli.main import main
from aligner.core.errors import UsageError
from tests.cluster.helpers import edit
from tests.discovery.helpers import (
    EXHIBITS,
    FRAME,
    WORKS,
    discover,
    passages_of,
    tables_of,
    works_of,
)
from tests.store.helpers import assert_globs_read, cut

pytestmark = [pytest.mark.model, pytest.mark.usefixtures("crew")]


def test_works_are_found_and_the_manifest_runs(heap, tmp_path):
    found = discover(heap, tmp_path / "out", reuse=False)
    assert works_of(found) == WORKS
    assert (found.run.found.alone, found.run.found.passages) == (2, None)
    assert found.reuse.collect().is_empty()
    assert_globs_read(tmp_path / "out")

    run(tmp_path / "out/manifest.csv", tmp_path / "again")
    again = read_results(tmp_path / "again")
    for table, columns in (("pairs", ["work"]), ("links", ["source", "target"])):
        ours, theirs = (one.scan(table).select("pair", *columns) for one in (found, again))
        assert sorted(ours.collect().rows()) == sorted(theirs.collect().rows())
    assert write_export(found, tmp_path / "tei", format="tei-anchors")


def test_an_edited_manifest_stays(heap, tmp_path):
    out = heap / "out"
    discover(heap, out)
    edited = (out / "manifest.csv").read_text().replace("clocks.de,", "Clocks,")
    (out / "manifest.csv").write_text(edited)
    assert discover(heap, out).run.found.manifest == "manifest.new.csv"
    assert (out / "manifest.csv").read_text() == edited


def test_ids_and_corrections_outlast_new_documents(heap, tmp_path):
    out, later = tmp_path / "out", {}
    for name in ("1-draft.xml", "clocks.de.txt"):
        later[name] = (heap / name).read_bytes()
        (heap / name).unlink()
    before = discover(heap, out)
    key = "2-print.txt--3-english.md"
    (heap / f"{key}.corrections.json").write_text(cut("Wir antworten, indem wir nachpflanzen."))
    for name, data in later.items():
        (heap / f"0 {name}").write_bytes(data)
    after = discover(heap, out)

    for table, columns in (("pairs", ["pair", "work"]), ("documents", ["document", "work"])):
        old, new = (
            set(one.scan(table).select(columns).collect().rows()) for one in (before, after)
        )
        assert old < new
    assert len(works_of(after)) == 3
    assert after.links.filter(pair=key, corrected=True).collect().height == 1
    old, new = passages_of(before), passages_of(after)
    assert old and all(old[passage] <= new[passage] for passage in old)
    assert not after.run.detached


def test_pages_from_one_template_stay_apart(tmp_path):
    (tmp_path / "site").mkdir()
    for number, exhibit in enumerate(EXHIBITS):
        (tmp_path / f"site/{number}.txt").write_text(FRAME.format(exhibit))
    revised = EXHIBITS[0].replace("deafened", "half deafened").replace("girls", "women")
    (tmp_path / "site/revised.txt").write_text(FRAME.format(revised))
    assert works_of(discover(tmp_path / "site", tmp_path / "out")) == [["0.txt", "revised.txt"]]


def test_filled_in_forms_stay_apart_and_no_pair_is_no_error(tmp_path):
    chance = random.Random(0)
    (tmp_path / "forms").mkdir()
    for name, town in (("Anna Weber", "Basel"), ("Peter Brandt", "Lyon")):
        a, b, c, d = chance.sample(range(11, 999), 4)
        (tmp_path / f"forms/{town}.txt").write_text(
            f"We confirm that {name} has rented the flat at {a} Station Road in {town}. "
            f"The rent of {b} francs is due on the first day of every month. "
            f"A deposit of {c} francs has been paid into account {d}. "
            "The tenant may keep neither dogs nor bees on the premises."
        )
    found = discover(tmp_path / "forms", tmp_path / "out")
    assert (works_of(found), found.run.pairs) == ([], 0)
    assert_globs_read(tmp_path / "out")
    assert main(["evaluate", str(tmp_path / "out")]) == 0


def test_a_table_needs_only_texts(heap, tmp_path):
    names = ["clocks.de.txt", "maps.de.txt", "clocks.en.txt", "letter.en.txt"]
    rows = [json.dumps({"id": name, "text": (heap / name).read_text()}) for name in names]
    (tmp_path / "rows.jsonl").write_text("\n".join([*rows, "{broken"]))
    found = discover(tmp_path / "rows.jsonl", tmp_path / "out")
    assert works_of(found) == [["clocks.de.txt", "clocks.en.txt"]]
    assert list(found.run.found.failed) == ["rows.jsonl, line 5"]

    pl.DataFrame({"text": [(heap / name).read_text() for name in names]}).write_parquet(
        tmp_path / "bare.parquet"
    )
    assert len(works_of(discover(tmp_path / "bare.parquet", tmp_path / "bare"))) == 1


@pytest.mark.parametrize("corpus", ["shards/rows.jsonl", "shards"])
def test_a_tables_manifest_runs_with_its_corrections(corpus, heap, tmp_path):
    names = {"007": "2-print.txt", "=a|b/c, d": "3-english.md", "other": "maps.de.txt"}
    rows = ({"id": key, "prose": (heap / name).read_text()} for key, name in names.items())
    (tmp_path / "shards").mkdir()
    (tmp_path / "shards/rows.jsonl").write_text("\n".join(map(json.dumps, rows)))
    found = discover(tmp_path / corpus, tmp_path / "out", columns=["text=prose"])
    (key,) = found.pairs.collect()["pair"]
    correction = cut("Wir antworten, indem wir nachpflanzen.")
    (tmp_path / f"shards/{key}.corrections.json").write_text(correction)

    manifest = tmp_path / "out/manifest.csv"
    # As a spreadsheet saves it, with a pair that the user has added.
    rows = [*csv.reader(manifest.read_text("utf-8-sig").splitlines()), ["new", "", "007", "other"]]
    with manifest.open("w", newline="") as file:
        csv.writer(file, delimiter=";").writerows(row + [""] * (5 - len(row)) for row in rows)
    assert sorted(run(manifest, tmp_path / "again").added) == sorted([key, "new"])
    assert read_results(tmp_path / "again").links.filter(corrected=True).collect().height == 1

    edit(manifest, ";other", ";absent")
    with pytest.raises(UsageError, match="no readable row 'absent'"):
        run(manifest, tmp_path / "again")
    shutil.rmtree(tmp_path / "shards")
    with pytest.raises(UsageError, match="Correct the first line"):
        run(manifest, tmp_path / "again")


def test_the_manifest_reaches_includes_odd_names_and_all_corrections(heap, tmp_path):
    (heap / "_parts").mkdir()
    (heap / "deep").mkdir()
    paragraphs = "".join(f"<p>{text}</p>" for text in EXHIBITS)
    tei = 'xmlns="http://www.tei-c.org/ns/1.0" xmlns:xi="http://www.w3.org/2001/XInclude"'
    (heap / "_parts/rooms.xml").write_text(f"<div {tei}>{paragraphs}</div>")
    body = '<text><body><xi:include href="../_parts/rooms.xml"/></body></text>'
    (heap / "deep/guide.xml").write_text(f"<TEI {tei}>{body}</TEI>")
    (heap / "-Guide | Museum.txt").write_text("\n\n".join(EXHIBITS))
    (heap / "corrections").mkdir()
    correction = cut("Wir antworten, indem wir nachpflanzen.")
    (heap / "corrections/2-print.txt--3-english.md.corrections.json").write_text(correction)
    found = discover(heap, tmp_path / "out", reuse=False)
    assert ["-Guide | Museum.txt", "deep/guide.xml"] in works_of(found)
    again = run(tmp_path / "out/manifest.csv", tmp_path / "again")
    assert not again.failed and again.attached == found.run.attached != {}


def test_the_fast_preset_searches_as_deep_as_the_default(heap, tmp_path, caplog):
    fast = discover(heap, tmp_path / "fast", preset="fast")
    assert "the default's layers" in caplog.text
    assert tables_of(fast) == tables_of(discover(heap, tmp_path / "default"))


def test_calls_that_cannot_work_are_refused(heap, tmp_path):
    (tmp_path / "empty").mkdir()
    (tmp_path / "corpus.csv").write_text("id,source,target\n")
    for corpus, settings, message in (
        (tmp_path / "empty", {}, "fewer than two documents"),
        (tmp_path / "corpus.csv", {}, "takes a folder or a table"),
        (heap, {"base": "clocks"}, "--base has no effect"),
        (heap, {"preset": "paper"}, "need the fitted decoder"),
    ):
        with pytest.raises(UsageError, match=message):
            discover(corpus, tmp_path / "out", **settings)


@pytest.mark.long
def test_real_editions_come_out_as_their_works(shared, tmp_path):
    (tmp_path / "heap").mkdir()
    names = {}
    for number, path in enumerate(
        sorted((shared / "texts").glob("*.*.*"), key=lambda p: p.name[::-1])
    ):
        names[f"{number}{path.suffix}"] = path.name
        shutil.copy(path, tmp_path / f"heap/{number}{path.suffix}")
    found = discover(tmp_path / "heap", tmp_path / "out")
    works = sorted([names[name][:5] for name in work] for work in works_of(found))
    assert works == [["eltec"] * 2, ["frank"] * 4, ["manif"] * 2, ["origi"] * 2]
    ((part, wholes),) = found.run.found.inside.items()
    assert names[part].startswith("origin-chapter4")
    assert sorted(map(names.get, wholes)) == ["origin.1859.en.txt", "origin.1899.de.xml"]
