import random
from dataclasses import replace

import pytest

import aligner
from aligner.core.alignment import Link
from aligner.core.errors import UsageError
from aligner.pipeline.windowed import align_in_windows
from aligner.text.documents import from_sentences
from tests.window.helpers import Words, align, matched, recipe, sentences


def same_numbers(source, target):
    return [((i,), (target.index(n),)) for i, n in enumerate(source) if n in target]


@pytest.mark.parametrize("scorer", ["minilm", "reranker"])
def test_cuts_insertions_and_far_moves(scorer):
    source = list(range(200))
    target = [*range(150, 160), *range(40), *range(500, 560), *range(70, 150), *range(160, 200), 55]
    links = align(sentences(source), sentences(target), scorer=scorer)
    assert matched(links) == same_numbers(source, target)


def test_splits_and_merges():
    s = sentences(range(12))
    source = [*s[:3], " ".join(s[3:6]), *s[6:]]
    target = [*s[:8], " ".join(s[8:10]), *s[10:]]
    uneven = [link[:2] for link in align(source, target, scorer="minilm") if link.kind != "1:1"]
    assert uneven == [((3,), (3, 4, 5)), ((6, 7), (8,))]


def test_repeated_sentences_keep_their_order():
    text = sentences([1, 0, 2, 0, 0, 3, 0, 4] * 8)
    assert matched(align(text, text, scorer="minilm")) == [((i,), (i,)) for i in range(64)]


def test_unrelated_texts_stay_unmatched():
    assert not matched(align(sentences(range(80)), sentences(range(100, 170)), scorer="minilm"))


def test_a_scorer_whose_scores_are_all_high():
    class Narrow(Words):
        def score(self, model, queries):
            return [0.8 + 0.15 * scores for scores in super().score(model, queries)]

    source, target = list(range(60)), [*range(20), *range(100, 108), *range(30, 60)]
    links = align(sentences(source), sentences(target), Narrow(), scorer="reranker")
    assert matched(links) == same_numbers(source, target)


def test_an_ensemble_outvotes_a_scorer_that_knows_nothing():
    class Blind(Words):
        def score(self, model, queries):
            return [0 * scores + 0.5 for scores in super().score(model, queries)]

    text, right = sentences(range(30)), [((i,), (i,)) for i in range(30)]
    settings = {"scorer": "nli", "preset": "paper"}
    assert matched(align(text, text, Blind(), **settings)) != right
    assert matched(align(text, text, Blind(), ensemble=["minilm"], **settings)) == right


def in_paragraphs(numbers):
    document = from_sentences(sentences(numbers), language="en")
    marked = zip(document.sentences, numbers, strict=True)
    order = list(dict.fromkeys(n // 5 for n in numbers))
    return replace(
        document, sentences=tuple(one._replace(paragraph=order.index(n // 5)) for one, n in marked)
    )


def test_paragraphs_first_narrow_the_search():
    source, target = (
        list(range(150)),
        [*range(100, 110), *range(40), *range(50, 100), *range(110, 150)],
    )
    asked = {}
    for centre in ("text", "paragraphs"):
        scorers, chosen = Words(), recipe(scorer="nli", centre=centre, shortlist=31)
        links = align_in_windows(in_paragraphs(source), in_paragraphs(target), chosen, scorers)
        assert matched(links) == same_numbers(source, target)
        asked[centre] = len(scorers.asked)
    assert asked["paragraphs"] < asked["text"] / 2


def test_paragraphs_first_where_one_side_has_none():
    plain, marked = from_sentences(sentences(range(60))), in_paragraphs(range(60))
    for sides in ((plain, marked), (marked, plain), (plain, plain)):
        links = align_in_windows(*sides, recipe(centre="paragraphs"), Words())
        assert matched(links) == same_numbers(range(60), range(60))


@pytest.mark.parametrize("seed", range(150))
def test_every_sentence_is_in_one_link_and_pins_are_kept(seed):
    rng = random.Random(seed)
    sides = [sorted(rng.choices(range(30), k=rng.choice([1, 2, 3, 25]))) for _ in range(2)]
    source, target = map(in_paragraphs, sides)
    free = [rng.sample(range(len(side)), len(side)) for side in sides]
    pinned = []
    for _ in range(rng.randint(0, 3)):
        shape = rng.choice([(1, 0), (0, 1), (1, 1), (2, 1), (2, 2)])
        if all(len(side) >= size for side, size in zip(free, shape, strict=True)):
            taken = (sorted(f.pop() for _ in range(n)) for f, n in zip(free, shape, strict=True))
            pinned.append(Link(*map(tuple, taken), corrected=True))
    options = {
        "decoder": ["window", "follow"],
        "scorer": ["minilm", "nli", "llm"],
        "centre": ["index", "text", "paragraphs"],
        "back": [0, 3],
        "ahead": [0, 20],
        "max_span": [1, 3],
        "one_to_one": [False, True],
        "threshold": [None, 0.5, 1],
        "shortlist": [None, 2],
        "ensemble": [[], ["labse"]],
    }
    chosen = recipe(strict=False, **{name: rng.choice(values) for name, values in options.items()})
    links = align_in_windows(source, target, chosen, Words(), pinned)
    for side, numbers in enumerate(sides):
        assert sorted(index for link in links for index in link[side]) == list(range(len(numbers)))
    assert set(pinned) <= set(links)
    assert all(0 <= link.score <= 1 for link in links)


def test_confirming_a_link_changes_no_other():
    source, target = in_paragraphs(range(20)), in_paragraphs([*range(8), *range(11, 20)])
    links = align_in_windows(source, target, recipe(scorer="minilm"), Words())
    pinned = [links[4]._replace(corrected=True)]
    again = align_in_windows(source, target, recipe(scorer="minilm"), Words(), pinned)
    assert matched(again) == matched(links)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"ensemble": ["labs"]}, "no scorer 'labs'"),
        ({"cascade": "minilm"}, "takes nli, reranker or llm"),
        ({"scorer": "nli", "guide": "bertscore"}, "guide must be"),
        ({"scorer": "llm", "cascade": "llm"}, "one LLM"),
        ({"scorer": "llm", "llm_base_url": "http://me:secret@localhost/v1"}, "ALIGNER_LLM_KEY"),
        ({"threshold": float("nan")}, "threshold"),
    ],
)
def test_wrong_settings_are_refused(settings, message):
    with pytest.raises(UsageError, match=message):
        recipe(**settings)


@pytest.mark.parametrize("scorer", ["labse", "minilm"])
@pytest.mark.parametrize(
    ("source", "target", "expected"),
    [
        (
            "Der Hund schläft./Es regnet./Wir essen Brot.",
            "We eat bread./The dog sleeps./It rains.",
            [(0, 1), (1, 2), (2, 0)],
        ),
        ("Es schneit./Niemand kommt.", "It snows.", [(0, 0)]),
        ("It snows.", "Es schneit./Niemand kommt.", [(0, 0)]),
        (
            "Damit endet der Streit./Freiheit/Sie beginnt im Handeln.",
            "So the quarrel ends./Freedom/It begins in action.",
            [(0, 0), (1, 1), (2, 2)],
        ),
        ("Der Ofen ist kalt.", "Tariffs rose in May.", []),
        ("Der Ofen ist kalt.", "The stove is cold.", [(0, 0)]),
    ],
)
@pytest.mark.model
def test_tiny_texts_with_real_encoders(scorer, source, target, expected):
    found = aligner.align(source.split("/"), target.split("/"), scorer=scorer, decoder="follow")
    assert matched(found.links) == [((i,), (j,)) for i, j in expected]
