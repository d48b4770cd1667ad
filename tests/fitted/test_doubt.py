"""The default aligner where order or a foreign script could make it sure of a wrong link."""

import random
from pathlib import Path

import pytest

import aligner
from aligner.training.augmentation.ciphers import enciphered
from aligner.training.examples import Example

pytestmark = pytest.mark.model

DATA = Path(__file__).parents[2] / "data"
BAKER = "Der alte Bäcker schloss seinen Laden, und seine Tochter löschte die Lampen im Hof."
SHOP, LAMPS = "The old baker closed his shop.", "His daughter put out the lamps in the yard."


def matched(aligned):
    return {link[:2] for link in aligned.links if link.matched}


def lines(path):
    return list(filter(None, path.read_text("utf-8").splitlines()))


@pytest.fixture(scope="module")
def essay():
    found = aligner.align(DATA / "clocks.de.txt", DATA / "clocks.en.txt", split="lines")
    return [found.texts(link) for link in found.links if link.kind == "1:1" and link.score > 0.9]


def test_a_sentence_is_not_linked_for_its_place_alone():
    found = aligner.align(
        ["Ja.", "Der Zug fährt ab.", "Ja."], ["Yes.", "It is late.", "Yes.", "The train leaves."]
    )
    assert ((1,), (3,)) in matched(found)
    assert ((), (1,)) in {link[:2] for link in found.links}


@pytest.mark.parametrize("seed", range(5))
def test_a_sentence_replaced_in_place_is_unmatched(essay, seed):
    german, english = map(list, zip(*essay[:25], strict=True))
    place = random.Random(seed).randrange(1, 24)
    spare = (text for _, text in essay[30:])
    english[place] = min(spare, key=lambda text: abs(len(text) - len(english[place])))
    assert matched(aligner.align(german, english)) == {
        ((n,), (n,)) for n in range(25) if n != place
    }


def test_the_walkthroughs_new_sentence_has_no_counterpart():
    orchard = DATA / "edition/orchard"
    english = aligner.align(orchard / "1-draft.xml", orchard / "3-english.md").target.texts
    found = aligner.align(orchard / "1-draft.xml", [*english, "The ladder is still there."])
    assert ((), (len(english),)) in {link[:2] for link in found.links}


def test_a_sentence_split_around_an_insertion():
    english = [
        "It was late.",
        SHOP,
        "Far away a dog was barking at the moon.",
        LAMPS,
        "Nobody came.",
    ]
    found = aligner.align(["Es war spät.", BAKER, "Niemand kam."], english)
    assert matched(found) == {((0,), (0,)), ((1,), (1, 3)), ((2,), (4,))}


def test_a_sentence_whose_halves_went_to_two_places(essay):
    german, english = map(list, zip(*essay[:20], strict=True))
    german, english = [*german[:5], BAKER, *german[5:]], [*english[:5], SHOP, *english[5:], LAMPS]
    found = aligner.align(german, english)
    assert ((5,), (5, 21)) in matched(found)
    assert {link.mirrored() for link in aligner.align(english, german).links} == set(found.links)


def test_an_authors_rewriting_amid_kept_text(shared):
    first, *later = (
        shared / f"texts/frankenstein-{name}.en.xml"
        for name in ("chapter1.1818", "chapter1.1831", "chapter2.1831")
    )
    found = aligner.align(first, later)
    rewritten = [found.texts(link) for link in found.links if link.matched]
    assert any("I had a friend" in old and "I united myself" in new for old, new in rewritten)


def in_cherokee(texts):
    """A script that no training example has."""
    table = {ord("a") + n: 0x13A0 + 3 * n for n in range(26)}
    return [text.lower().translate(table) for text in texts]


def test_a_script_that_the_encoder_lacks(essay):
    german, english = map(list, zip(*essay, strict=True))
    found = aligner.align(in_cherokee(german), english[:10] + english[13:])
    right = {((n,), (n - 3 * (n > 10),)) for n in range(len(essay)) if not 10 <= n < 13}
    assert len(matched(found) & right) >= 0.85 * len(right) and found.related > 0.9
    assert not {link[:2] for link in found.links if link.matched and link.score >= 0.95} - right


@pytest.mark.parametrize("seed", range(3))
def test_unrelated_texts_stay_apart_in_an_unknown_language(shared, seed):
    books = shared / "gold/train/books"
    start = 500 * seed
    sides = (
        lines(books / name)[start : start + 200] for name in ("eyre.tgt.txt", "prozess.src.txt")
    )
    source, target = enciphered(
        Example.unrelated(*([(t, 0) for t in s] for s in sides)), random.Random(seed)
    )
    found = aligner.align([text for text, _ in source], [text for text, _ in target])
    assert not matched(found) and found.related < 0.5


@pytest.mark.parametrize("first", [0, 4, 8])
def test_it_says_when_it_cannot_tell(essay, first):
    german, english = map(list, zip(*essay[first : first + 3], strict=True))
    found = aligner.align(in_cherokee(german), english)
    assert 0.1 < found.related < 0.9
    assert max(link.score for link in found.links) < 0.9
    assert aligner.align(german, english).related > 0.99


def test_single_sentences_that_moved_far_in_a_book_are_found(shared):
    books = shared / "gold/train/books"
    found = aligner.align(*(lines(books / f"prozess.{side}.txt")[:1500] for side in ("src", "tgt")))
    german, english = zip(*(found.texts(link) for link in found.links if link.matched), strict=True)
    rng, order = random.Random(0), list(range(len(english)))
    moved = rng.sample([n for n in order if len(german[n]) > 80], 20)
    for n in moved:
        order.remove(n)
        order.insert(rng.randrange(len(order)), n)
    links = aligner.align(german, [english[n] for n in order]).links
    reported = [(link.source[0], order[link.target[0]]) for link in links if link.moved]
    assert len(reported) >= 18 and all(ours == theirs for ours, theirs in reported)
