from aligner.core.alignment import Link
from aligner.pipeline.cascade import review
from aligner.text.documents import from_sentences
from tests.window.helpers import Words, matched, recipe, sentences


def reviewed(source, target, links, **settings):
    documents = (from_sentences(sentences(side), language="en") for side in (source, target))
    scorers = Words()
    links = review(*documents, links, recipe(scorer="minilm", cascade="nli", **settings), scorers)
    for side, numbers in enumerate((source, target)):
        assert sorted(index for link in links for index in link[side]) == list(range(len(numbers)))
    return links, {query.source for query in scorers.asked}


def test_a_doubtful_link_is_moved_to_its_free_neighbour():
    links, _ = reviewed([1], [9, 1], [Link((0,), (0,), 0.4), Link((), (1,), 0.4)])
    assert matched(links) == [((0,), (1,))]


def test_a_doubtful_link_is_dissolved_or_made():
    assert not matched(reviewed([1, 2], [9], [Link((0, 1), (0,), 0.4)])[0])
    links, _ = reviewed([1], [1], [Link((0,), (), 0.4), Link((), (0,), 0.9)])
    assert matched(links) == [((0,), (0,))]


def test_two_links_cannot_take_one_target():
    links, _ = reviewed(
        [1, 1], [1], [Link((0,), (), 0.4), Link((1,), (), 0.3), Link((), (0,), 0.3)]
    )
    assert matched(links) == [((1,), (0,))]


def test_the_budget_goes_to_the_least_sure():
    given = [Link((i,), (i,), score) for i, score in enumerate([0.9, 0.5, 0.3, 0.6])]
    links, asked = reviewed(range(4), range(4), given, cascade_budget=2)
    assert asked == set(sentences([1, 2]))
    assert links == given


def test_corrections_are_neither_asked_about_nor_taken_from():
    given = [
        Link((0,), (0,), 0.1, corrected=True),
        Link((1,), (), 0.1),
        Link((), (1,), corrected=True),
    ]
    assert reviewed([1, 2], [9, 2], given) == (given, set())
