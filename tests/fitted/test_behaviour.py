"""The default aligner on real LaBSE, with the small inputs that trip other aligners."""

import random
import subprocess
import sys
from pathlib import Path

import pytest

import aligner

pytestmark = pytest.mark.model

DATA = Path(__file__).parents[2] / "data"
PRESETS = ["default", "fast"]


def beads(source, target, **settings):
    sides = [side.split(" / ") if isinstance(side, str) else side for side in (source, target)]
    return {(link.source, link.target) for link in aligner.align(*sides, **settings).links}


def lines(name):
    return list(filter(None, (DATA / name).read_text("utf-8").splitlines()))


@pytest.fixture(scope="module")
def essay():
    """The 1:1 links of the sample edition."""
    found = aligner.align(DATA / "clocks.de.txt", DATA / "clocks.en.txt", split="lines")
    return [found.texts(link) for link in found.links if link.kind == "1:1" and link.score > 0.9]


@pytest.mark.parametrize("preset", PRESETS)
class TestSmallInputs:
    def test_scrambled_order(self, preset):
        found = aligner.align(
            ["Der Hund schläft.", "Es regnet.", "Wir essen Brot."],
            ["We eat bread.", "The dog sleeps.", "It rains."],
            preset=preset,
        )
        assert [(link.source, link.target, link.moved) for link in found.links] == [
            ((0,), (1,), False),
            ((1,), (2,), False),
            ((2,), (0,), True),
        ]

    def test_sides_swapped(self, preset):
        german, english = "Es schneit. / Niemand kommt.", "It snows."
        assert beads(german, english, preset=preset) == {((0,), (0,)), ((1,), ())}
        assert beads(english, german, preset=preset) == {((0,), (0,)), ((), (1,))}

    def test_short_heading(self, preset):
        assert beads(
            "Damit endet der Streit. / Freiheit / Sie beginnt im Handeln.",
            "So the quarrel ends. / Freedom / It begins in action.",
            preset=preset,
        ) == {((n,), (n,)) for n in range(3)}

    @pytest.mark.parametrize("kept", [0, 5, 11])
    def test_lopsided(self, essay, preset, kept):
        found = beads([german for german, _ in essay[:12]], [essay[kept][1]], preset=preset)
        assert found == {((n,), (0,) if n == kept else ()) for n in range(12)}

    def test_nothing_in_common(self, preset):
        found = beads("Der Ofen ist kalt.", "Tariffs rose in May.", preset=preset)
        assert found == {((0,), ()), ((), (0,))}

    def test_one_sentence(self, preset):
        assert beads("Der Ofen ist kalt.", "The stove is cold.", preset=preset) == {((0,), (0,))}

    @pytest.mark.parametrize("count", [2, 5, 300])
    @pytest.mark.parametrize("other", ["Größe zählt.", "Size matters."])
    def test_repeated_sentences(self, preset, count, other):
        found = beads(["Größe zählt."] * count, [other] * count, preset=preset)
        assert found == {((n,), (n,)) for n in range(count)}


def test_scripts_that_the_weights_never_saw():
    found = beads(
        "Собака спит. / Идёт дождь, и мы едим хлеб.", "الكلب نائم. / إنها تمطر. / نحن نأكل الخبز."
    )
    assert found == {((0,), (0,)), ((1,), (1, 2))}


def test_two_unrelated_texts_stay_apart():
    found = beads(lines("clocks.de.txt"), lines("maps.en.txt"))
    assert [bead for bead in found if all(bead)] == []


def test_a_text_against_itself():
    text = lines("clocks.de.txt")
    found = aligner.align(text, text).links
    assert [(link.source, link.target, link.change) for link in found] == [
        ((n,), (n,), 0) for n in range(len(text))
    ]


def test_a_passage_that_stands_twice_is_linked_where_it_belongs(essay):
    german, english = map(list, zip(*essay[:20], strict=True))
    found = beads(german + german[3:6], english)
    assert found == {((n,), (n,) if n < 20 else ()) for n in range(23)}


@pytest.mark.parametrize("seed", range(8))
def test_random_revisions_are_found_and_mirrored(essay, seed):
    rng = random.Random(seed)
    sides = []
    for _ in range(2):
        order = list(range(len(essay)))
        cut, first = rng.randrange(len(order)), rng.randrange(len(order) - 9)
        del order[cut : cut + rng.randint(1, 4)]
        moved, place = order[first : first + 4], rng.randrange(len(order) - 4)
        del order[first : first + 4]
        order[place:place] = moved
        sides.append(order)
    source, target = ([essay[n][side] for n in order] for side, order in enumerate(sides))

    links = aligner.align(source, target).links
    assert sorted(i for link in links for i in link.source) == list(range(len(source)))
    assert sorted(j for link in links for j in link.target) == list(range(len(target)))
    assert all(0 <= link.score <= 1 for link in links)
    assert {link.mirrored() for link in aligner.align(target, source).links} == set(links)
    right = {((i,), (sides[1].index(n),)) for i, n in enumerate(sides[0]) if n in sides[1]}
    assert len(right - {(link.source, link.target) for link in links}) <= 1


def test_a_sentence_far_past_the_models_limit(essay):
    german, english = (" ".join(side) for side in zip(*essay, strict=True))
    assert beads(["Es regnet.", german], ["It rains.", english]) == {((0,), (0,)), ((1,), (1,))}


def test_sentences_without_words():
    found = beads(["* * *", "Es regnet seit Tagen.", "\ufffd"], ["It has rained for days."])
    assert found == {((0,), ()), ((1,), (0,)), ((2,), ())}


def test_a_chapter_against_its_whole_book(shared):
    books = shared / "gold/train/books"
    book = (books / "alice.src.txt").read_text("utf-8").splitlines()
    chapter = (books / "alice.tgt.txt").read_text("utf-8").splitlines()[394:470]
    matched = [bead for bead in beads(book, chapter, preset="fast") if all(bead)]
    assert all(318 <= source[0] <= 400 for source, _ in matched)
    assert sum(len(target) for _, target in matched) >= 72


def test_a_second_start_with_all_cached_compiles_nothing_and_loads_no_torch(tmp_path):
    beads("Es regnet.", "It rains.")
    program = """
import sys, aligner
from numba.core import event
with event.install_recorder("numba:compile") as compilations:
    aligner.align(["Es regnet."], ["It rains."])
print(len(compilations.buffer), "torch" in sys.modules, "ray" in sys.modules)
"""
    printed = subprocess.check_output([sys.executable, "-c", program], text=True, cwd=tmp_path)
    assert printed.split() == ["0", "False", "False"]
