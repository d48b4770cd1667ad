"""The steps of the forward pass, on NumPy's arrays."""

from collections.abc import Callable

import numpy as np

from aligner.core.compiled import kernel
from aligner.core.encodings import Array
from aligner.scorers.bert.int8.attention import attend
from aligner.scorers.bert.int8.instructions import HAS_MATRIX_UNIT
from aligner.scorers.bert.int8.linear import Linear, MatrixUnitLinear

# The normal distribution function less a half is x * polynomial(x * x), within 2e-4 on [-4, 4].
_TERMS = 2.6865155e-8, -1.8246098e-6, 5.2847317e-5, -8.661172e-4, 0.0090531, -0.06526913, 0.39845917
_NORMAL = tuple(map(np.float32, _TERMS))


class Int8:
    attend = staticmethod(attend)

    def table(self, rows: Array) -> Callable[[Array], Array]:
        return lambda indices: rows[indices].astype(np.float32, copy=False)

    def linear(self, weight: Array, bias: Array) -> Callable[[Array], Array]:
        return (MatrixUnitLinear if HAS_MATRIX_UNIT else Linear)(weight, bias)

    def add_and_norm(
        self, gain: Array, bias: Array, epsilon: float
    ) -> Callable[[Array, Array], Array]:
        def apply(rows: Array, added: Array) -> Array:
            _add_and_norm(rows, added, gain, bias, epsilon)
            return rows

        return apply

    def gelu(self, rows: Array) -> Array:
        _gelu(rows.reshape(-1))
        return rows

    def means(self, rows: Array, lengths: Array) -> Array:
        return np.add.reduceat(rows, lengths.cumsum() - lengths) / lengths[:, None]

    def as_floats(self, rows: Array) -> Array:
        return rows.astype(np.float32, copy=False)

    def as_bytes(self, rows: Array) -> Array:
        return np.rint(rows).clip(-127, 127).astype(np.int8)


@kernel
def _gelu(values: Array) -> None:
    for k in range(len(values)):
        least = max(values[k], np.float32(-4))
        x, total = min(least, np.float32(4)), np.float32(0)
        for power in range(len(_NORMAL)):
            total = total * (x * x) + _NORMAL[power]
        values[k] = least * (np.float32(0.5) + x * total)


@kernel
def _add_and_norm(rows: Array, added: Array, gain: Array, bias: Array, epsilon: float) -> None:
    width = rows.shape[1]
    for i in range(len(rows)):
        total = squares = np.float32(0)
        for k in range(width):
            value = rows[i, k] + added[i, k]
            rows[i, k] = value
            total += value
            squares += value * value
        mean = np.float32(total / width)
        inverse = np.float32(1 / np.sqrt(squares / width - mean * mean + epsilon))
        for k in range(width):
            rows[i, k] = (rows[i, k] - mean) * inverse * gain[k] + bias[k]
