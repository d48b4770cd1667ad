"""A safetensors file as a memory map. Its own library would copy all, or import torch."""

import json
from pathlib import Path

import numpy as np

from aligner.core.encodings import Array

_TYPES = {"F64": "<f8", "F32": "<f4", "F16": "<f2", "BF16": "<u2"}


class Tensors:
    def __init__(self, file: Path) -> None:
        # Copied on writing, as torch takes no array that is read-only.
        content = np.asarray(np.memmap(file, mode="c"))
        start = 8 + int.from_bytes(content[:8].tobytes(), "little")
        self._header, self._data = json.loads(content[8:start].tobytes()), content[start:]

    def stored(self, name: str) -> Array:
        """In the file's number type, where NumPy has that."""
        entry = self._header[name]
        values = self._data[slice(*entry["data_offsets"])].view(_TYPES[entry["dtype"]])
        if entry["dtype"] == "BF16":
            values = (values.astype(np.uint32) << 16).view(np.float32)
        return values.reshape(entry["shape"])

    def weight_and_bias(self, name: str) -> tuple[Array, Array]:
        weight, bias = (
            np.require(self.stored(f"{name}.{part}"), np.float32, "A")
            for part in ("weight", "bias")
        )
        return weight, bias
