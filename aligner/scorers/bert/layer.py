"""One BERT layer in a floating type."""

from collections.abc import Callable

import torch
from torch import Tensor
from torch.nn import functional

Parameters = Callable[[str], tuple[Tensor, Tensor]]


Attend = Callable[[Tensor], Tensor]


def fused_projection(weights: Parameters) -> tuple[Tensor, Tensor]:
    parts = [weights(f"attention.self.{name}") for name in ("query", "key", "value")]
    return torch.cat([weight for weight, _ in parts]), torch.cat([bias for _, bias in parts])


class Layer:
    def __init__(self, weights: Parameters, epsilon: float) -> None:
        self.project = fused_projection(weights)
        self.mix = weights("attention.output.dense")
        self.mix_norm = (*weights("attention.output.LayerNorm"), epsilon)
        self.expand = weights("intermediate.dense")
        self.shrink = weights("output.dense")
        self.shrink_norm = (*weights("output.LayerNorm"), epsilon)

    def __call__(self, hidden: Tensor, attend: Attend) -> Tensor:
        linear, width = functional.linear, hidden.shape[1:]
        mixed = linear(attend(linear(hidden, *self.project)), *self.mix)
        hidden = functional.layer_norm(mixed.add_(hidden), width, *self.mix_norm)
        shrunk = linear(functional.gelu(linear(hidden, *self.expand)), *self.shrink)
        return functional.layer_norm(shrunk.add_(hidden), width, *self.shrink_norm)
