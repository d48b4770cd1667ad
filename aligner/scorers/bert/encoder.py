"""Sentence or token vectors from a BERT sentence encoder such as LaBSE."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any
from weakref import WeakValueDictionary

import numpy as np

from aligner.core.encodings import Array, Encodings
from aligner.core.errors import UsageError
from aligner.core.threads import in_threads
from aligner.scorers.batching import cut_tokens, join_parts, sorted_batches
from aligner.scorers.bert.architecture import Architecture
from aligner.scorers.bert.forward import Arithmetic, Bert, Rows
from aligner.scorers.bert.projection import projection_for
from aligner.scorers.bert.tensors import Tensors
from aligner.scorers.bert.tokenising import Tokeniser
from aligner.scorers.device import placement, token_budget
from aligner.scorers.hub import fingerprint
from aligner.settings.sections import Runtime

# One model is asked at several depths, which share their layers.
_in_use: WeakValueDictionary[object, Bert] = WeakValueDictionary()


class BertEncoder:
    """With `layers`, a row a token from that layer; without, the model's own sentence vector."""

    def __init__(
        self, folder: Path, architecture: Architecture, layers: int | None, runtime: Runtime
    ) -> None:
        if layers and layers > architecture.depth:
            raise UsageError(
                f"The model has {architecture.depth} layers, not {layers}. Lower --layers."
            )
        device, self.precision = placement(runtime, int8=True)
        self.budget = token_budget(device, self.precision)
        self._architecture, self._layers = architecture, layers
        self._depth, encoder = layers or architecture.depth, fingerprint(folder)
        key = folder, encoder, device, self.precision
        self._bert = _in_use.get(key) or Bert(folder, _arithmetic(device, self.precision))
        _in_use[key] = self._bert
        self._bert.load(self._depth)
        # None gives the layer's own vectors, which is what a projection is fitted to.
        self.projection: Callable[[Rows], Rows] | None = None
        if layers:
            matrix = projection_for(encoder, layers, self._bert.width)
            self.projection = self._bert.arithmetic.linear(matrix[:-1].T.copy(), matrix[-1])
        self.tokenise = Tokeniser(folder / "tokenizer.json")

    def encode(self, texts: Sequence[str]) -> Encodings:
        tokenised = self.tokenise(texts)
        framed = [tokens.ids for tokens in tokenised]
        parts: list[list[int]] = []
        firsts = []
        for ids in framed:
            firsts.append(len(parts))
            parts += cut_tokens(ids, self._architecture.max_tokens)
        batches = list(sorted_batches([len(part) for part in parts], self.budget))
        # A batch a core keeps all busy; sharing each product leaves them idle in between.
        each: Any = partial(in_threads, most=None) if self.precision == "int8" else map
        outputs = each(lambda batch: self._encode_batch([parts[i] for i in batch]), batches)
        found = dict(zip(chain(*batches), chain(*outputs), strict=True))
        vectors = np.concatenate([found[index] for index in range(len(parts))])
        if not self._layers:
            sizes = [len(part) - 2 for part in parts]
            return Encodings.of_sentences(join_parts(self._headed(vectors), sizes, firsts))
        spans = chain.from_iterable(
            chain.from_iterable(tokens.offsets[1:-1] for tokens in tokenised)
        )
        inner = [ids[1:-1] for ids in framed]
        described = np.empty((len(vectors), 3), np.int32)
        described[:, 0] = np.fromiter(chain(*inner), np.int32)
        described[:, 1:] = np.fromiter(spans, np.int32).reshape(-1, 2)
        return Encodings(vectors, np.cumsum([0, *map(len, inner)]), described)

    def _encode_batch(self, parts: list[list[int]]) -> list[Array]:
        arithmetic = self._bert.arithmetic
        ids, lengths = np.fromiter(chain(*parts), np.int64), np.array([len(p) for p in parts])
        ends = lengths.cumsum()
        if not self._layers:
            if self._architecture.first_token_pooling:
                pooled = self._bert(ids, lengths, self._depth, ends - lengths)
            else:
                pooled = arithmetic.means(self._bert(ids, lengths, self._depth, None), lengths)
            return list(arithmetic.as_floats(pooled)[:, None])
        inner = np.ones(len(ids), bool)
        inner[ends - lengths] = inner[ends - 1] = False
        hidden = self._bert(ids, lengths, self._depth, np.flatnonzero(inner))
        if self.projection is None:
            vectors = arithmetic.as_floats(hidden)
        else:
            vectors = arithmetic.as_bytes(self.projection(hidden))
        return np.split(vectors, (lengths - 2).cumsum()[:-1])

    def _headed(self, pooled: Array) -> Array:
        if self._architecture.dense is None:
            return pooled
        weight, bias = Tensors(self._architecture.dense).weight_and_bias("linear")
        return np.tanh(pooled @ weight.T + bias)


def _arithmetic(device: str, precision: str) -> Arithmetic:
    """Imported here, since torch takes longer to import than a page takes to align."""
    if precision == "int8":
        from aligner.scorers.bert.int8.arithmetic import Int8

        return Int8()
    from aligner.scorers.bert.floating import Floating

    return Floating(device, precision)
