"""Passages that two printings share are linked without the model."""

import random
from dataclasses import replace
from pathlib import Path

import pytest

import aligner
from aligner.core.alignment import Link
from aligner.pipeline.identical import identical_passages
from aligner.pipeline.pair import align_around
from aligner.pipeline.resolve import resolve
from aligner.pipeline.texts import folded
from aligner.scorers.local import LocalScorers
from aligner.settings.recipe import Recipe
from aligner.settings.sections import Runtime
from aligner.text.documents import from_sentences

DATA = Path(__file__).parents[2] / "data"


def text(sentences, role="body"):
    document = from_sentences(sentences, "text", "en")
    roles = tuple(sentence._replace(role=role) for sentence in document.sentences)
    return folded(replace(document, sentences=roles))


def numbered(count):
    return [f"This is sentence {n}." for n in range(count)]


@pytest.mark.parametrize("seed", range(40))
def test_only_equal_sentences_are_skipped_each_once_and_alike_from_both_sides(seed):
    rng = random.Random(seed)
    ours = [rng.choice([one, one, one, "Yes.", "No."]) for one in numbered(120)]
    theirs = list(ours)
    for _ in range(rng.randrange(5)):
        first = rng.randrange(len(theirs))
        taken = theirs[first : first + rng.choice([1, 2, 30])]
        theirs[first : first + len(taken)] = rng.choice([[], ["New."], taken])
        at = rng.randrange(len(theirs))
        theirs[at:at] = rng.choice([[], taken])
    pinned = [Link((rng.randrange(len(ours)),), (rng.randrange(len(theirs)),))]
    skipped, edges, rest = identical_passages(text(ours), text(theirs), pinned)
    assert all(ours[link.source[0]] == theirs[link.target[0]] for link in skipped + edges)
    for side, sentences in enumerate((ours, theirs)):
        gone = [link[side][0] for link in skipped]
        assert sorted(gone + rest[side]) == list(range(len(sentences)))
        fenced = {*gone, *(link[side][0] for link in edges)}
        assert all({index - 1, index + 1} <= fenced for index in gone)
        assert pinned[0][side][0] not in fenced
    mirror = identical_passages(text(theirs), text(ours), [pinned[0].mirrored()])
    assert {link.mirrored() for link in mirror.skipped} == set(skipped)


def test_a_repeated_sentence_is_skipped_between_others_unless_it_is_a_note():
    sentences = [*numbered(12)[:6], "Ibid.", "Ibid.", *numbered(12)[6:]]
    assert 6 not in identical_passages(text(sentences), text(sentences)).rest[0]
    assert 6 in identical_passages(text(sentences, "note"), text(sentences, "note")).rest[0]


def test_a_note_that_became_text_is_left_to_the_decoder():
    assert not identical_passages(text(numbered(20)), text(numbered(20), "note")).skipped


@pytest.fixture(scope="module")
def printings():
    """The second joins two sentences, drops one, changes a word and moves ten to the end."""
    files = sorted(DATA.glob("*.en.txt"))
    first = [one for file in files for one in file.read_text("utf-8").splitlines() if len(one) > 25]
    first = list(dict.fromkeys(first)) + [f"In year {n} nothing happened." for n in range(100)]
    links = [((i,), first[i]) for i in range(len(first))]
    links[45] = (45,), "Certainly " + first[45]
    links[10:12] = [((10, 11), f"{first[10][:-1]}; {first[11]}")]
    del links[19]
    links[25:] = links[35:] + links[25:35]
    expected = {(source, (j,)) for j, (source, _) in enumerate(links)} | {((20,), ())}
    return first, [sentence for _, sentence in links], expected


@pytest.mark.model
@pytest.mark.parametrize("preset", ["default", "fast"])
def test_two_printings_need_the_model_only_around_their_changes(printings, preset, tmp_path):
    *sides, expected = printings
    scorers = LocalScorers(Runtime(cache=str(tmp_path)))
    documents = (from_sentences(side, "printing", "en") for side in sides)
    found = align_around(*documents, resolve(Recipe.from_settings({"preset": preset})), scorers, [])
    assert {link[:2] for link in found.links} == expected
    assert scorers.usage["encoded"] < len(sides[0]) / 3
    assert sum(link.moved for link in found.links) == 10
    assert [link.source for link in found.links if link.matched and link.change] in (
        [(45,)],
        [(10, 11), (45,)],
    )
    assert found.related > 0.9 and found.one_language


@pytest.mark.model
def test_a_run_encodes_no_more_than_that(printings, tmp_path):
    *sides, expected = printings
    for name, side in zip("ab", sides, strict=True):
        (tmp_path / f"{name}.txt").write_text("\n".join(side), "utf-8")
    (tmp_path / "corpus.csv").write_text("id,source,target\np,a.txt,b.txt\n")
    run = aligner.run(
        tmp_path / "corpus.csv", tmp_path / "out", split="lines", cache=tmp_path / "c"
    )
    links = aligner.read_results(tmp_path / "out").links.select("source", "target").collect().rows()
    assert {tuple(map(tuple, link)) for link in links} == expected
    assert run.usage["encoded"] < len(sides[0]) / 3
