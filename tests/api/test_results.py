"""`evaluate` and `export` on a stored run."""

import importlib
import json
import os
import pickle
import sys
from dataclasses import replace

import pytest

import aligner
from aligner.cli.main import main
from aligner.core.alignment import Link
from aligner.core.files import read_bytes
from aligner.settings.recipe import Recipe
from aligner.store.output import Store
from aligner.store.parts import draft_pairs
from aligner.store.update import Update
from aligner.tables.rows import Outcome
from tests.cluster.helpers import finish, start
from tests.tables.helpers import align, document, numbered, pair, random_alignment


def publish(folder, *outcomes):
    update = Update(Store(folder), [outcome.pair for outcome in outcomes], Recipe())
    update.add(draft_pairs(outcomes, {o.pair.id: str(hash(o.alignment)) for o in outcomes}))
    update.publish({})
    return str(folder)


def straight(count, key="kept", wrong=0):
    gold = [Link((i,), (i,), 0.9) for i in range(count)]
    alignment = align(numbered(count, "a"), numbered(count, "b"), *gold[wrong:])
    return Outcome(pair(key, work=key), alignment, gold)


@pytest.fixture(scope="module")
def second_night(tmp_path_factory):
    folder = tmp_path_factory.mktemp("run")
    publish(folder, straight(30), straight(30, "edited"), straight(3, "gone"))
    corrected = align(numbered(2), numbered(2), Link((0,), (0,), corrected=True), ([1], [1]))
    unaided = (Link((0, 1), (0, 1)),)
    return publish(
        folder,
        straight(30),
        straight(30, "edited", wrong=2),
        Outcome(pair("new", work="new"), replace(corrected, unaided=unaided, warnings=("Lost.",))),
        Outcome(pair("broken"), error="a.xml is not well-formed."),
    )


def test_results_are_lazy_frames_and_alignments(second_night):
    results = aligner.read_results(second_night)
    assert results.links.filter(pair="edited", kind="1:0").collect().height == 2
    assert results.alignment("kept").links == straight(30).alignment.links
    assert results.alignment("kept").to_polars().equals(results.links.filter(pair="kept").collect())
    assert results.changes.collect().height == 6


def test_evaluate_prints_scores_changes_and_problems(second_night, capsys):
    assert main(["evaluate", second_night]) == 0
    lines = [" ".join(line.split()) for line in capsys.readouterr().out.splitlines()]
    for expected in (
        "Pairs 3 aligned, 1 failed",
        "Kinds 1:1 (60), 0:1 (2), 1:0 (2)",
        "kept 1.000 (0.884-1.000) 1.000 (0.884-1.000) 1.000 (0.884-1.000)",
        "strict 0.000 0.000 0.000",
        "Added 1: new",
        "Changed 1: edited",
        "Removed 1: gone",
        "Links 4 new, 2 gone",
        "Strict F1 1.000 before, 0.951 now",
        "broken: a.xml is not well-formed.",
        "new: Lost.",
    ):
        assert expected in lines


def test_evaluate_as_json(second_night, capsys):
    assert main(["evaluate", second_night, "--json"]) == 0
    found = json.loads(capsys.readouterr().out, parse_constant=pytest.fail)
    assert found["gold"]["pooled"]["strict_precision"] == 58 / 62
    assert [row["pair"] for row in found["gold"]["pairs"]] == ["edited", "kept"]
    assert found["confirmed"]["pooled"]["link_recall"] == 1
    assert found["statistics"]["corpus"]["links"] == 64
    assert found["changes"] == [{"pair": "edited", "added": 4, "removed": 2}]
    assert found["run"]["removed"] == ["gone"]


@pytest.mark.parametrize("count", [0, 25])
def test_evaluate_without_gold(tmp_path, capsys, count):
    outcomes = [Outcome(pair(f"p{i}"), random_alignment(i)) for i in range(count)]
    publish(tmp_path, *outcomes, Outcome(pair("broken"), error="No text."))
    assert main(["evaluate", str(tmp_path)]) == 0
    printed = capsys.readouterr().out
    assert "gold" not in printed and ("Pairs that most need a look" in printed) == bool(count)
    assert aligner.evaluate(tmp_path).gold is None


def test_export_writes_a_file_a_pair_and_names_the_failed(second_night, tmp_path, capsys):
    assert main(["export", second_night, "--format", "beads", "--to", str(tmp_path / "to")]) == 1
    assert sorted(path.name for path in (tmp_path / "to").iterdir()) == [
        ".aligner-export.json",
        "edited.beads",
        "kept.beads",
        "new.beads",
    ]
    assert "broken failed in the run" in capsys.readouterr().err


def test_a_pair_that_does_not_fit_the_format_stops_no_other(tmp_path):
    long = align(document(["x" * 40_000]), numbered(1))
    publish(tmp_path / "run", Outcome(pair("long"), long), straight(2))
    with pytest.raises(aligner.AlignerError, match="of long does not fit"):
        aligner.write_export(tmp_path / "run", tmp_path / "to", format="xlsx")
    assert {path.name for path in (tmp_path / "to").iterdir()} == {
        ".aligner-export.json",
        "kept.xlsx",
    }


def test_a_folder_without_a_run_is_a_wrong_call(tmp_path, capsys):
    assert main(["evaluate", str(tmp_path)]) == 2
    assert "holds no complete run" in capsys.readouterr().err


def test_evaluate_and_export_on_s3(s3_endpoint, tmp_path, monkeypatch):
    address = s3_endpoint.removeprefix("http://")
    options = f"?scheme=http&endpoint_override={address}&region=us-east-1"
    out = publish(f"s3://edition/out{options}", straight(2, wrong=1))
    assert aligner.evaluate(out).gold.pooled["link_recall"] == 0.5
    [written] = aligner.write_export(out, f"s3://edition/beads{options}", format="beads")
    assert read_bytes(written).endswith(b"[1]:[1]:0.9000\n")

    # A profile signs every request. In another process, since a client keeps its credentials.
    keys = {name: os.environ[name] for name in ("AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY")}
    lines = ["[default]", *(f"{name.lower()} = nobody" for name in keys), "[editor]"]
    lines += (f"{name.lower()} = {value}" for name, value in keys.items())
    (tmp_path / ".aws").mkdir()
    (tmp_path / ".aws/credentials").write_text("\n".join(lines) + "\n")
    for name in keys:
        monkeypatch.delenv(name)
    environment = {"HOME": str(tmp_path), "AWS_PROFILE": "editor"}
    result = finish(start(sys.executable, "-m", "aligner", "evaluate", out, env=environment))
    assert result.returncode == 0 and "1 aligned" in result.stdout, result.stderr


def test_results_can_be_pickled(second_night):
    results = aligner.read_results(second_night)
    copy = pickle.loads(pickle.dumps(results))
    assert copy.run == results.run and copy.links.collect().equals(results.links.collect())


def test_doubt_that_texts_are_related_is_stored_and_told(tmp_path, capsys, monkeypatch):
    given = {"apart": 0.09, "low": 0.1, "high": 0.9, "sure": 0.91, "unmeasured": None}
    alignments = {key: replace(random_alignment(0), related=one) for key, one in given.items()}
    out = publish(tmp_path / "out", *(Outcome(pair(key), one) for key, one in alignments.items()))
    results = aligner.read_results(out)
    assert {one.id: alignment.related for one, alignment in results.alignments()} == given
    assert main(["evaluate", out]) == main(["report", out, "--to", str(tmp_path / "site")]) == 0

    def notes(text):
        return text.count("seem unrelated"), text.count("cannot tell whether")

    pages = [notes((tmp_path / f"site/{key}.html").read_text("utf-8")) for key in ["index", *given]]
    assert pages == [(1, 2), (1, 0), (0, 1), (0, 1), (0, 0), (0, 0)]
    assert notes(capsys.readouterr().out) == (1, 2)
    module = importlib.import_module("aligner.api.align")
    monkeypatch.setattr(module, "align", lambda *_, **__: results.alignment("low"))
    assert main(["align", "a", "b"]) == 0 and notes(capsys.readouterr().err) == (0, 1)
