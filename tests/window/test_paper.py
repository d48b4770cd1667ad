"""The paper's rule, on cases worked by hand. docs/paper.md lists the readings that they pin."""

import numpy as np
import pytest

import aligner
from aligner.core.errors import InputError
from aligner.decoders.windowed.candidates import Candidates
from aligner.decoders.windowed.centres import reach
from aligner.decoders.windowed.window import choose_best
from aligner.settings.sections import Window
from tests.window.helpers import Words, align, matched, sentences


def decode(singles, spans=None, **settings):
    window = Window(**settings)
    windows = reach(np.arange(len(singles)), window, len(singles[0]))
    candidates = Candidates.between(*windows, window.max_span or 1)
    scores = [
        singles[i][j] if size == 1 else spans.get((i, j, size), 0)
        for i, j, size in zip(*candidates, strict=True)
    ]
    return choose_best(candidates, np.array(scores, np.float32), window)


def test_each_source_takes_its_best_even_across_the_order():
    assert matched(decode([[0.2, 0.9], [0.8, 0.1]])) == [((0,), (1,)), ((1,), (0,))]


@pytest.mark.parametrize(
    ("back", "ahead", "expected"), [(0, 0, 2), (1, 0, 1), (2, 0, 0), (1, 1, 3), (1, 2, 4)]
)
def test_both_reaches_are_inclusive(back, ahead, expected):
    scores = [[0] * 5, [0] * 5, [0.5, 0.3, 0.1, 0.4, 0.6]]
    links = decode(scores, back=back, ahead=ahead, threshold=0)
    assert matched(links) == [((2,), (expected,))]


def test_a_window_past_the_end_of_the_target_is_empty():
    assert matched(decode([[0.9], [0.9], [0.9]], back=1)) == [((0, 1), (0,))]


def test_sources_that_choose_one_target_form_one_link_with_the_lowest_score():
    links = decode([[0.9, 0.1], [0.1, 0.8], [0.7, 0.2]])
    assert matched(links) == [((0, 2), (0,)), ((1,), (1,))]
    assert links[0].score == pytest.approx(0.7)


def test_one_to_one_serves_the_best_score_first_and_the_loser_takes_its_next():
    links = decode([[0.7, 0.6], [0.9, 0.1], [0.5, 0.5]], one_to_one=True)
    assert matched(links) == [((0,), (1,)), ((1,), (0,))]


def test_a_score_must_exceed_the_threshold():
    assert matched(decode([[0.565, 0], [0, 0.566]], threshold=0.565)) == [((1,), (1,))]


def test_ties_go_to_the_shorter_then_the_earlier():
    assert matched(decode([[0.1, 0.5, 0.5]], {(0, 0, 2): 0.5}, max_span=2)) == [((0,), (1,))]


@pytest.mark.parametrize(("penalty", "expected"), [(0, (0, 1, 2)), (0.06, (0, 1)), (0.11, (0,))])
def test_the_penalty_counts_each_further_sentence(penalty, expected):
    spans = {(0, 0, 2): 0.8, (0, 0, 3): 0.85}
    links = decode([[0.7, 0.2, 0.1]], spans, max_span=3, span_penalty=penalty)
    assert matched(links) == [((0,), expected)]


def test_the_threshold_sees_the_penalised_score():
    assert not decode([[0.1, 0.1]], {(0, 0, 2): 0.6}, max_span=2, span_penalty=0.2, threshold=0.5)


def test_a_span_lies_wholly_in_the_window():
    links = decode([[0.3, 0.2, 0.1]], {(0, 1, 2): 0.9}, max_span=2, ahead=1)
    assert matched(links) == [((0,), (0,))]


def test_overlapping_spans_form_one_link():
    links = decode([[0] * 3] * 2, {(0, 0, 2): 0.9, (1, 1, 2): 0.9}, max_span=2)
    assert matched(links) == [((0, 1), (0, 1, 2))]


@pytest.mark.parametrize("scorer", ["labse", "reranker"])
def test_a_span_is_scored_as_one_text(scorer):
    first, second, third = sentences(range(3))
    links = align(
        [f"{second} {third}"], [first, second, third], preset="paper", max_span=3, scorer=scorer
    )
    assert [link[:2] for link in links] == [((), (0,)), ((0,), (1, 2))]
    assert links[1].score == pytest.approx(1)


def test_the_index_loses_the_text_after_an_insertion_and_the_text_does_not():
    source, target = sentences(range(40)), sentences([*range(10), *range(100, 130), *range(10, 40)])
    right = {((i,), (i if i < 10 else i + 30,)) for i in range(40)}
    assert len(right & set(matched(align(source, target, preset="paper", threshold=0.5)))) == 10
    assert right == set(matched(align(source, target, preset="paper", centre="text")))


def test_a_shortlist_asks_about_the_nearest_by_cosine_alone():
    source, whole, short = sentences(range(100)), Words(), Words()
    links = align(source, source, whole, preset="paper", scorer="nli")
    assert align(source, source, short, preset="paper", scorer="nli", shortlist=5) == links
    assert len(short.asked) == 500 < len(whole.asked) / 5


def test_a_window_of_the_whole_book_is_refused():
    with pytest.raises(InputError, match="Lower --back"):
        Candidates.between(np.zeros(10_000, int), np.full(10_000, 10_000))


@pytest.mark.parametrize(
    ("name", "published"),
    [
        ("revised", 0.479),
        pytest.param("textberg", 0.580, marks=pytest.mark.long),
        pytest.param("edited", 0.273, marks=pytest.mark.long),
        pytest.param("deplain", 0.623, marks=pytest.mark.long),
    ],
)
@pytest.mark.model
def test_the_preset_gives_the_reference_figures(shared, tmp_path, name, published):
    corpus = shared / "gold" / "test" / name / "corpus.csv"
    scores = aligner.compare(corpus, tmp_path, scorers=["labse"], trials=["forced"]).scores
    assert scores.filter(window="index")["strict_f1"].item() == pytest.approx(published, abs=0.02)
