"""Sentence or token vectors from a BERT sentence encoder such as LaBSE."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import chain
from pathlib import Path

import numpy as np
import torch
from safetensors.torch import load_file
from torch import Tensor
from torch.nn import functional

from aligner.core.encodings import Array, Encodings
from aligner.core.errors import UsageError
from aligner.scorers.batching import cut_tokens, join_parts, sorted_batches
from aligner.scorers.bert.architecture import Architecture
from aligner.scorers.bert.forward import Bert
from aligner.scorers.bert.projection import projection_for
from aligner.scorers.bert.tokenising import Tokeniser
from aligner.scorers.device import placement, token_budget
from aligner.scorers.hub import fingerprint
from aligner.settings.sections import Runtime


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
        self.architecture, self.by_token, self.budget = (
            architecture,
            layers is not None,
            token_budget(device),
        )
        self.bert = Bert(folder, layers, device, self.precision)
        self.dense = load_file(architecture.dense, str(device)) if architecture.dense else None
        # None gives the layer's own vectors, which is what a projection is fitted to.
        self.projection: Tensor | None = None
        if layers:
            matrix = projection_for(fingerprint(folder), layers, self.bert.words.shape[1])
            self.projection = torch.from_numpy(matrix).to(device)
        self.tokenise = Tokeniser(folder / "tokenizer.json")

    def encode(self, texts: Sequence[str]) -> Encodings:
        tokenised = self.tokenise(texts)
        framed = [tokens.ids for tokens in tokenised]
        parts: list[list[int]] = []
        firsts = []
        for ids in framed:
            firsts.append(len(parts))
            parts += cut_tokens(ids, self.architecture.max_tokens)
        sizes = [len(part) - 2 for part in parts]
        batches = list(sorted_batches([len(part) for part in parts], self.budget))
        outputs = self._run([[parts[index] for index in batch] for batch in batches])
        found = dict(zip(chain(*batches), chain(*outputs), strict=True))
        vectors = np.concatenate([found[index] for index in range(len(parts))])
        if not self.by_token:
            return Encodings.of_sentences(join_parts(vectors, sizes, firsts))
        spans = chain.from_iterable(
            chain.from_iterable(tokens.offsets[1:-1] for tokens in tokenised)
        )
        inner = [ids[1:-1] for ids in framed]
        described = np.empty((len(vectors), 3), np.int32)
        described[:, 0] = np.fromiter(chain(*inner), np.int32)
        described[:, 1:] = np.fromiter(spans, np.int32).reshape(-1, 2)
        return Encodings(vectors, np.cumsum([0, *map(len, inner)]), described)

    def _run(self, batches: list[list[list[int]]]) -> Iterator[list[Array]]:
        threads = torch.get_num_threads()
        if self.bert.device.type != "cpu" or threads == 1 or len(batches) == 1:
            return map(self._encode_batch, batches)
        # A batch a core keeps all busy; sharing each product leaves them idle in between.
        pool = ThreadPoolExecutor(threads, initializer=torch.set_num_threads, initargs=(1,))
        try:
            return iter(list(pool.map(self._encode_batch, batches)))
        finally:
            pool.shutdown(cancel_futures=True)
            torch.set_num_threads(threads)

    @torch.inference_mode()
    def _encode_batch(self, parts: list[list[int]]) -> list[Array]:
        hidden = self.bert(parts).float()
        ends = np.cumsum([len(part) for part in parts])
        if not self.by_token:
            return list(self._pool(hidden, ends).cpu().numpy()[:, None])
        if self.projection is not None:
            hidden = torch.addmm(self.projection[-1], hidden, self.projection[:-1])
            hidden = hidden.round_().clamp_(-127, 127).to(torch.int8)
        return [part[1:-1] for part in np.split(hidden.cpu().numpy(), ends[:-1])]

    def _pool(self, hidden: Tensor, ends: Array) -> Tensor:
        offsets = torch.tensor([0, *ends], device=hidden.device)
        if self.architecture.first_token_pooling:
            pooled = hidden[offsets[:-1]]
        else:
            pooled = torch.segment_reduce(hidden, "mean", offsets=offsets)
        if self.dense is None:
            return pooled
        weight, bias = self.dense["linear.weight"].float(), self.dense["linear.bias"].float()
        return torch.tanh(functional.linear(pooled, weight, bias))
