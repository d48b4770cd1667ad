import random
from itertools import combinations, pairwise
from string import ascii_uppercase

import pytest

from aligner.core.alignment import Link
from aligner.corpus.collations import list_collations
from aligner.tables.collation import collate
from aligner.tables.synopsis import follow_passages
from tests.tables.helpers import align, document, numbered, pair, random_links

# A letter is a passage. The second version cuts B and splits C; the third has B again, and moves A.
VERSIONS = {
    "1818": document(["A", "B", "C", "D"]),
    "1823": document(["A", "C", "C", "N", "D"]),
    "1831": document(["Z", "B", "C", "N", "D", "A"]),
}
PAIRINGS = {
    "base": [("1818", "1823"), ("1818", "1831")],
    "sequence": [("1818", "1823"), ("1823", "1831")],
    "all": list(combinations(VERSIONS, 2)),
}


def by_text(left, right):
    beads = [
        [[i for i, text in enumerate(side.texts) if text == letter] for side in (left, right)]
        for letter in set(left.texts) & set(right.texts)
    ]
    return align(left, right, *beads)


def by_letter(source, target, versions=VERSIONS):
    return pair(f"{source}-{target}", source, target), by_text(versions[source], versions[target])


def shown(synopsis):
    cells = ([synopsis.versions[v].passage(p[v])[:1] or "-" for v in p] for p in synopsis.passages)
    return " ".join(map("".join, cells))


def collated(aligned, versions, decode=by_text):
    pairs = [one for one, _ in aligned]
    readable = {version for one in pairs for version in (one.source, one.target)}
    chosen = [version.name for one in list_collations(pairs, readable) for version in one.versions]
    return follow_passages(aligned, collate({name: versions[name] for name in chosen}, decode))


@pytest.mark.parametrize(
    ("pairing", "expected"),
    [
        ("base", "--Z AAA B-B CCC --N -N- DDD"),
        ("sequence", "--Z --B AAA B-- CCC -NN DDD"),
        ("all", "--Z AAA B-B CCC -NN DDD"),
    ],
)
def test_passages_are_followed_as_far_as_the_pairs_go(pairing, expected):
    synopsis = follow_passages(by_letter(*names) for names in reversed(PAIRINGS[pairing]))
    assert list(synopsis.versions) == list(VERSIONS)
    assert shown(synopsis) == expected


@pytest.mark.parametrize("pairing", PAIRINGS)
def test_with_the_collation_every_pairing_gives_one_row_a_passage(pairing):
    synopsis = collated([by_letter(*names) for names in PAIRINGS[pairing]], VERSIONS)
    assert shown(synopsis) == "--Z AAA B-B CCC -NN DDD"


@pytest.mark.parametrize(("pairing", "alignments"), [("base", 28), ("sequence", 29)])
def test_thirty_witnesses_take_one_alignment_each(pairing, alignments):
    rng, names, calls = random.Random(0), [f"{n:02}" for n in range(30)], []
    versions = {name: document(sorted(rng.sample(ascii_uppercase, 8))) for name in names}
    couples = pairwise(names) if pairing == "sequence" else (("00", name) for name in names[1:])
    aligned = [by_letter(*couple, versions) for couple in couples]
    synopsis = collated(aligned, versions, lambda *sides: calls.append(1) or by_text(*sides))
    assert sorted("".join({*row} - {"-"}) for row in shown(synopsis).split()) == [*ascii_uppercase]
    assert len(calls) == alignments


@pytest.mark.parametrize(
    ("links", "expected"),
    [
        ([Link((0,), (), corrected=True), ([1], [1])], "-X- X-X YYY"),
        ([Link((), (0,), corrected=True), ([1], [1])], "-X- X-X YYY"),
        ([Link((0,), (1,), corrected=True)], "-X- XYX Y-Y"),
    ],
)
def test_a_correction_wins_over_the_collation(links, expected):
    versions = dict.fromkeys("abc", document(["X", "Y"]))
    corrected = pair("a-b", "a", "b"), align(versions["a"], versions["b"], *links)
    rows = shown(collated([corrected, by_letter("a", "c", versions)], versions)).split()
    assert sorted(rows) == sorted(expected.split())


def test_a_merge_that_only_a_listed_pair_knows_is_kept():
    a, b, c = document(["X", "Y"]), document(["X", "N", "O"]), document(["X", "N", "O"])
    merged = align(a, c, Link((0, 1), (0,), 0.5))
    aligned = [(pair("ab"), by_text(a, b)), (pair("ac", "a", "c"), merged)]
    assert collated(aligned, {"b": b, "c": c}).passages[0] == {"a": (0, 1), "b": (0,), "c": (0,)}


def test_links_made_for_other_sentences_are_not_used():
    aligned = [by_letter(*names) for names in PAIRINGS["base"]]
    edited = VERSIONS | {"1823": document(["N", "A"])}
    assert collated(aligned, edited) == follow_passages(aligned)


def test_what_follows_the_far_half_of_a_sentence_stays_in_its_place():
    a, b = document(["A", "B"]), document(["A", "N", "B", "A", "O"])
    assert shown(follow_passages([(pair("ab"), by_text(a, b))])) == "AA -N BB -O"


def test_the_table_has_a_row_for_each_passage_and_version():
    table = follow_passages(by_letter(*names) for names in PAIRINGS["all"]).to_table("work")
    assert table.to_pylist()[10] == {
        "work": "work",
        "passage": 3,
        "version": "1823",
        "sentences": [1, 2],
        "text": "C C",
        "ref": None,
        "role": "body",
    }


def test_a_disagreement_between_pairs_does_not_fuse_passages():
    a, b, c = (numbered(6, name) for name in "abc")
    straight, shifted = [([i], [i]) for i in range(6)], [([i], [i + 1]) for i in range(5)]
    synopsis = follow_passages(
        [
            (pair("ab", "a", "b"), align(a, b, *straight)),
            (pair("ac", "a", "c"), align(a, c, *shifted)),
            (pair("bc", "b", "c"), align(b, c, *straight)),
        ]
    )
    assert synopsis.passages == [dict.fromkeys("abc", (i,)) for i in range(6)]


def test_a_version_read_in_two_ways_gets_two_columns():
    synopsis = follow_passages(
        [
            (pair("ab", "a", "b"), align(numbered(2), numbered(2), ([0], [0]))),
            (pair("ac", "a", "c"), align(numbered(3), numbered(2), ([2], [0]))),
        ]
    )
    assert list(synopsis.versions) == ["a", "a (ac)", "b", "c"]


@pytest.mark.parametrize("seed", range(10))
def test_every_sentence_is_in_one_passage(seed):
    versions = {name: numbered(20 + i, name) for i, name in enumerate("abcd")}
    aligned = []
    for offset, (a, b) in enumerate(combinations(versions, 2)):
        links = random_links(10 * seed + offset, len(versions[a]), len(versions[b]))
        aligned.append((pair(a + b, a, b), align(versions[a], versions[b], *links)))
    passages = follow_passages(aligned).passages
    for name, version in versions.items():
        assert sorted(i for passage in passages for i in passage[name]) == list(range(len(version)))
