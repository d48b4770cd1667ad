"""What a pair teaches itself, on made-up languages and with no model."""

import random

import numpy as np
import pytest

from aligner.decoders.lexical import lengths
from aligner.decoders.lexical.bootstrap import bootstrap
from aligner.decoders.lexical.lexicon import learn, log_ratios
from aligner.decoders.lexical.pieces import cut_pieces

NO_HINTS = np.zeros((0, 2), np.int64)


def translated(seed, count, space=" "):
    """The same sentences in two languages that share no letter and no word order."""
    rng = random.Random(seed)
    words = [
        ["".join(rng.choices(letters, k=rng.randint(3, 7))) for _ in range(300)]
        for letters in ("abdegiklmnoprstu", "ᚠᚢᚦᚨᚱᚲᚷᚹᚺᚾᛁᛃᛇᛈᛉᛊ")
    ]
    often = [1 / (rank + 5) for rank in range(300)]
    meant = [rng.choices(range(300), often, k=rng.randint(4, 24)) for _ in range(count)]
    return (
        [" ".join(words[0][word] for word in sentence) for sentence in meant],
        [space.join(words[1][word] for word in sorted(sentence)) for sentence in meant],
    )


@pytest.mark.parametrize(("seed", "space"), [(0, " "), (1, " "), (2, "")])
def test_a_cut_and_a_moved_passage_are_found(seed, space):
    source, target = translated(seed, 200, space)
    order = [*range(30), *range(150, 160), *range(30, 90), *range(110, 150), *range(160, 200)]
    found = bootstrap(source, [target[n] for n in order], NO_HINTS)
    beads = set(map(tuple, found.beads[found.probabilities > 0.5].tolist()))
    right = {(n, n + 1, j, j + 1) for j, n in enumerate(order)}
    assert len(beads & right) >= 0.95 * max(len(right), len(beads))


def test_a_bead_is_not_judged_by_its_own_counts():
    source, target = translated(0, 50)
    source[0], target[0] = "x y z", "ж ш ю"
    diagonal = np.arange(50)[:, None] + [0, 1, 0, 1]
    assert log_ratios(learn(*cut_pieces(source, target), diagonal, np.ones(50)), diagonal)[
        0
    ] == pytest.approx(0, abs=1e-6)


@pytest.mark.xfail(strict=True, reason="a bead still sways what the other beads teach")
def test_no_guess_confirms_itself():
    source, target = translated(0, 300)
    diagonal = np.arange(150)[:, None] + [0, 1, 0, 1]

    def mean_ratio(others):
        lexicon = learn(*cut_pieces(source[:150], others), diagonal, np.ones(150))
        return log_ratios(lexicon, diagonal).mean()

    assert mean_ratio(target[150:]) < 0.5 < 2 < mean_ratio(target[:150])


@pytest.mark.parametrize("sizes", [(1, 1), (1, 40), (40, 1), (2, 3)])
def test_tiny_and_lopsided_pairs(sizes):
    source, target = translated(0, 40)
    found = bootstrap(source[: sizes[0]], ["…", *target[1 : sizes[1]]], NO_HINTS)
    assert np.isfinite([found.length_fit, found.lexicon_fit, *found.probabilities]).all()


@pytest.mark.parametrize("seed", range(3))
def test_a_band_finds_the_path_of_the_whole_table(seed):
    """Past some thousand sentences the search keeps to a band."""
    rng = np.random.default_rng(seed)
    source = rng.integers(20, 300, 12_000 if seed == 0 else 900).astype(float)
    kept = np.delete(np.arange(len(source)), np.s_[400:460])
    path, _ = lengths.best_path(*map(lengths.span_lengths, (source, source[kept])), 0.0)
    assert np.mean(kept[path[:, 1]] == path[:, 0]) > 0.99 and len(path) > 0.99 * len(kept)
