"""Load a sentence-transformers model: on our own forward pass where that is known to be equal."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from aligner.core.encodings import Encodings
from aligner.core.errors import FatalScorerError, UsageError
from aligner.scorers.batching import halves, join_parts, sorted_batches
from aligner.scorers.bert.architecture import read_architecture
from aligner.scorers.bert.encoder import BertEncoder
from aligner.scorers.device import placement, token_budget
from aligner.scorers.hub import snapshot
from aligner.settings.sections import Model, Runtime


def load_encoder(model: Model, runtime: Runtime) -> "BertEncoder | LibraryEncoder":
    assert model.model, "resolve the recipe first"
    folder = snapshot(model.model, model.revision)
    architecture = read_architecture(folder)
    if architecture is not None:
        return BertEncoder(folder, architecture, model.layers, runtime)
    if model.layers is not None:
        raise UsageError(
            f"{model.model} is not a plain BERT sentence encoder, so it gives no token vectors. "
            "Leave out --layers and use --decoder follow."
        )
    return LibraryEncoder(folder, runtime)


class LibraryEncoder:
    def __init__(self, folder: Path, runtime: Runtime) -> None:
        import torch
        from sentence_transformers import SentenceTransformer

        device, self.precision = placement(runtime)
        self.budget = token_budget(device, self.precision)
        try:
            self.model = SentenceTransformer(str(folder), device=device, local_files_only=True)
        except (OSError, ValueError) as error:
            raise FatalScorerError(
                f"{folder} is not a sentence-transformers model ({error}). Check --model."
            ) from error
        self.model.to(getattr(torch, self.precision))
        self.prompt = self.model.prompts.get(self.model.default_prompt_name or "") or ""

    def encode(self, texts: Sequence[str]) -> Encodings:
        cut = [self._parts(text) for text in texts]
        parts, sizes = zip(*(part for found in cut for part in found), strict=True)
        batches = list(sorted_batches(sizes, self.budget))
        encoded = np.concatenate(
            [
                self.model.encode(
                    [parts[index] for index in batch],
                    batch_size=len(batch),
                    show_progress_bar=False,
                )
                for batch in batches
            ],
            dtype=np.float32,
        )
        vectors = encoded[np.argsort(np.concatenate(batches))]
        firsts = np.cumsum([0, *map(len, cut[:-1])]).tolist()
        return Encodings.of_sentences(join_parts(vectors, sizes, firsts))

    def _parts(self, text: str) -> list[tuple[str, int]]:
        """Halve the text until the library would cut nothing off."""
        tokenizer, limit = self.model.tokenizer, self.model.max_seq_length
        # Static embeddings have no limit, and a tokenizer of another kind.
        if not callable(tokenizer) or limit is None:
            return [(text, len(text))]
        size = len(tokenizer(self.prompt + text, verbose=False)["input_ids"])
        if size <= limit or len(text) < 2:
            return [(text, size)]
        return [part for half in halves(text) for part in self._parts(half)]
