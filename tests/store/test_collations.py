"""The alignments that serve the synopsis alone: when they are made, kept and dropped."""

import time

import pytest

import aligner
from aligner.api.results import read_results
from aligner.api.run import run
from aligner.cluster import tasks
from aligner.pipeline.partners import with_partners
from aligner.pipeline.resolve import models_of
from aligner.settings.recipe import Recipe
from aligner.store.collations import collation_recipe
from aligner.store.output import Store, read_run
from aligner.store.pruning import prune_runs
from aligner.store.update import Update
from tests.store.helpers import TEI, assert_globs_read, cut, night, write

WORK = {"w/a.txt": "It rains.", "w/b.xml": TEI.format("It rains. We go.")}
WORK["w/c.txt"] = "It pours. We leave."
ROWS = [("It rains.", "It rains.", "It pours."), ("", "We go.", "We leave.")]


@pytest.fixture
def work(tmp_path):
    return write(tmp_path / "corpus", WORK), tmp_path / "out"


def rows(out):
    table = read_results(out).synopsis.collect()
    return table.pivot("version", index="passage", values="text").drop("passage").rows()


@pytest.mark.parametrize("manifest", [False, True])
def test_an_addition_that_stays_is_one_row_and_no_pair(work, redone, tmp_path, manifest):
    if manifest:
        listing = "id,source,target,work\nw--a--b,w/a.txt,w/b.xml,w\nw--a--c,w/a.txt,w/c.txt,w"
        write(work[0], {"corpus.csv": listing})
    result = run(*work)
    assert rows(work[1]) == ROWS and redone == [["w--a--b", "w--a--c", "w"]]
    assert (result.pairs, result.added) == (2, ["w--a--b", "w--a--c"])
    assert set(read_results(work[1]).links.collect()["pair"]) == set(result.added)
    aligner.write_report(work[1], tmp_path / "site")
    page = (tmp_path / "site/works/w.html").read_text("utf-8")
    assert page.count('<div class="row ') == 2 and 'class="tag cut"' not in page
    assert_globs_read(work[1])


def test_only_a_change_to_its_own_versions_redoes_it(work, redone):
    first = run(*work)
    run(*work)
    write(work[0], {"w/a.txt": "It snows.", "w/w--a--c.corrections.json": cut("It snows.")})
    assert run(*work).tables["collation"] == first.tables["collation"]
    write(work[0], {"w/c.txt": "It pours. We stay."})
    run(*work)
    run(*work, pairing="all")
    assert redone[1:] == [["w--a--b", "w--a--c"], ["w--a--c", "w"], ["w--b--c"]]
    assert read_results(work[1]).scan("collation").collect().is_empty()
    prune_runs(Store(work[1]), time.time() + 1)
    assert len(list(work[1].glob("parts/collation/*"))) == 1


def test_it_survives_a_run_that_dies_and_is_redone_when_damaged(work, redone, monkeypatch):
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(Update, "publish", lambda *_: 1 / 0)
        run(*work)
    run(*work)
    assert len(redone) == 1
    next(work[1].glob("parts/collation/*")).write_bytes(b"")
    run(*work)
    assert redone[1:] == [["w"]] and rows(work[1]) == ROWS


def test_a_broken_version_keeps_its_place(work, redone):
    run(*work)
    write(work[0], {"w/b.xml": TEI.format("<open>")})
    for _ in range(2):
        assert run(*work).outdated == ["w--a--b"] and rows(work[1]) == ROWS
    assert len(redone) == 2


def test_a_failure_is_reported_and_tried_again(work, monkeypatch, capsys):
    with monkeypatch.context() as patch:
        patch.setattr(tasks, "collate", lambda *_: 1 / 0)
        assert night(*work) == 1
    assert "The synopsis of w" in capsys.readouterr().err and not read_run(work[1]).failed
    assert night(*work) == 0 and rows(work[1]) == ROWS


@pytest.mark.parametrize(
    ("settings", "scorers"),
    [
        ({"decoder": "fitted", "cascade": "llm"}, ["labse"]),
        ({"decoder": "follow", "scorer": "minilm", "ensemble": ["llm"]}, ["minilm"]),
        ({"decoder": "window", "scorer": "llm"}, None),
    ],
)
def test_it_asks_nothing_of_a_remote_or_pair_scorer(settings, scorers):
    address = {"llm_base_url": "http://127.0.0.1:1/v1"}
    recipe = with_partners(Recipe.from_settings(settings | address))
    own = collation_recipe(recipe)
    assert (own and [model.scorer for model in models_of(own)]) == scorers
    assert not own or set(models_of(own)) <= set(models_of(recipe))
