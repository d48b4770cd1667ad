from itertools import combinations

import pytest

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


def by_letter(source, target):
    left, right = VERSIONS[source], VERSIONS[target]
    beads = [
        [[i for i, text in enumerate(side.texts) if text == letter] for side in (left, right)]
        for letter in set(left.texts) & set(right.texts)
    ]
    return pair(f"{source}-{target}", source, target), align(left, right, *beads)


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
    texts = "".join(text[:1] or "-" for text in synopsis.to_table("w")["text"].to_pylist())
    assert " ".join(texts[i : i + 3] for i in range(0, len(texts), 3)) == expected


def test_the_table_has_a_row_for_each_passage_and_version():
    table = follow_passages(by_letter(*names) for names in PAIRINGS["all"]).to_table("work")
    assert table.to_pylist()[10] == {
        "work": "work",
        "passage": 3,
        "version": "1823",
        "sentences": [1, 2],
        "text": "C C",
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
