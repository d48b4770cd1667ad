"""The int8 kernels are held to NumPy's arithmetic, with each set of instructions at hand."""

import math
import os
import subprocess
import sys

import numpy as np
import pytest
from numba.core import codegen

from aligner.scorers.bert.int8 import instructions
from aligner.scorers.bert.int8.arithmetic import Int8
from aligner.scorers.bert.int8.linear import Linear, MatrixUnitLinear

AVX2 = "+64bit,+avx,+avx2,+fma"
# Rows, inputs and outputs that fill no tile, and those of LaBSE.
SHAPES = [(1, 1, 1), (5, 7, 3), (13, 66, 33), (25, 768, 256), (12, 3072, 64)]


def whole_numbers(rng, rows, columns):
    """With 127 in each row, rounding to int8 loses nothing."""
    values = rng.integers(-127, 128, (rows, columns)).astype(np.float32)
    values[:, 0] = rng.choice([-127, 127], rows)
    return values


@pytest.mark.parametrize(("rows", "inputs", "outputs"), SHAPES)
def test_products_of_whole_numbers_are_exact(rows, inputs, outputs):
    rng = np.random.default_rng(rows)
    left, weight = whole_numbers(rng, rows, inputs), whole_numbers(rng, outputs, inputs)
    bias = rng.normal(size=outputs).astype(np.float32)
    expected = left.astype(float) @ weight.T + bias
    assert Linear(weight, bias)(left) == pytest.approx(expected, rel=1e-6, abs=1e-3)


@pytest.mark.parametrize("sign", [1, -1])
def test_the_largest_sums_do_not_saturate(sign):
    ones = np.ones((3, 3072), np.float32)
    assert Linear(sign * ones, np.zeros(3, np.float32))(ones) == pytest.approx(sign * 3072)


def test_a_huge_token_does_not_drown_the_others_and_an_empty_one_gives_the_bias():
    rng = np.random.default_rng(0)
    left, weight = rng.normal(size=(2, 3, 64)).astype(np.float32)
    left *= np.array([[1e4], [1], [0]], np.float32)
    found = Linear(weight, np.ones(3, np.float32))(left)
    assert found[1:] == pytest.approx(left[1:] @ weight.T + 1, abs=0.3)


@pytest.mark.parametrize("size", [8, 32, 64])
def test_attention_keeps_to_each_sequence(size):
    heads, lengths = 3, [1, 2, 12, 13, 33, 256, 3]
    rng = np.random.default_rng(size)
    projected = rng.normal(0, 2, (sum(lengths), 3 * heads * size)).astype(np.float32)
    expected = []
    for rows in np.split(projected.astype(float), np.cumsum(lengths)[:-1]):
        queries, keys, values = rows.reshape(len(rows), 3, heads, size).transpose(1, 2, 0, 3)
        weights = np.exp(queries @ keys.transpose(0, 2, 1) / math.sqrt(size))
        mixed = weights / weights.sum(2, keepdims=True) @ values
        expected.append(mixed.transpose(1, 0, 2).reshape(len(rows), -1))
    assert np.abs(Int8().attend(projected, lengths, heads) - np.concatenate(expected)).max() < 1e-3


def test_gelu_is_within_a_thousandth():
    values = np.linspace(-30, 30, 6001, dtype=np.float32)
    expected = [x * (1 + math.erf(x / math.sqrt(2))) / 2 for x in values.tolist()]
    assert Int8().gelu(values) == pytest.approx(expected, rel=1e-3, abs=1e-3)


@pytest.mark.model
@pytest.mark.parametrize(("rows", "inputs", "outputs"), SHAPES[1:])
def test_the_way_to_the_matrix_unit_gives_the_same_products(rows, inputs, outputs):
    if not instructions.CHOSEN.dot:
        pytest.skip("torch's own sums can saturate on this processor")
    rng = np.random.default_rng(rows)
    left, weight = (rng.normal(size=(n, inputs)).astype(np.float32) for n in (rows, outputs))
    bias = rng.normal(size=outputs).astype(np.float32)
    expected = Linear(weight, bias)(left)
    assert MatrixUnitLinear(weight, bias)(left) == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize(
    "features", [AVX2, f"{AVX2},+avxvnni", f"{AVX2},+avx512f,+avx512bw", "+64bit,+sse2"]
)
def test_lesser_processors_get_the_same_numbers(features):
    if not set(features.split(",")) <= set(codegen.get_host_cpu_features().split(",")):
        pytest.skip("this processor lacks those instructions")
    chosen = "exact or saturate or attention"
    finished = subprocess.run(
        [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", __file__, "-k", chosen],
        env=os.environ | {"NUMBA_CPU_NAME": "x86-64", "NUMBA_CPU_FEATURES": features},
        capture_output=True,
        text=True,
    )
    assert finished.returncode == 0, finished.stdout
