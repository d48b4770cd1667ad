"""The paper's listwise reranker, jina-reranker-v3. It runs its publisher's code."""

import logging
from collections.abc import Sequence

import numpy as np
from transformers import AutoModel, AutoTokenizer

from aligner.core.encodings import Array
from aligner.core.errors import ScorerError
from aligner.scorers.device import placement
from aligner.scorers.pretrained import loading
from aligner.scorers.protocols import Query
from aligner.settings.sections import Model, Runtime

log = logging.getLogger(__name__)

# The model cuts texts at the lengths that it is told, so it is told more than any text has.
MAX_TOKENS = 8192


class Jina:
    def __init__(self, model: Model, runtime: Runtime) -> None:
        log.warning("%s runs its publisher's code and is licensed CC BY-NC 4.0.", model.model)
        device, self.precision = placement(runtime)
        # From a folder, because by name its code would fetch an unpinned tokenizer.
        with loading(model) as folder:
            # Its output head is an identity, to which transformers 5 cannot tie weights.
            self.network = AutoModel.from_pretrained(
                folder, dtype=self.precision, trust_remote_code=True, tie_word_embeddings=False
            ).to(device)
            self.tokenizer = AutoTokenizer.from_pretrained(folder, trust_remote_code=True)

    def score(self, queries: Sequence[Query]) -> list[Array]:
        return [self._score(query) for query in queries]

    def _score(self, query: Query) -> Array:
        for text in (query.source, *query.candidates):
            if len(self.tokenizer(text, verbose=False)["input_ids"]) >= MAX_TOKENS:
                raise ScorerError(
                    f"The reranker takes sentences under {MAX_TOKENS} tokens, and the one that "
                    f"begins {text[:40]!r} is longer. Split it, or choose another scorer."
                )
        ranking = self.network.rerank(
            query.source,
            list(query.candidates),
            max_query_length=MAX_TOKENS,
            max_doc_length=MAX_TOKENS,
        )
        in_order = sorted(ranking, key=lambda entry: entry["index"])
        return np.array([entry["relevance_score"] for entry in in_order], np.float32)
