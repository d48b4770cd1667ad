"""BERT's forward pass without padding, reading only the layers and embedding rows that it uses."""

import json
from collections.abc import Callable, Sequence
from itertools import groupby
from pathlib import Path

import numpy as np
import torch
from safetensors import safe_open
from torch import Tensor
from torch.nn import functional

from aligner.scorers.bert.layer import Attend, Layer, Parameters


class Bert:
    def __init__(
        self, folder: Path, depth: int | None, device: torch.device, precision: str
    ) -> None:
        config = json.loads((folder / "config.json").read_text("utf-8"))
        self.device = device
        self.dtype: torch.dtype = getattr(torch, "float32" if precision == "int8" else precision)
        self.heads: int = config["num_attention_heads"]
        self.epsilon: float = config["layer_norm_eps"]
        file = safe_open(folder / "model.safetensors", "pt")

        def weights(name: str) -> tuple[Tensor, Tensor]:
            weight, bias = (file.get_tensor(f"{name}.{part}") for part in ("weight", "bias"))
            return weight.to(device, self.dtype), bias.to(device, self.dtype)

        # On the CPU this stays a memory map, of which a text touches a few thousand rows.
        self.words = file.get_tensor("embeddings.word_embeddings.weight")
        if device.type != "cpu":
            self.words = self.words.to(device, self.dtype)
        self.positions = (
            file.get_tensor("embeddings.position_embeddings.weight")
            + file.get_tensor("embeddings.token_type_embeddings.weight")[0]
        ).to(device)
        self.norm = weights("embeddings.LayerNorm")

        build: Callable[[Parameters, float], Callable[[Tensor, Attend], Tensor]] = Layer
        if precision == "int8":
            from aligner.scorers.bert.int8 import Int8Layer

            build = Int8Layer
        self.layers = [
            build(lambda name, n=n: weights(f"encoder.layer.{n}.{name}"), self.epsilon)  # type: ignore[misc]
            for n in range(depth or config["num_hidden_layers"])
        ]

    @torch.inference_mode()
    def __call__(self, sequences: Sequence[Sequence[int]]) -> Tensor:
        """A row a token. Fastest when sequences of equal length are neighbours."""
        lengths = [len(sequence) for sequence in sequences]
        ids = torch.from_numpy(np.concatenate(sequences)).to(self.device)
        places = torch.from_numpy(np.concatenate([np.arange(n) for n in lengths])).to(self.device)
        hidden = (self.words[ids] + self.positions[places]).to(self.dtype)
        hidden = functional.layer_norm(hidden, hidden.shape[1:], *self.norm, self.epsilon)
        attend = self._attention(lengths)
        for layer in self.layers:
            hidden = layer(hidden, attend)
        return hidden

    def _attention(self, lengths: list[int]) -> Attend:
        """Sequences of one length form a dense block, so no mask and no padding is needed."""
        blocks = [(len(list(run)), length) for length, run in groupby(lengths)]
        sizes = [count * length for count, length in blocks]

        def attend(projected: Tensor) -> Tensor:
            attended = []
            for rows, block in zip(projected.split(sizes), blocks, strict=True):
                heads = rows.view(*block, 3, self.heads, -1).permute(2, 0, 3, 1, 4)
                mixed = functional.scaled_dot_product_attention(*heads)
                attended.append(mixed.transpose(1, 2).reshape(len(rows), -1))
            return torch.cat(attended) if len(attended) > 1 else attended[0]

        return attend
