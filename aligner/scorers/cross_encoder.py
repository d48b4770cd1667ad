"""Models that read a source sentence and a candidate together: NLI and rerankers."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from sentence_transformers import CrossEncoder
from transformers import AutoConfig

from aligner.core.encodings import Array
from aligner.core.errors import FatalScorerError
from aligner.scorers.batching import halves, sorted_batches
from aligner.scorers.device import placement, token_budget
from aligner.scorers.pretrained import loading, token_limit
from aligner.scorers.protocols import Query
from aligner.settings.sections import Model, Runtime

Texts = tuple[str, str]


class _PairScorer:
    def __init__(self, model: Model, runtime: Runtime) -> None:
        device, self.precision = placement(runtime)
        self.budget = token_budget(device, self.precision)
        with loading(model) as folder:
            self.config = AutoConfig.from_pretrained(folder)
            if not _has_head(self.config, folder):
                raise FatalScorerError(f"{model.model} is not a cross-encoder. Check --model.")
            self.network = CrossEncoder(
                folder,
                device=device,
                local_files_only=True,
                activation_fn=torch.nn.Identity(),
                model_kwargs={"dtype": self.precision},
            )
        self.tokenizer = self.network.tokenizer
        self.limit = min(self.network.max_seq_length, token_limit(self.tokenizer, self.config))
        prompt = self.network.prompts.get(self.network.default_prompt_name or "") or ""
        self.limit -= len(self.tokenizer.tokenize(prompt))
        # A causal model's pair is wrapped in a chat template and an instruction.
        if self.tokenizer.chat_template:
            self.limit -= 256
        else:
            self.tokenizer.split_special_tokens = True

    def score(self, queries: Sequence[Query]) -> list[Array]:
        """A pair too long for the model scores the mean of its parts, weighted by their tokens."""
        cut = [self._parts((query.source, text)) for query in queries for text in query.candidates]
        parts, sizes = zip(*(part for pair in cut for part in pair), strict=True)
        scores = np.empty(len(parts), np.float32)
        for batch in sorted_batches(sizes, self.budget):
            logits = self.network.predict(
                [parts[index] for index in batch],
                batch_size=len(batch),
                convert_to_tensor=True,
                show_progress_bar=False,
            )
            scores[batch] = self._probabilities(logits.float()).cpu().numpy()
        firsts = np.cumsum([0, *map(len, cut[:-1])])
        means = np.add.reduceat(scores * sizes, firsts) / np.add.reduceat(sizes, firsts)
        ends = np.cumsum([len(query.candidates) for query in queries])
        return np.split(means.astype(np.float32), ends[:-1])

    def _parts(self, pair: Texts) -> list[tuple[Texts, int]]:
        size = len(self.tokenizer(*pair, verbose=False)["input_ids"])
        if size <= self.limit:
            return [(pair, size)]
        # Texts of like length are compared half with half; a much shorter one stays whole.
        longest = max(map(len, pair))
        cut = [halves(text) if 2 * len(text) > longest else (text, text) for text in pair]
        return [part for half in zip(*cut, strict=True) for part in self._parts(half)]

    def _probabilities(self, logits: torch.Tensor) -> torch.Tensor:
        raise NotImplementedError


class Entailment(_PairScorer):
    """The probability that the source sentence entails the candidate."""

    def __init__(self, model: Model, runtime: Runtime) -> None:
        super().__init__(model, runtime)
        labels = {name.lower(): index for index, name in self.config.id2label.items()}
        entailing = [index for name, index in labels.items() if name.startswith("entail")]
        if len(entailing) != 1 or len(labels) < 2:
            raise FatalScorerError(
                f"{model.model} has the labels {', '.join(labels)}, and none is entailment. "
                "Choose an NLI model with --model, or name its labels in config.json."
            )
        self.label = entailing[0]

    def _probabilities(self, logits: torch.Tensor) -> torch.Tensor:
        return logits.softmax(dim=1)[:, self.label]


class Reranker(_PairScorer):
    """The sigmoid of the candidate's relevance to the source sentence."""

    def __init__(self, model: Model, runtime: Runtime) -> None:
        super().__init__(model, runtime)
        if self.network.num_labels != 1:
            raise FatalScorerError(
                f"{model.model} gives {self.network.num_labels} scores a pair, and a reranker "
                "gives one. For an NLI model use --scorer nli."
            )

    def _probabilities(self, logits: torch.Tensor) -> torch.Tensor:
        return logits.sigmoid()


def _has_head(config: Any, folder: str) -> bool:
    """To a bare encoder the library would add a classifier of random weights."""
    saved = Path(folder, "config_sentence_transformers.json")
    kinds = ("ForSequenceClassification", "ForCausalLM")
    return any(name.endswith(kinds) for name in config.architectures or ()) or (
        saved.is_file() and '"CrossEncoder"' in saved.read_text("utf-8")
    )
