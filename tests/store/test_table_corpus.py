"""Nights on a table of documents."""

import random

import pytest

from aligner.api.results import read_results
from aligner.api.run import run
from aligner.cli.main import main
from aligner.core.errors import AlignerError
from tests.store.helpers import cut, empty, links_of, night
from tests.text.test_table import write_table


def documents(works, versions=("de", "en")):
    return [
        {"work": f"w{n}", "version": name, "language": "en", "text": f"It is {name}! Take {n}."}
        for n in range(works)
        for name in versions
    ]


def test_only_changed_rows_are_redone_however_they_are_stored(tmp_path, redone):
    rng, rows, table, out = random.Random(0), documents(6), tmp_path / "table", tmp_path / "out"
    run(write_table(tmp_path / "first.parquet", rows), out)
    table.mkdir()
    for count in (7, 8):
        rows += documents(count)[-2:]
        rng.shuffle(rows)
        rows[0]["text"] += " More."
        empty(table)
        for n in range(3):
            write_table(table / f"{n}.{rng.choice(['parquet', 'jsonl', 'jsonl.gz'])}", rows[n::3])
        run(table, out)
        assert set(redone[-1]) == {f"{work}--de--en" for work in (rows[0]["work"], f"w{count - 1}")}
    assert "align" not in run(write_table(tmp_path / "last.jsonl", rows), out).seconds
    assert links_of(out, "w7--de--en")["target_text"][0] == "It is en!"


def test_rows_that_cannot_be_read_lose_no_result(tmp_path):
    rows, table, out = documents(4), tmp_path / "table", tmp_path / "out"
    write_table(table / "a.jsonl", rows[:6])
    shard = write_table(table / "b.parquet", rows[6:])
    run(table, out)
    write_table(table / "a.jsonl", [b"{oops", *rows[1:3], rows[3] | {"text": None}, *rows[4:6]])
    shard.write_bytes(shard.read_bytes()[:-9])
    for _ in range(2):
        result = run(table, out)
        assert sorted(result.outdated) == [f"w{n}--de--en" for n in (0, 1, 3)]
    assert result.failed.keys() - result.outdated == {"a.jsonl, line 1", "b.parquet"}
    assert str(tmp_path) not in str(result.failed) and len(links_of(out, "w3--de--en")) == 2
    assert "w3--de--en" in run(table, out, allow_loss=True).removed
    write_table(table / "a.jsonl", rows[:6])
    shard.unlink()
    assert night(table, out) == 0


def test_guards_against_loss(tmp_path):
    rows, table, out = documents(5), tmp_path / "table", tmp_path / "out"
    write_table(table / "a/0.jsonl", rows[:8])
    write_table(table / "b/0.jsonl", rows[8:])
    run(table, out)
    empty(table / "b")
    with pytest.raises(AlignerError, match="now has none"):
        run(table, out)
    write_table(table / "a/0.jsonl", rows)
    assert not run(table, out).removed
    write_table(table / "a/0.jsonl", rows[:2])
    with pytest.raises(AlignerError, match="lacks 4 of"):
        run(table, out)


def test_corrections_gold_and_the_synopsis(tmp_path, redone):
    table, out = write_table(tmp_path / "t/0.jsonl", documents(1, "abc")).parent, tmp_path / "t/out"
    (corrections := table / "w0--a--b.corrections.json").write_text(cut("It is a!"))
    (table / "w0--a--c.gold").write_text("[0]:[0]\n[1]:[1]\n")
    assert night(table, out) == 0 and redone == [["w0--a--b", "w0--a--c", "w0"]]
    results = read_results(out)
    assert results.links.filter("corrected").collect()["source_text"].to_list() == ["It is a!"]
    assert results.pairs.collect()["gold_links"].to_list() == [None, 2]
    assert set(results.synopsis.collect()["version"]) == set("abc")
    corrections.unlink()
    assert run(table, out).outdated == ["w0--a--b"]


def test_a_clean_export_among_the_shards_is_not_read(tmp_path, capsys):
    rows = [{"id": n, "de": "Es regnet.", "en": "It rains."} for n in range(2)]
    table, out = write_table(tmp_path / "t/0.jsonl", rows).parent, tmp_path / "out"
    run(table, out)
    assert main(["export", str(out), "--format", "parquet", "--to", f"{table}/all.parquet"]) == 0
    assert "Units written: 1." in (said := capsys.readouterr().err) and "duplicates 1." in said
    assert "align" not in run(table, out).seconds
