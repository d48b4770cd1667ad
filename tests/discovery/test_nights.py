import os
import shutil
from itertools import count

import pytest

from aligner.api.results import read_results
from aligner.cli.main import main
from aligner.store import parts
from tests.cluster.helpers import edit
from tests.discovery.helpers import EXHIBITS, Killed, discover, passages_of, tables_of, works_of

pytestmark = pytest.mark.model


def test_a_night_does_only_what_has_changed(crew, heap, tmp_path):
    out, letter = tmp_path / "out", shutil.move(heap / "letter.en.txt", tmp_path)
    first = discover(heap, out)
    crew.done.clear()
    quiet = discover(heap, out)
    assert not crew.done and quiet.files["documents"] == first.files["documents"]

    shutil.move(letter, heap)
    grown = discover(heap, out)
    assert (crew.done["Entry"], crew.done["Search"], crew.done["Pair"]) == (1, 1, 0)
    assert crew.done["Comparison"] <= 5
    fresh = discover(heap, tmp_path / "fresh")
    assert sorted(map(sorted, passages_of(grown).values())) == sorted(
        map(sorted, passages_of(fresh).values())
    )

    (heap / "letter.en.txt").unlink()
    assert tables_of(discover(heap, out)) == tables_of(first)


def test_a_run_killed_at_any_stage_ends_with_the_same_tables(crew, heap, tmp_path, monkeypatch):
    whole = tables_of(discover(heap, tmp_path / "whole"))
    work = crew.done.copy()
    crew.done.clear()
    monkeypatch.setattr(parts, "_MOST_SMALL", 1)
    for deaths in count():  # noqa: B007
        crew.lives = 1
        try:
            resumed = discover(heap, tmp_path / "out")
            break
        except Killed:
            continue
    assert deaths >= 4 and crew.done == work
    assert tables_of(resumed) == whole
    assert len(resumed.files["index"]) == 1


def test_a_broken_document_keeps_its_last_good_rows(crew, heap, tmp_path, capsys):
    out = tmp_path / "out"
    before = discover(heap, out)
    edit(heap / "1-draft.xml", "</body>", "</bod>")
    (heap / "blank.txt").write_text("\n")
    for _ in range(2):
        assert main(["run", str(heap), "--out", str(out), "--pairing=discover", "--reuse"]) == 1
        after = read_results(out)
        assert sorted(after.run.found.failed) == ["1-draft.xml", "blank.txt"]
        assert works_of(after) == works_of(before) and len(after.run.outdated) == 2
    assert "blank.txt failed: blank.txt has no text" in capsys.readouterr().err


def test_damaged_evidence_is_made_again_and_old_evidence_is_pruned(crew, heap, tmp_path):
    out = tmp_path / "out"
    before = discover(heap, out)
    tables = tables_of(before)
    for name in ("index", "matches", "candidates"):
        with open(before.files[name][0], "r+b") as file:
            file.write(b"damage")
    assert tables_of(discover(heap, out)) == tables
    discover(heap, out)
    for path in out.rglob("*"):
        os.utime(path, (0, 0), follow_symlinks=False)
    after = discover(heap, out)
    for name in ("index", "matches", "candidates"):
        assert set(map(str, (out / "parts" / name).iterdir())) == set(after.files[name])


@pytest.mark.ray
def test_on_ray(heap, tmp_path, capsys, monkeypatch):
    monkeypatch.setenv("RAY_ADDRESS", "local")
    assert main(["run", str(heap), "--out", str(tmp_path), "--pairing=discover", "--reuse"]) == 0
    printed = capsys.readouterr().out
    assert "Works of several versions: 3. Alone: 2." in printed and "passages: 2." in printed


def test_a_document_that_returns_finds_those_that_came_meanwhile(crew, heap, tmp_path):
    out, english = tmp_path / "out", shutil.move(heap / "maps.en.txt", tmp_path)
    discover(heap, out)
    german = shutil.move(heap / "maps.de.txt", tmp_path)
    shutil.move(english, heap)
    discover(heap, out)
    shutil.move(german, heap)
    assert ["maps.de.txt", "maps.en.txt"] in works_of(discover(heap, out))


@pytest.mark.parametrize("texts", [EXHIBITS[:2], ["\n", "\n"], ["Yes.", "\n"], ["Yes.", "Yes."]])
def test_a_corpus_with_next_to_nothing_in_it(texts, crew, tmp_path):
    (tmp_path / "texts").mkdir()
    for number, text in enumerate(texts):
        (tmp_path / f"texts/{number}.txt").write_text(text)
    for _ in range(2):
        found = discover(tmp_path / "texts", tmp_path / "out")
        assert found.documents.collect().height == 2 and found.reuse.collect().is_empty()
        assert len(found.run.found.failed) == texts.count("\n")
