"""BERT's forward pass without padding, reading only the layers and embedding rows that it uses."""

import json
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, Protocol

import numpy as np

from aligner.core.encodings import Array
from aligner.core.threads import in_threads
from aligner.scorers.bert.tensors import Tensors

# A row a token, wherever and in whatever number type the arithmetic keeps them.
Rows = Any


class Arithmetic(Protocol):
    """A step may overwrite its first argument."""

    def table(self, rows: Array) -> Callable[[Array], Rows]: ...
    def linear(self, weight: Array, bias: Array) -> Callable[[Rows], Rows]: ...
    def add_and_norm(
        self, gain: Array, bias: Array, epsilon: float
    ) -> Callable[[Rows, Rows], Rows]: ...
    def gelu(self, rows: Rows) -> Rows: ...
    def attend(self, projected: Rows, lengths: Sequence[int], heads: int) -> Rows: ...
    def means(self, rows: Rows, lengths: Array) -> Rows: ...
    def as_floats(self, rows: Rows) -> Array: ...
    def as_bytes(self, rows: Rows) -> Array: ...


class Bert:
    def __init__(self, folder: Path, arithmetic: Arithmetic) -> None:
        self.arithmetic = arithmetic
        self._config = json.loads((folder / "config.json").read_text("utf-8"))
        self.width: int = self._config["hidden_size"]
        self._tensors = tensors = Tensors(folder / "model.safetensors")
        words, positions, types = (
            tensors.stored(f"embeddings.{name}_embeddings.weight")
            for name in ("word", "position", "token_type")
        )
        self._words = arithmetic.table(words)
        self._positions = arithmetic.table(positions + types[0])
        self._norm = arithmetic.add_and_norm(
            *tensors.weight_and_bias("embeddings.LayerNorm"), self._config["layer_norm_eps"]
        )
        self._layers: list[_Layer] = []

    def load(self, depth: int) -> None:
        def layer(number: int) -> _Layer:
            return _Layer(self._tensors, f"encoder.layer.{number}", self._config, self.arithmetic)

        self._layers += in_threads(layer, range(len(self._layers), depth))

    def __call__(self, ids: Array, lengths: Array, depth: int, wanted: Array | None) -> Rows:
        """`ids` holds sequences of these lengths. Gives the rows of the `wanted` tokens, or all."""
        places = np.arange(len(ids)) - np.repeat(lengths.cumsum() - lengths, lengths)
        hidden, sizes = self._norm(self._words(ids), self._positions(places)), lengths.tolist()
        for layer in self._layers[: depth - 1]:
            hidden = layer(hidden, sizes, None)
        return self._layers[depth - 1](hidden, sizes, wanted)


class _Layer:
    def __init__(
        self, tensors: Tensors, name: str, config: dict[str, Any], arithmetic: Arithmetic
    ) -> None:
        def read(part: str) -> tuple[Array, Array]:
            return tensors.weight_and_bias(f"{name}.{part}")

        self._arithmetic, self._heads = arithmetic, config["num_attention_heads"]
        epsilon = config["layer_norm_eps"]
        parts = (read(f"attention.self.{part}") for part in ("query", "key", "value"))
        self._project = arithmetic.linear(*map(np.concatenate, zip(*parts, strict=True)))
        self._mix = arithmetic.linear(*read("attention.output.dense"))
        self._mix_norm = arithmetic.add_and_norm(*read("attention.output.LayerNorm"), epsilon)
        self._expand = arithmetic.linear(*read("intermediate.dense"))
        self._shrink = arithmetic.linear(*read("output.dense"))
        self._shrink_norm = arithmetic.add_and_norm(*read("output.LayerNorm"), epsilon)

    def __call__(self, hidden: Rows, lengths: Sequence[int], wanted: Array | None) -> Rows:
        attended = self._arithmetic.attend(self._project(hidden), lengths, self._heads)
        if wanted is not None:
            attended, hidden = attended[wanted], hidden[wanted]
        hidden = self._mix_norm(self._mix(attended), hidden)
        return self._shrink_norm(self._shrink(self._arithmetic.gelu(self._expand(hidden))), hidden)
