from dataclasses import replace

import pytest

from aligner.core.alignment import Link
from aligner.evaluation.statistics import statistics
from aligner.tables.rows import Outcome
from tests.tables.helpers import align, numbered, pair, write_tables


def test_a_corpus_worked_by_hand(tmp_path):
    edited = align(
        numbered(6),
        numbered(5),
        Link((0,), (3,), 0.55),
        Link((1,), (0, 1), 0.95),
        Link((2, 3), (2,), 0.85, corrected=True),
    )
    outcomes = [
        Outcome(pair("edited"), replace(edited, warnings=("Its text is gone.",))),
        Outcome(pair("excerpt"), align(numbered(12), numbered(1), ([5], [0]))),
        Outcome(pair("unrelated"), align(numbered(2), numbered(2))),
        Outcome(pair("broken"), error="No text."),
    ]
    found = statistics(write_tables(tmp_path, outcomes))
    row = found.pairs.row(0, named=True)
    counts = ["links", "one_to_one", "one_to_many", "many_to_one", "many_to_many", "cut", "added"]
    assert [row[name] for name in counts] == [6, 1, 1, 1, 0, 2, 1]
    assert [row[name] for name in ("moved", "corrected", "doubtful")] == [1, 1, 1]
    assert (row["source_unmatched"], row["target_unmatched"]) == (2 / 6, 1 / 5)
    assert row["mean_score"] == pytest.approx(5.35 / 6)
    assert row["score_histogram"] == [0, 0, 0, 0, 0, 1, 0, 0, 1, 4]

    assert found.corpus["pairs"] == 3
    assert found.corpus["source_unmatched"] == 15 / 20
    assert found.corpus["kinds"] == {"1:0": 15, "0:1": 3, "1:1": 2, "1:2": 1, "2:1": 1}
    assert found.needs_a_look["pair"].to_list() == ["unrelated", "edited"]
    assert found.failures.rows() == [("broken", "No text.")]
    assert found.warnings.rows() == [("edited", "Its text is gone.")]


def test_a_corpus_in_which_all_failed(tmp_path):
    found = statistics(write_tables(tmp_path, [Outcome(pair("broken"), error="No text.")]))
    assert (found.corpus["pairs"], found.corpus["links"], found.corpus["mean_score"]) == (0, 0, 0)
