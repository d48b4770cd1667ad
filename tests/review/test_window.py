"""Aligning only around a change, and the update that a page gets for it."""

import random

import numpy as np
import pytest
from lxml import html

from aligner.core.alignment import Link
from aligner.core.correction import Correction, Quote
from aligner.corrections.mending import mend
from aligner.pipeline.pair import align_around
from aligner.pipeline.resolve import resolve
from aligner.report.pages import PairPage
from aligner.review.window import realigned
from aligner.scorers.local import LocalScorers
from aligner.settings.loading import load_settings
from tests.review.helpers import WordCounter, versions
from tests.tables.helpers import document

SIZE = 150


@pytest.fixture(scope="module")
def align():
    given = load_settings({"scorer": WordCounter()})
    recipe, scorers = resolve(given.recipe), LocalScorers(given.runtime, given.encoder)
    return lambda source, target, pinned: align_around(source, target, recipe, scorers, pinned)


@pytest.fixture(scope="module")
def whole(align):
    return align(*(document(texts, language="en") for texts in versions(0, SIZE)), [])


def rows_of(page):
    root = html.fromstring(page.render(title="", root="", work_page=None))
    return [html.tostring(row, with_tail=False) for row in root.xpath("//section/div")]


def address_of(row):
    return html.fromstring(row).xpath("//span/@id")[0]


def test_only_the_neighbourhood_is_aligned_and_touched(whole, align):
    sizes = []

    def spy(source, target, pinned):
        sizes.append(len(source))
        return align(source, target, pinned)

    new = realigned(whole, whole.source, whole.target, [Link((80,), (80,), corrected=True)], spy)
    assert len(sizes) == 1 and sizes[0] < 70
    changed = {link[:2] for link in set(new.links) - set(whole.links)}
    assert {((80,), (80,)), ((81,), ()), ((), (79,))} <= changed
    assert all(70 < n < 90 for source, target in changed for n in source + target)


@pytest.mark.parametrize("seed", range(3))
def test_whatever_is_decided_the_update_makes_the_page_that_a_reload_shows(whole, align, seed):
    rng, pinned, now = random.Random(seed), [], whole
    page = PairPage(now, "pair", ("a", "b"))
    rows = rows_of(page)
    for _ in range(6):
        source, target = (tuple(sorted(rng.sample(range(SIZE - 1), n))) for n in rng.choice(SHAPES))
        pinned = [p for p in pinned if rng.random() < 0.7]
        pinned = [p for p in pinned if not ({*p.source} & {*source} or {*p.target} & {*target})]
        pinned = sorted([*pinned, Link(source, target, corrected=True)])
        now = realigned(now, now.source, now.target, pinned, align)
        assert sorted(link[:2] for link in now.links if link.corrected) == [p[:2] for p in pinned]
        assert sorted(n for link in now.links for n in link.source) == list(range(SIZE))
        assert sorted(n for link in now.links for n in link.target) == list(range(SIZE - 1))

        page, earlier = page.relinked(now), page
        update = page.changes_since(earlier)["rows"]
        assert len(update["added"]) < 40
        rows = [row for row in rows if address_of(row) not in update["removed"]]
        for above, row in update["added"]:
            at = list(map(address_of, rows)).index(above) + 1 if above else 0
            rows.insert(at, html.tostring(html.fromstring(row)))
    assert rows == rows_of(PairPage(now, "pair", ("a", "b")))
    assert now.wording == align(now.source, now.target, sorted(now.links)).wording


SHAPES = [(1, 1), (1, 1), (2, 1), (1, 0), (0, 1)]


def test_a_cut_renumbers_the_links_behind_it(whole, align):
    cut = Correction((Quote(text=whole.source.texts[40].replace(" ", "\n", 1)),), kind="cut")
    source, target = mend([cut], whole.source, whole.target)
    new = realigned(whole, source, target, [], align)
    assert [link[:2] for link in new.links] == [x[:2] for x in align(source, target, []).links]
    assert np.array_equal(new.wording[0].start, whole.wording[0].start)
    back = realigned(new, whole.source, target, [], align)
    assert [link[:2] for link in back.links] == [link[:2] for link in whole.links]
    assert back.wording == whole.wording


def test_a_decision_in_a_long_insertion_is_aligned_with_both_texts_in_view(align):
    ours, theirs = versions(0, SIZE)
    old = align(document(ours), document(theirs[:10]), [])

    def with_both(source, target, pinned):
        assert len(source) and len(target)
        return align(source, target, pinned)

    new = realigned(old, old.source, old.target, [Link((90,), (), corrected=True)], with_both)
    assert [link[:2] for link in new.links] == [link[:2] for link in old.links]


def test_blank_cells_near_a_decision_and_in_its_context_stay_unmatched(align):
    ours, theirs = versions(0, 30)
    ours[12] = ours[25] = ""
    old = align(document(ours), document(theirs), [])
    new = realigned(old, old.source, old.target, [Link((10,), (9,), corrected=True)], align)
    assert {((10,), (9,)), ((12,), ()), ((25,), ())} <= {link[:2] for link in new.links}
    assert sorted(n for link in new.links for n in link.source) == list(range(30))


def test_the_pipeline_says_whether_a_pair_is_in_one_language(whole, align):
    ours, theirs = versions(0, 30)
    mistagged = align(document(ours, language="nl"), document(theirs, language="en"), [])
    assert whole.one_language is mistagged.one_language is True
