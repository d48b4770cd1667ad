"""What an encoder makes of a run of sentences, and its form in the cache."""

import struct
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

_HEADER = struct.Struct("<cH")


@dataclass(frozen=True)
class Encodings:
    """Sentence `i` owns rows `offsets[i]:offsets[i + 1]`: one row, or one for each token."""

    vectors: Array
    offsets: Array
    # int32, a row a vector: vocabulary id, then start and end in the sentence.
    tokens: Array

    def __len__(self) -> int:
        return len(self.offsets) - 1

    @classmethod
    def of_sentences(cls, vectors: Array) -> Self:
        return cls(vectors, np.arange(len(vectors) + 1), np.zeros((len(vectors), 3), np.int32))

    def split(self, count: int) -> "tuple[Encodings, Encodings]":
        """The first `count` sentences and the rest, without a copy."""
        row = self.offsets[count]
        return (
            Encodings(self.vectors[:row], self.offsets[: count + 1], self.tokens[:row]),
            Encodings(self.vectors[row:], self.offsets[count:] - row, self.tokens[row:]),
        )

    def to_records(self) -> list[bytes]:
        """One self-describing record a sentence."""
        header = _HEADER.pack(self.vectors.dtype.char.encode(), self.vectors.shape[1])
        rows = np.empty(len(self.vectors), _row_type(header))
        rows["token"], rows["vector"] = self.tokens, self.vectors
        return [header + rows[start:end].tobytes() for start, end in pairwise(self.offsets)]

    @classmethod
    def from_records(cls, records: Sequence[bytes]) -> Self:
        row_type = _row_type(records[0][: _HEADER.size])
        bodies = [memoryview(record)[_HEADER.size :] for record in records]
        rows = np.frombuffer(b"".join(bodies), row_type)
        offsets = np.cumsum([0, *map(len, bodies)]) // row_type.itemsize
        return cls(rows["vector"].copy(), offsets, rows["token"].copy())


def unit(vectors: Array) -> Array:
    """Each row at length 1."""
    return vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-12)


def _row_type(header: bytes) -> np.dtype[Any]:
    code, width = _HEADER.unpack(header)
    return np.dtype([("token", "<i4", (3,)), ("vector", code.decode(), (width,))])
