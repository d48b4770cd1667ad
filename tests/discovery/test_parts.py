import random
from itertools import permutations

import numpy as np
import pytest

from aligner.core.encodings import unit
from aligner.corpus.members import discovered_id
from aligner.discovery import neighbours
from aligner.discovery.candidates import Sentences, votes_of
from aligner.discovery.overlaps import Overlap
from aligner.discovery.vectors import UNIT
from aligner.discovery.works import find_works, name_works


def vectors_of(rows):
    return np.rint(unit(rows) * UNIT).astype(np.int8)


@pytest.mark.parametrize("few", [10**6, 0], ids=["exact", "in lists"])
def test_shards_lead_to_a_planted_passage_and_to_nothing_else(few, monkeypatch):
    monkeypatch.setattr(neighbours, "_FEW_INDEXED", few)
    monkeypatch.setattr(neighbours, "_FEW_QUERIES", 0)
    chance = np.random.default_rng(0)
    rows = chance.normal(size=(4000, 256))
    rows[3510:3513] = rows[20:23] + chance.normal(size=(3, 256))
    # A footer that every document has.
    rows[99::100] = rows[99]
    vectors, index = vectors_of(rows), Sentences(np.arange(4000) // 100, np.full(4000, 20))
    shards = [neighbours.build_shard(vectors[at : at + 2000], at, 200) for at in (0, 2000)]
    votes = votes_of([range(100), range(100, 200)], vectors[:200], shards, index)
    assert votes == [([35], [99]), ([], [99])]


def test_each_of_very_many_copies_finds_a_few():
    vectors = vectors_of(np.tile(np.random.default_rng(0).normal(size=(5, 256)), (50, 1)))
    index = Sentences(np.arange(250) // 5, np.full(250, 20))
    spans = [range(at, at + 5) for at in range(0, 250, 5)]
    votes = votes_of(spans, vectors, [neighbours.build_shard(vectors, 0, 250)], index)
    assert {len(one.partners) for one in votes} == {4}


def test_a_large_work_has_few_pairs_and_keeps_them_as_it_grows():
    chance, names = random.Random(0), [f"{n}.txt" for n in range(30)]
    likeness = {(a, b): chance.uniform(0.5, 1) for n, a in enumerate(names) for b in names[n + 1 :]}
    ids = set()
    for size in range(2, 31, 4):
        own = [Overlap(*k, 9, x, x, x, x) for k, x in likeness.items() if k[1] in names[:size]]
        groups, couples = find_works(own, ids, ())
        assert len(groups.of(names[0])) == size
        earlier, ids = ids, {discovered_id(*couple) for couple in couples}
        assert earlier <= ids
    assert len(ids) <= 4 * len(names)


def test_an_editors_file_keeps_its_pair_and_its_direction():
    weak = [Overlap("a", "b", 1, 0.1, 0.1, 0.1, 0.1)]
    assert find_works(weak, {"a--b"}, ())[1] == []
    assert find_works(weak, (), {"b--a"})[1] == [("b", "a")]


def test_works_keep_their_names_when_they_join_and_part():
    before = {"a.txt": "a", "b.txt": "a", "c.txt": "a", "d.txt": "d"}
    after = name_works([["a.txt"], ["0.txt", "b.txt", "c.txt", "d.txt"]], before)
    assert (after["a.txt"], after["0.txt"], after["d.txt"]) == ("a (2)", "a", "a")


def test_no_two_couples_have_one_id():
    names = ["a/b.txt", "a_b.txt", "a", "a--b", "b", "b--a", "-a", "a-", "=a", "_a", "x" * 300]
    ids = [discovered_id(*couple) for couple in permutations(names, 2)]
    assert len(set(ids)) == len(ids)
    assert all(len(key) <= 200 and "/" not in key and key[0] not in "=-" for key in ids)
