"""Token vectors for BERTScore. decoders/windowed/similarity.py matches them."""

from collections.abc import Sequence
from itertools import accumulate

import numpy as np
import torch
from transformers import AutoConfig, AutoModel, AutoTokenizer

from aligner.core.encodings import Array, Encodings
from aligner.core.errors import ScorerError, UsageError
from aligner.scorers.batching import cut_tokens, sorted_batches
from aligner.scorers.device import placement, token_budget
from aligner.scorers.pretrained import loading, token_limit
from aligner.scorers.registry import SCORERS
from aligner.settings.sections import Model, Runtime

# Matching two sentences takes memory for the product of their lengths.
MAX_TOKENS = 8192


class TokenEncoder:
    """A unit vector a token, [CLS] and [SEP] included, because BERTScore lets them be matched."""

    def __init__(self, model: Model, runtime: Runtime) -> None:
        self.device, self.precision = placement(runtime)
        layers = model.layers or _usual_layer(model.model or "")
        with loading(model) as folder:
            config = AutoConfig.from_pretrained(folder)
            if layers > (depth := config.num_hidden_layers):
                raise UsageError(f"The model has {depth} layers, not {layers}. Lower --layers.")
            config.num_hidden_layers = layers
            self.network = AutoModel.from_pretrained(folder, config=config, dtype=self.precision)
            self.tokenizer = AutoTokenizer.from_pretrained(folder, split_special_tokens=True)
        self.network.to(self.device)
        self.limit = token_limit(self.tokenizer, config)

    def encode(self, texts: Sequence[str]) -> Encodings:
        found = self.tokenizer(list(texts), return_offsets_mapping=True, verbose=False)
        for text, ids in zip(texts, found["input_ids"], strict=True):
            if len(ids) > MAX_TOKENS:
                raise ScorerError(
                    f"BERTScore takes sentences up to {MAX_TOKENS} tokens, and the one that "
                    f"begins {text[:40]!r} is longer. Split it, or choose another scorer."
                )
        sentences = [
            cut_tokens(np.column_stack([ids, spans]).tolist(), self.limit)
            for ids, spans in zip(found["input_ids"], found["offset_mapping"], strict=True)
        ]
        parts = [np.array(part, np.int32) for sentence in sentences for part in sentence]
        vectors: dict[int, Array] = {}
        budget = token_budget(self.device, self.precision)
        for batch in sorted_batches([len(part) for part in parts], budget):
            encoded = self._run([parts[index][:, 0].tolist() for index in batch])
            vectors.update(zip(batch, encoded, strict=True))
        offsets = accumulate((sum(map(len, sentence)) for sentence in sentences), initial=0)
        return Encodings(
            np.concatenate([vectors[index] for index in range(len(parts))]),
            np.fromiter(offsets, int),
            np.concatenate(parts),
        )

    @torch.inference_mode()
    def _run(self, parts: list[list[int]]) -> list[Array]:
        padded = self.tokenizer.pad({"input_ids": parts}, return_tensors="pt").to(self.device)
        units = torch.nn.functional.normalize(self.network(**padded)[0].float(), dim=-1)
        rows = (units if self.precision == "float32" else units.half()).cpu().numpy()
        return [vectors[: len(part)] for vectors, part in zip(rows, parts, strict=True)]


def _usual_layer(name: str) -> int:
    if name == SCORERS["bertscore"].model:
        return 9
    from bert_score.utils import model2layers

    layer = model2layers.get(name) or model2layers.get(name.rpartition("/")[2])
    if layer is None:
        raise UsageError(f"BERTScore knows no best layer for {name}. Choose one with --layers.")
    return int(layer)
