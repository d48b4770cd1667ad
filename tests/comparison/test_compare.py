import shutil
from importlib.util import find_spec
from pathlib import Path

import polars as pl
import pytest

import aligner
from aligner.cli.main import main
from aligner.comparison import TRIALS
from aligner.comparison.gold_pairs import GoldPair
from aligner.comparison.mistakes import mistakes
from aligner.comparison.trials import plan
from aligner.comparison.tuning import make_folds, tune
from aligner.core.alignment import Link
from aligner.core.errors import UsageError
from aligner.pipeline.resolve import models_of
from aligner.scorers.registry import is_remote
from aligner.settings.recipe import Recipe
from aligner.text.documents import from_sentences
from tests.scorers.responses_server import fault, serving
from tests.window.helpers import Words, recipe, sentences

DATA = Path(__file__).parents[2] / "data"
CORPUS = DATA / "corpus.csv"


def example(source, target, gold=(), name="p"):
    documents = (from_sentences(side, language="en") for side in (source, target))
    return GoldPair(name, *documents, [Link(*bead) for bead in gold])


@pytest.mark.model
def test_the_whole_experiment(tmp_path, capsys):
    if not find_spec("sentweave"):
        pytest.skip("the VecAlign trial needs `pip install sentweave`")
    call = ["compare", str(CORPUS), "--out", str(tmp_path), "--first", "7"]
    assert main([*call, "--scorers", "minilm,reranker,minilm+labse"]) == 0
    printed = capsys.readouterr().out
    assert all(word in printed for word in ("Table 3", "Table 4", "seconds", "Errors by kind"))
    scores = pl.read_parquet(tmp_path / "scores.parquet")
    assert set(scores["trial"]) == {*TRIALS, "penalised spans"}
    assert scores["strict_f1"].min() > 0
    assert scores.filter(trial="follow", scorer="minilm")["agreement"].item() > 0.8
    assert scores.filter(trial="threshold")["tuned"].list.len().to_list() == [2] * 6
    assert (tmp_path / "scores.png").read_bytes().startswith(b"\x89PNG")
    errors = pl.read_parquet(tmp_path / "errors.parquet")
    assert errors["source_text"][0] in (tmp_path / "errors.txt").read_text()


def test_statistics_and_kappa(tmp_path):
    (tmp_path / "a.txt").write_text("One two.\nThree four five six.\nSeven eight nine.\n")
    (tmp_path / "b.txt").write_text("One two.\nThree.\n")
    for name, gold in (("x", "[0]:[0]\n[1]:[1]\n[2]:[]"), ("y", "[0]:[0]\n[1]:[]\n[2]:[]\n[]:[1]")):
        (tmp_path / f"{name}.gold").write_text(gold)
        (tmp_path / f"{name}.csv").write_text(f"id,source,target,gold\np,a.txt,b.txt,{name}.gold\n")
    found = aligner.compare(
        tmp_path / "x.csv",
        tmp_path / "out",
        scorers=["minilm"],
        trials=["forced", "threshold"],
        second_annotation=tmp_path / "y.csv",
    )
    assert found.corpus.row(0)[3:] == pytest.approx((3, 9, 3, 1 / 3))
    assert found.kappa == pytest.approx((2 / 3 - 1 / 3) / (1 - 1 / 3))
    assert found.scores.filter(trial="threshold").is_empty()  # one pair has none to tune on


@pytest.mark.model
def test_a_failing_scorer_loses_only_its_rows(tmp_path, capsys):
    with serving() as server:
        server.script = [fault(401)] * 100
        call = ["compare", str(CORPUS), "--out", str(tmp_path), "--scorers", "llm,minilm"]
        call += ["--trials", "forced", "--llm-base-url", server.url, "--llm-concurrency", "1"]
        assert main([*call, "--first", "3"]) == 1
    assert len(server.requests) == 1
    assert "refused the key" in capsys.readouterr().err
    scores = pl.read_parquet(tmp_path / "scores.parquet")
    assert scores["strict_f1"].is_null().to_list() == [True, True, False, False]


@pytest.mark.model
@pytest.mark.parametrize("scorer", ["llm", "labse+llm", "llm+labse", "reranker+minilm+llm=small"])
def test_every_trial_keeps_the_llms_address(scorer):
    """Only planned, so that a fault sends nothing anywhere."""
    address = "http://127.0.0.1:1/v1"
    base = Recipe.from_settings({"llm_base_url": address, "llm_effort": "omit"})
    models = (model for trial in plan(base, [scorer], TRIALS) for model in models_of(trial.recipe))
    assert {(m.llm_base_url, m.llm_effort) for m in models if is_remote(m)} == {(address, "omit")}


@pytest.mark.model
@pytest.mark.parametrize(
    ("name", "value"), [("idf", True), ("shortlist", 3), ("guide", "minilm"), ("span_penalty", 0.1)]
)
def test_a_setting_may_serve_only_some_of_the_trials(name, value):
    base = Recipe.from_settings({name: value, "cascade_budget": 7})
    trials = plan(base, ["labse", "bertscore", "reranker"], TRIALS)
    assert {getattr(one.recipe.window, name) for one in trials if one.name == "forced"} == {value}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"trials": ["forcd"]}, "no trial 'forcd'"),
        ({"scorers": ["bert"]}, "no scorer 'bert'"),
        ({"scorers": "labse"}, "as lists"),
        ({"threshold": 0.5}, "set threshold themselves"),
        ({"first": 0}, "at least 1"),
        ({"scorers": ["minilm"], "trials": ["cascade"]}, "None of those"),
    ],
)
def test_wrong_calls(tmp_path, arguments, message):
    with pytest.raises(UsageError, match=message):
        aligner.compare(CORPUS, tmp_path, **arguments)


def test_no_gold_and_tuning_on_a_copy_are_refused(tmp_path):
    with pytest.raises(UsageError, match="has gold"):
        aligner.compare(DATA / "edition", tmp_path)
    copy = shutil.copytree(DATA, tmp_path / "copy")
    with pytest.raises(UsageError, match="flatter"):
        aligner.compare(CORPUS, tmp_path, tune_on=copy / "corpus.csv")


def test_no_pair_is_tuned_on_one_that_shares_a_text():
    a, b, c, d = (example([x], [y], name=x + y) for x, y in ("ab", "ac", "de", "fg"))
    assert make_folds([a, b, c, d], []) == [([a, c], [d]), ([b, d], [c])]
    assert make_folds([a, b], []) == []


def test_tuning_finds_the_threshold_that_parts_cuts_from_matches():
    gold = [((i,), (i,) if i < 6 else ()) for i in range(10)]
    cut = example(sentences(range(10)), sentences(range(6)), gold)
    assert 0.15 < tune(recipe(preset="paper"), "threshold", [cut], Words()).window.threshold < 1


@pytest.mark.parametrize(
    ("gold", "found", "kind"),
    [
        (((0,), ()), [((0,), (0,))], "linked without a counterpart"),
        (((0,), (0,)), [((0,), ())], "left unmatched"),
        (((0,), (0,)), [((0,), (1,))], "wrong target"),
        (((0,), (0, 1)), [((0,), (0,))], "too narrow"),
        (((0,), (0,)), [((0, 1), (0,))], "too wide"),
        (((0,), (0, 1)), [((0,), (1, 2))], "partly right"),
    ],
)
def test_kinds_of_mistake(gold, found, kind):
    pair = example(["a", "b"], ["x", "y", "z"], [gold])
    assert [row[1:3] for row in mistakes(pair, [Link(*bead) for bead in found])] == [(kind, "a")]
    assert not list(mistakes(pair, pair.gold))


def test_the_opening_of_a_pair():
    gold = [((0,), (1,)), ((), (0,)), ((1, 2), (2,)), ((3,), (3,))]
    opening = example(list("abcd"), list("wxyz"), gold).opening(2)
    assert (opening.source.texts, opening.target.texts) == (["a", "b"], ["w", "x", "y"])
    assert [link[:2] for link in opening.gold] == [((0,), (1,)), ((), (0,)), ((1,), (2,))]


def test_a_users_file_in_the_folder_is_refused_before_any_trial(tmp_path, capsys):
    (tmp_path / "errors.txt").write_text("Errata.")
    assert main(["compare", str(CORPUS), "--out", str(tmp_path)]) == 2
    assert "errors.txt is not a comparison's" in capsys.readouterr().err
    assert (tmp_path / "errors.txt").read_text() == "Errata."
