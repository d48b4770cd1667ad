"""A linear layer in int8, with a scale for each token and each output channel.

One scale for a whole batch would ruin LaBSE, whose few huge activations drown the rest.
"""

import math

import numpy as np

from aligner.core.compiled import kernel
from aligner.core.encodings import Array
from aligner.scorers.bert.int8.instructions import CHOSEN
from aligner.scorers.bert.int8.tile import COLUMNS, ROWS, multiply_tile

_NUMBER = np.dtype(np.int8 if CHOSEN.dot else np.int16)


class Linear:
    def __init__(self, weight: Array, bias: Array) -> None:
        self._width, self._bias = len(weight), padded(bias, COLUMNS)
        rows, self._scales, _ = _quantised(weight, COLUMNS, _NUMBER, CHOSEN.offset)
        # A panel holds a tile's weights in the order in which it reads them.
        words = rows.view(np.int32).reshape(len(rows) // COLUMNS, COLUMNS, -1)
        self._panels = aligned(words.transpose(0, 2, 1).shape, np.int32)
        self._panels[:] = words.transpose(0, 2, 1)

    def __call__(self, inputs: Array) -> Array:
        rows, scales, totals = _quantised(inputs, ROWS, _NUMBER)
        out = aligned((len(rows), len(self._scales)), np.float32)
        _multiply(
            rows.view(np.int32),
            scales,
            totals * CHOSEN.offset,
            self._panels,
            self._scales,
            self._bias,
            aligned((ROWS, COLUMNS), np.int32),
            out,
        )
        return np.ascontiguousarray(out[: len(inputs), : self._width])


class MatrixUnitLinear:
    """The same sums, by way of torch."""

    def __init__(self, weight: Array, bias: Array) -> None:
        self._bias = bias
        self._weight, self._scales, _ = _quantised(weight, 1, np.dtype(np.int8))

    def __call__(self, inputs: Array) -> Array:
        import torch

        rows, scales, _ = _quantised(inputs, 1, self._weight.dtype)
        threads = torch.get_num_threads()
        # Each core already has a batch of its own.
        torch.set_num_threads(1)
        sums = torch._int_mm(torch.from_numpy(rows), torch.from_numpy(self._weight).T).numpy()
        torch.set_num_threads(threads)
        out = np.empty(sums.shape, np.float32)
        _rescale(sums, scales, np.zeros(len(rows), np.int32), self._scales, self._bias, out, 0, 0)
        return out


def rounded_up(count: int, step: int) -> int:
    return -(-count // step) * step


def padded(values: Array, step: int) -> Array:
    return np.pad(values, (0, -len(values) % step))


def aligned(shape: tuple[int, ...], dtype: type[np.int32 | np.float32]) -> Array:
    """Uninitialised, and starting at a cache line: a vector across two takes twice as long."""
    size = math.prod(shape)
    spare = np.empty(size + 16, dtype)
    first = -spare.ctypes.data % 64 // 4
    return spare[first : first + size].reshape(shape)


def _quantised(
    values: Array, step: int, number: np.dtype, offset: int = 0
) -> tuple[Array, Array, Array]:
    """The rows as small integers, in a multiple of `step` rows; their scales; and their sums."""
    count = rounded_up(len(values), step)
    rows = np.zeros((count, rounded_up(values.shape[1], 4 if step > 1 else 1)), number)
    scales, totals = np.zeros(count, np.float32), np.zeros(count, np.int32)
    _quantise(values, values.view(np.int32), offset, rows, scales, totals)
    return rows, scales, totals


@kernel
def _quantise(
    values: Array, bits: Array, offset: int, rows: Array, scales: Array, totals: Array
) -> None:
    for i in range(len(values)):
        # Without their sign bit floats order as integers, whose maximum the compiler vectorises.
        largest = np.int32(1 << 23)
        for k in range(values.shape[1]):
            largest = max(largest, np.int32(bits[i, k] & np.int32(0x7FFFFFFF)))
        scale = max(np.int32(largest).view(np.float32), np.float32(1e-12)) / np.float32(127)
        inverse, total = np.float32(1) / scale, np.int32(0)
        for k in range(values.shape[1]):
            rounded = np.int32(np.rint(values[i, k] * inverse))
            rows[i, k] = rounded + offset
            total = np.int32(total + rounded)
        scales[i], totals[i] = scale, total


@kernel
def _multiply(
    rows: Array,
    row_scales: Array,
    excess: Array,
    panels: Array,
    column_scales: Array,
    bias: Array,
    sums: Array,
    out: Array,
) -> None:
    for panel in range(len(panels)):
        for row in range(0, len(rows), ROWS):
            multiply_tile(rows, panels[panel], sums, row, 0, rows.shape[1])
            _rescale(sums, row_scales, excess, column_scales, bias, out, row, panel * COLUMNS)


@kernel
def _rescale(
    sums: Array,
    row_scales: Array,
    excess: Array,
    column_scales: Array,
    bias: Array,
    out: Array,
    row: int,
    column: int,
) -> None:
    """`excess` is what the weights' offset has added to each sum of a row."""
    scales, biases = column_scales[column:], bias[column:]
    for i in range(len(sums)):
        line, scale, added = out[row + i, column:], row_scales[row + i], excess[row + i]
        for k in range(sums.shape[1]):
            line[k] = np.float32(np.int32(sums[i, k] - added)) * scale * scales[k] + biases[k]
