"""The steps of the forward pass in a floating type, on torch's tensors and any of its devices."""

from collections.abc import Callable, Sequence
from itertools import groupby

import torch
from torch import Tensor
from torch.nn import functional

from aligner.core.encodings import Array


class Floating:
    def __init__(self, device: str, precision: str) -> None:
        self._device, self._dtype = torch.device(device), getattr(torch, precision)

    def table(self, rows: Array) -> Callable[[Array], Tensor]:
        # On the processor this stays a memory map, of which a text touches a few thousand rows.
        held = torch.from_numpy(rows) if self._device.type == "cpu" else self._placed(rows)
        return lambda indices: held[indices].to(self._dtype)

    def linear(self, weight: Array, bias: Array) -> Callable[[Tensor], Tensor]:
        placed = self._placed(weight), self._placed(bias)
        return lambda rows: functional.linear(rows, *placed)

    def add_and_norm(
        self, gain: Array, bias: Array, epsilon: float
    ) -> Callable[[Tensor, Tensor], Tensor]:
        placed = self._placed(gain), self._placed(bias)
        return lambda rows, added: functional.layer_norm(
            rows.add_(added), gain.shape, *placed, epsilon
        )

    def gelu(self, rows: Tensor) -> Tensor:
        return functional.gelu(rows)

    def attend(self, projected: Tensor, lengths: Sequence[int], heads: int) -> Tensor:
        attended = []
        for block in _blocks(projected, lengths):
            by_head = block.unflatten(2, (3, heads, -1)).permute(2, 0, 3, 1, 4)
            mixed = functional.scaled_dot_product_attention(*by_head)
            attended.append(mixed.transpose(1, 2).flatten(2).flatten(0, 1))
        return torch.cat(attended) if len(attended) > 1 else attended[0]

    def means(self, rows: Tensor, lengths: Array) -> Tensor:
        return torch.cat([block.mean(1) for block in _blocks(rows.float(), lengths.tolist())])

    def as_floats(self, rows: Tensor) -> Array:
        return rows.float().cpu().numpy()

    def as_bytes(self, rows: Tensor) -> Array:
        return rows.round_().clamp_(-127, 127).to(torch.int8).cpu().numpy()

    def _placed(self, values: Array) -> Tensor:
        return torch.from_numpy(values).to(self._device, self._dtype)


def _blocks(rows: Tensor, lengths: Sequence[int]) -> list[Tensor]:
    """Neighbouring sequences of one length form a dense block, which needs no mask or padding."""
    shapes = [(len(list(run)), length) for length, run in groupby(lengths)]
    parts = rows.split([count * length for count, length in shapes])
    return [part.unflatten(0, shape) for part, shape in zip(parts, shapes, strict=True)]
