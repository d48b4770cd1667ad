"""A BERT layer whose products run in int8, with a scale for each token and each output channel.

One scale for a whole batch would ruin LaBSE, whose few huge activations drown the rest. The steps
between the products are fused, because as separate torch operations they cost what int8 saves.
"""

import numpy as np
import torch
from torch import Tensor

from aligner.core.compiled import compiled
from aligner.core.encodings import Array
from aligner.scorers.bert.layer import Attend, Parameters, fused_projection

Quantised = tuple[Array, Array]
Product = tuple[Array, Array, Array, Array]


class Linear:
    def __init__(self, weight: Tensor, bias: Tensor) -> None:
        rows, self.scales = _quantise(weight.numpy())
        self.weight = torch.from_numpy(rows).T
        self.bias = bias.numpy()

    def __call__(self, inputs: Quantised) -> Product:
        rows, scales = inputs
        sums = torch._int_mm(torch.from_numpy(rows), self.weight)
        return sums.numpy(), scales, self.scales, self.bias


class Int8Layer:
    def __init__(self, weights: Parameters, epsilon: float) -> None:
        self.project = Linear(*fused_projection(weights))
        self.mix = Linear(*weights("attention.output.dense"))
        self.mix_norm = _norm(*weights("attention.output.LayerNorm"), epsilon)
        self.expand = Linear(*weights("intermediate.dense"))
        self.shrink = Linear(*weights("output.dense"))
        self.shrink_norm = _norm(*weights("output.LayerNorm"), epsilon)

    def __call__(self, hidden: Tensor, attend: Attend) -> Tensor:
        state = hidden.numpy()
        attended = attend(torch.from_numpy(_restore(self.project(_quantise(state)))))
        _add_and_norm(self.mix(_quantise(attended.numpy())), state, *self.mix_norm)
        activated = _gelu(self.expand(_quantise(state)))
        _add_and_norm(self.shrink(activated), state, *self.shrink_norm)
        return hidden


def _norm(gain: Tensor, bias: Tensor, epsilon: float) -> tuple[Array, Array, float]:
    return gain.numpy(), bias.numpy(), epsilon


@compiled
def _quantise_row(values: Array, out: Array) -> np.float32:
    # Without their sign bit floats order as integers, whose maximum the compiler vectorises.
    bits = values.view(np.int32)
    largest = np.int32(1 << 23)
    for k in range(len(bits)):
        largest = max(largest, np.int32(bits[k] & np.int32(0x7FFFFFFF)))
    scale = max(np.int32(largest).view(np.float32), np.float32(1e-12)) / np.float32(127)
    inverse = np.float32(1) / scale
    for k in range(len(values)):
        out[k] = np.int32(np.rint(values[k] * inverse))
    return scale


@compiled
def _quantise(values: Array) -> Quantised:
    rows, scales = np.empty(values.shape, np.int8), np.empty(len(values), np.float32)
    for row in range(len(values)):
        scales[row] = _quantise_row(values[row], rows[row])
    return rows, scales


@compiled
def _restore_row(product: Product, row: int, out: Array) -> None:
    sums, row_scales, column_scales, bias = product
    values, scale = sums[row], row_scales[row]
    for k in range(len(out)):
        out[k] = np.float32(values[k]) * scale * column_scales[k] + bias[k]


@compiled
def _restore(product: Product) -> Array:
    out = np.empty(product[0].shape, np.float32)
    for row in range(len(out)):
        _restore_row(product, row, out[row])
    return out


# The normal distribution function less a half is x * polynomial(x * x), within 2e-4 on [-4, 4].
_NORMAL = tuple(
    np.array(
        [
            2.6865155e-08,
            -1.8246098e-06,
            5.2847317e-05,
            -0.00086611723,
            0.0090530991,
            -0.065269126,
            0.39845917,
        ],
        np.float32,
    )
)


@compiled
def _gelu(product: Product) -> Quantised:
    count, width = product[0].shape
    rows, scales = np.empty((count, width), np.int8), np.empty(count, np.float32)
    values = np.empty(width, np.float32)
    for row in range(count):
        _restore_row(product, row, values)
        for k in range(width):
            x = min(max(values[k], np.float32(-4)), np.float32(4))
            total = np.float32(0)
            for power in range(len(_NORMAL)):
                total = total * (x * x) + _NORMAL[power]
            values[k] = max(values[k], np.float32(-4)) * (np.float32(0.5) + x * total)
        scales[row] = _quantise_row(values, rows[row])
    return rows, scales


@compiled
def _add_and_norm(product: Product, state: Array, gain: Array, bias: Array, epsilon: float) -> None:
    width = state.shape[1]
    values = np.empty(width, np.float32)
    for row in range(len(state)):
        _restore_row(product, row, values)
        out = state[row]
        total = squares = np.float32(0)
        for k in range(width):
            values[k] += out[k]
            total += values[k]
            squares += values[k] * values[k]
        mean = np.float32(total / width)
        inverse = np.float32(1 / np.sqrt(squares / width - mean * mean + epsilon))
        for k in range(width):
            out[k] = (values[k] - mean) * inverse * gain[k] + bias[k]
