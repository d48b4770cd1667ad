"""The decoder's algorithms against plain, slow statements of what they compute."""

import random
from itertools import combinations, pairwise

import numpy as np
import pytest

from aligner.core.alignment import Link
from aligner.core.encodings import Encodings
from aligner.decoders import crf, search
from aligner.decoders.fitted.matches import match_tokens
from aligner.decoders.fitted.priors import Structure, structure_prior
from aligner.decoders.fitted.side import UNIT, prepare
from aligner.decoders.order import arrange, heaviest_chain

SEEDS = range(10)


def steps_between(first, second):
    ours, theirs = second[0] - first[1], second[2] - first[3]
    if ours < 0:
        return []
    if theirs < 0:
        return [crf.JUMP]
    near = {(0, 0): crf.ADJACENT, (1, 0): crf.SKIP_OURS, (0, 1): crf.SKIP_THEIRS}
    close = [near.get((ours, theirs), crf.NEAR)] if max(ours, theirs) <= 3 else []
    return [*close, crf.ONWARD, crf.JUMP]


@pytest.mark.parametrize("seed", SEEDS)
def test_posteriors_equal_the_sum_over_every_chain(seed):
    rng = np.random.default_rng(seed)
    starts = rng.integers(0, 7, (7, 2))
    ends = starts + rng.integers(1, 3, (7, 2))
    beads = np.stack([starts[:, 0], ends[:, 0], starts[:, 1], ends[:, 1]], axis=1)
    beads = beads[np.argsort(beads[:, 0])]
    scores = rng.normal(size=(7, 2 * crf.STEPS))
    nodes = [(-1, 0, -1, 0), *beads, (8, 9, 8, 9)]
    padded = np.pad(scores, [(1, 1), (0, 0)])
    expected, total = np.zeros(9), 0
    for size in range(8):
        for taken in combinations(range(1, 8), size):
            weight = np.prod(
                [
                    sum(
                        np.exp(padded[a, crf.STEPS + step] + padded[b, step])
                        for step in steps_between(nodes[a], nodes[b])
                    )
                    for a, b in pairwise([0, *taken, 8])
                ]
            )
            expected[list(taken)] += weight
            total += weight
    assert crf.posteriors(beads, scores, 8, 8) == pytest.approx(expected[1:-1] / total, abs=1e-5)


@pytest.mark.parametrize("seed", SEEDS)
def test_the_heaviest_chain_is_the_heaviest(seed):
    rng = random.Random(seed)
    places, weights = [rng.randrange(7) for _ in range(9)], [rng.random() for _ in range(9)]
    rising = [
        taken
        for size in range(10)
        for taken in combinations(range(9), size)
        if all(places[a] < places[b] for a, b in pairwise(taken))
    ]
    best = max(rising, key=lambda taken: sum(weights[n] for n in taken))
    assert heaviest_chain(places, weights) == list(best)


@pytest.mark.parametrize("seed", SEEDS)
def test_token_matches_equal_a_matrix_product(seed):
    rng = np.random.default_rng(seed)

    def side():
        offsets = np.cumsum([0, *rng.integers(0, 11, 3)])
        vectors = rng.normal(5, 24, (offsets[-1], 256)).astype(np.int8)
        tokens = rng.integers(0, 9, (offsets[-1], 3), np.int32)
        return prepare(["x"] * 3, Encodings(vectors, offsets, tokens))

    source, target = side(), side()
    ours, theirs = match_tokens(source, target, np.repeat(range(3), 3), np.tile(range(3), 3))
    products = source.units.astype(float) @ target.units.T / UNIT**2
    assert ours.best == pytest.approx(products.max(axis=1, initial=0), abs=1e-5)
    assert theirs.best == pytest.approx(products.max(axis=0, initial=0), abs=1e-5)


@pytest.mark.parametrize("exact_up_to", [5000, 400])
def test_nearest_sentences_are_found_in_blocks_and_by_landmarks(monkeypatch, exact_up_to):
    monkeypatch.setattr(search, "_EXACT_UP_TO", exact_up_to)
    rng = np.random.default_rng(0)
    source, order = rng.normal(size=(2500, 64)), rng.permutation(2500)
    target = source[order] + rng.normal(0, 0.5, source.shape)
    unit = [(v / np.linalg.norm(v, axis=1)[:, None]).astype(np.float32) for v in (source, target)]
    forward, backward = search.nearest(*unit)
    least = 1 if exact_up_to > 2500 else 0.95
    assert np.mean(backward.indices[:, 0] == order) >= least
    assert np.mean(order[forward.indices[:, 0]] == np.arange(2500)) >= least


def test_paragraphs_and_headings_shift_the_odds():
    text = Structure.of_plain_text(6)._replace(
        paragraphs=np.array([0, 1, 1, 1, 2, 2]), headings=np.array([1, 0, 0, 0, 0, 0], bool)
    )
    beads = np.array([[0, 1, 0, 1], [1, 2, 1, 2], [2, 3, 2, 3], [3, 5, 2, 3], [0, 2, 2, 3]])
    headings, openings, inside, across, run_in = structure_prior(beads, text, text)
    assert headings > openings > inside == 0 > across > run_in
    for paragraphs in (np.zeros(6, int), np.arange(6)):
        plain = Structure.of_plain_text(6)._replace(paragraphs=paragraphs)
        assert not structure_prior(beads, plain, plain).any()


def test_links_are_put_in_reading_order():
    ordered = [((), (0,)), ((0,), (4,)), ((), (5,)), ((1,), ()), ((2,), (1,)), ((3,), (2, 3))]
    found = arrange(Link(*bead) for bead in sorted(ordered, reverse=True))
    assert [(link.source, link.target) for link in found] == ordered
    assert [link.source for link in found if link.moved] == [(0,)]
