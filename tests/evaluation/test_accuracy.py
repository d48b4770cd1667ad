import json
import random
import subprocess
import sys
from dataclasses import replace

import pytest
from scipy.stats import binomtest
from sklearn.metrics import cohen_kappa_score

from aligner.core.alignment import Link
from aligner.evaluation import accuracy
from aligner.evaluation.accuracy import score_confirmed, score_links, score_tables
from aligner.evaluation.gold import read_gold
from aligner.evaluation.kappa import kappa
from aligner.export.formats import render
from aligner.export.selection import Selection
from aligner.tables.rows import Outcome
from tests.tables.helpers import (
    align,
    numbered,
    pair,
    random_alignment,
    random_links,
    write_tables,
)


def links(*beads):
    return [Link(tuple(source), tuple(target), *score) for source, target, *score in beads]


def one_to_one(count, wrong=(), score=lambda index: 1.0):
    """Found and gold links; those found at `wrong` go astray."""
    found = [Link((i,), (i + count * (i in wrong),), score(i)) for i in range(count)]
    return found, [Link((i,), (i,)) for i in range(count)]


def test_a_case_worked_by_hand():
    gold = links(([0], [0]), ([1, 2], [1]), ([3], []), ([4], [2]), ([], [3]))
    found = links(([0], [0]), ([1], [1]), ([2], []), ([3], []), ([4], [3]), ([], [2]))
    pooled = score_links({"p": (found, gold)}).pooled
    expected = {
        "strict": (2 / 6, 1 / 3),
        "lax": (3 / 6, 2 / 3),
        "link": (2 / 3, 2 / 4),
        "unmatched": (1 / 3, 1 / 2),
    }
    for measure, (precision, recall) in expected.items():
        assert pooled[f"{measure}_precision"] == pytest.approx(precision)
        assert pooled[f"{measure}_recall"] == pytest.approx(recall)
        assert pooled[f"{measure}_f1"] == pytest.approx(2 / (1 / precision + 1 / recall))


def test_the_way_a_bead_is_written_does_not_matter():
    gold = links(([1, 0], [0]), ([0, 1], [0]), ([2, 3], []))
    found = links(([0, 1], [0]), ([2], []), ([3], []))
    assert set(score_links({"p": (found, gold)}).pooled.values()) == {1.0}


def test_nothing_found_scores_zero():
    assert set(score_links({"p": ([], links(([0], [0])))}).pooled.values()) == {0.0}


@pytest.mark.parametrize("name", ["textberg", "revised", "edited", "deplain"])
def test_figures_agree_with_the_independent_scorer(shared, tmp_path, name):
    folder, outcomes = shared / "gold" / "test" / name, []
    for seed, path in enumerate(sorted(folder.glob("*.gold"))):
        sizes = [
            len(path.with_suffix(f".{side}.txt").read_bytes().splitlines())
            for side in ("src", "tgt")
        ]
        source, target = map(numbered, sizes)
        gold = read_gold(path.read_bytes(), path.name, source, target)
        # Most of the gold, with some beads cut short and some left out.
        rng, found, used = random.Random(seed), [], set()
        for link in gold:
            link = link._replace(target=link.target[:1]) if rng.random() < 0.5 else link
            sentences = {(0, i) for i in link.source} | {(1, j) for j in link.target}
            if rng.random() < 0.9 and used.isdisjoint(sentences):
                found.append(link)
                used |= sentences
        outcomes.append(Outcome(pair(path.stem), align(source, target, *found), gold))
        for file, data in render(
            "beads", Selection(*outcomes[-1][:2], f"{path.stem}.beads")
        ).items():
            (tmp_path / file).write_bytes(data)
    theirs = json.loads(
        subprocess.check_output([sys.executable, shared / "score.py", folder, tmp_path])
    )
    ours = score_tables(write_tables(tmp_path, outcomes)).pooled
    assert 0.3 < theirs["strict_f1"] < 0.95
    assert {key: round(ours[key], 4) for key in theirs} == theirs


def test_tables_in_batches_score_as_links_in_memory_do(tmp_path, monkeypatch):
    monkeypatch.setattr(accuracy, "_LINKS_AT_ONCE", 50)
    outcomes = [
        Outcome(
            pair(f"p{i}"),
            random_alignment(i, 40, 42),
            random_links(-i - 9, 40, 42) if i % 3 else None,
        )
        for i in range(9)
    ]
    tables = write_tables(tmp_path, outcomes)
    stored = score_tables(tables)
    direct = score_links({o.pair.id: (o.alignment.links, o.gold) for o in outcomes if o.gold})
    assert (stored.pooled, stored.intervals) == (direct.pooled, direct.intervals)
    assert stored.pairs.equals(direct.pairs) and len(stored.pairs) == 6
    assert stored.calibration_error == pytest.approx(direct.calibration_error)
    alone = score_tables(tables, ["p0", "p4"])
    assert alone.pooled["link_f1"] == stored.pairs.filter(pair="p4")["link_f1"].item()
    assert score_tables(tables, ["p0"]) is None


def test_one_pair_has_an_interval_as_wide_as_sampling_makes_it():
    rng = random.Random(0)
    scored = score_links({"p": one_to_one(400, {i for i in range(400) if rng.random() < 0.2})})
    low, high = scored.intervals["strict_f1"]
    assert scored.resampled == "passages"
    assert low < scored.pooled["strict_f1"] < high
    assert high - low == pytest.approx(2 * 1.96 * (0.2 * 0.8 / 400) ** 0.5, rel=0.25)
    assert scored.pairs.select("strict_f1_low", "strict_f1_high").row(0) == (low, high)


def test_a_sample_without_errors_does_not_prove_perfection():
    exact = binomtest(50, 50).proportion_ci()
    assert score_links({"p": one_to_one(50)}).intervals["strict_recall"] == pytest.approx(exact)


def test_errors_in_a_run_widen_the_interval():
    widths = []
    for wrong in (set(random.Random(0).sample(range(400), 80)), set(range(80))):
        low, high = score_links({"p": one_to_one(400, wrong)}).intervals["strict_f1"]
        widths.append(high - low)
    assert widths[1] > 2 * widths[0]


def test_many_pairs_are_resampled_whole_and_too_little_text_has_no_interval():
    many = score_links({f"p{i}": one_to_one(4, range(4 * (i % 2))) for i in range(2500)})
    assert many.resampled == "pairs"
    assert many.intervals["strict_f1"] == pytest.approx((0.48, 0.52), abs=0.004)
    assert many.pairs["strict_f1_low"].null_count() == 2500
    assert score_links({"p": one_to_one(4)}).intervals["strict_f1"] is None


def test_calibration_by_hand():
    # Ten links at 0.35 of which 2 are right, and thirty at 0.9 of which 28 are.
    scored = score_links(
        {"p": one_to_one(40, {*range(8), 20, 21}, lambda i: 0.35 if i < 10 else 0.9)}
    )
    assert scored.calibration_error == pytest.approx((10 * 0.15 + 30 * (28 / 30 - 0.9)) / 40)
    # The least sure tenth is 4 of the 10 equal links, and so 0.4 of their 8 errors.
    assert scored.errors_in_least_sure_tenth == pytest.approx(3.2 / 10)
    assert score_links({"p": one_to_one(40)}).errors_in_least_sure_tenth is None


def test_a_correction_is_never_scored_against_itself(tmp_path):
    right = [Link((i,), (i,), 0.9, corrected=i < 2) for i in range(4)]
    unaided = links(([0], [0], 0.9), ([1, 2], [1, 2], 0.5), ([3], [3], 0.9))
    alignment = replace(align(numbered(4), numbered(4), *right), unaided=tuple(unaided))
    outcomes = [Outcome(pair("p"), alignment, right), Outcome(pair("q"), random_alignment(1))]
    tables = write_tables(tmp_path, outcomes)
    gold, confirmed = score_tables(tables), score_confirmed(tables)
    assert (gold.pooled["strict_precision"], gold.pooled["strict_recall"]) == (2 / 3, 2 / 4)
    assert (confirmed.pooled["strict_precision"], confirmed.pooled["strict_recall"]) == (0.5, 0.5)
    assert confirmed.pairs["pair"].to_list() == ["p"]
    assert score_confirmed(write_tables(tmp_path / "plain", outcomes[1:])) is None


@pytest.mark.parametrize("seed", range(3))
def test_kappa_agrees_with_scikit_learn(seed):
    pairs = {
        f"p{i}": (random_links(seed + i, 30, 30), random_links(seed + i + 50, 30, 30))
        for i in range(2)
    }
    labels = [
        [
            f"{key} {link.target}" if link.target else "none"
            for key, both in pairs.items()
            for link in sorted(both[side])
            for _ in link.source
        ]
        for side in (0, 1)
    ]
    assert kappa(pairs) == pytest.approx(cohen_kappa_score(*labels))


def test_kappa_of_equal_annotations_is_one():
    assert kappa({"p": (links(([0], [])), links(([0], [])))}) == 1
    assert kappa({"p": (links(([0], [0]), ([1], [])), links(([0], [0])))}) == 1
