"""Models in this process, behind the cache. A model is loaded when it is first needed."""

import hashlib
import logging
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, TypeVar

import msgspec
import numpy as np
from msgspec.structs import replace

from aligner.core.encoder import Encoder
from aligner.core.encodings import Array, Encodings
from aligner.core.errors import ScorerError
from aligner.scorers import registry
from aligner.scorers.bert.projection import projections_digest
from aligner.scorers.cache.packs import Cache, cache_location
from aligner.scorers.own_encoder import OwnEncoder
from aligner.scorers.precision import note_precision, recall_precision
from aligner.scorers.protocols import Query
from aligner.settings.sections import OWN_ENCODER, Model, Runtime

log = logging.getLogger(__name__)

Item = TypeVar("Item", str, Query)

# Raise it when a model comes to give other numbers for the same text.
CACHE_VERSION = 2
# The precision of a model whose number type is not ours to choose.
EXACT = "exact"
# Results reach the cache in steps of this many, so that an interruption loses little.
TEXTS_A_STEP, QUERIES_A_STEP = 2048, 256


class LocalScorers:
    def __init__(self, runtime: Runtime, encoder: Encoder | None = None) -> None:
        """`encoder` is the user's own, where the recipe names that."""
        self.runtime, self._encoder = runtime, encoder
        # Hears how many of a request's uncached items are done, and of how many.
        self.progress: Callable[[int, int], None] = lambda done, total: None
        self.precisions: dict[Model, str] = {}
        self._counts: Counter[str] = Counter()
        self._loaded: dict[Model, Any] = {}
        self.caches: dict[tuple[Model, str], Cache] = {}
        self._steps: dict[Model, int] = {}

    @property
    def usage(self) -> Counter[str]:
        usage = self._counts.copy()
        for loaded in self._loaded.values():
            usage.update(getattr(loaded, "usage", {}))
        return usage

    def load(self, model: Model) -> Any:
        if model not in self._loaded:
            own = self._encoder if model.scorer == OWN_ENCODER else None
            loaded = registry.load(model, self.runtime) if own is None else OwnEncoder(own)
            self._loaded[model], self.precisions[model] = loaded, loaded.precision
            if self.runtime.precision == "auto" and loaded.precision != EXACT:
                note_precision(model, self.runtime, loaded.precision)
        return self._loaded[model]

    def encode(self, model: Model, texts: Sequence[str]) -> Encodings:
        return Encodings.from_records(self.records(model, texts))

    def reread(self, model: Model, texts: Sequence[str]) -> Encodings:
        return Encodings.from_records(self.reread_records(model, texts))

    def records(self, model: Model, texts: Sequence[str]) -> list[bytes]:
        """As `encode`, in the form that is cheap to cut, join and send."""

        def compute(missing: Sequence[str]) -> list[bytes]:
            encodings = self.load(model).encode(missing)
            self._counts.update(encoded=len(missing), tokens=len(encodings.vectors))
            return encodings.to_records()

        return self._answer(model, texts, compute, TEXTS_A_STEP)

    def reread_records(self, model: Model, texts: Sequence[str]) -> list[bytes]:
        """They count apart, since these texts were counted when they were first encoded."""
        before, progress = self._counts.copy(), self.progress
        self.progress = lambda done, total: None
        try:
            return self.records(replace(model, layers=None), texts)
        finally:
            reread = self._counts["encoded"] - before["encoded"]
            self._counts, self.progress = before + Counter(reread=reread), progress

    def score(self, model: Model, queries: Sequence[Query]) -> list[Array]:
        def compute(missing: Sequence[Query]) -> list[bytes]:
            scores = self.load(model).score(missing)
            self._counts.update(scored=len(missing))
            return [np.asarray(row, "<f4").tobytes() for row in scores]

        answers = self._answer(model, queries, compute, QUERIES_A_STEP)
        return [np.frombuffer(answer, "<f4") for answer in answers]

    def _precision(self, model: Model) -> str:
        """That of the model once loaded, foreseen where that spares loading it."""
        if model not in self.precisions:
            foreseen: str | None = self.runtime.precision
            if model.scorer == OWN_ENCODER or registry.is_remote(model):
                foreseen = EXACT
            elif foreseen == "auto":
                foreseen = recall_precision(model, self.runtime)
            self.precisions[model] = foreseen or self.load(model).precision
        return self.precisions[model]

    def _cached(self, model: Model, items: Sequence[Item]) -> dict[Item, bytes]:
        precision = self._precision(model)
        values = self._cache(model, precision).get([_key(item) for item in items])
        if None in values and self.load(model).precision != precision:
            return self._cached(model, items)
        found = {
            item: value for item, value in zip(items, values, strict=True) if value is not None
        }
        self._counts.update(cached=len(found))
        return found

    def _answer(
        self,
        model: Model,
        items: Sequence[Item],
        compute: Callable[[Sequence[Item]], list[bytes]],
        step: int,
    ) -> list[bytes]:
        # Nothing tells an encoder without a revision from the next one.
        keeps = model.scorer != OWN_ENCODER or model.revision is not None
        distinct = list(dict.fromkeys(items))
        found = self._cached(model, distinct) if keeps and distinct else {}
        missing = [item for item in distinct if item not in found]
        done = 0
        for computed in self._in_steps(model, missing, compute, step):
            if keeps:
                cache = self._cache(model, self.precisions[model])
                cache.put({_key(item): computed[item] for item in computed})
            found.update(computed)
            done += len(computed)
            self.progress(done, len(missing))
        return [found[item] for item in items]

    def _in_steps(
        self,
        model: Model,
        items: Sequence[Item],
        compute: Callable[[Sequence[Item]], list[bytes]],
        step: int,
    ) -> Iterator[Mapping[Item, bytes]]:
        done = 0
        while done < len(items):
            batch = items[done : done + self._steps.get(model, step)]
            try:
                computed = compute(batch)
            except RuntimeError as error:
                # By name, because a remote scorer must not import torch.
                if type(error).__name__ != "OutOfMemoryError":
                    raise
                if len(batch) == 1:
                    raise ScorerError(
                        f"The GPU has too little memory for {model.model} even with one sentence. "
                        "Put fewer actors on it, or use --device cpu."
                    ) from None
                self._steps[model] = len(batch) // 2
                log.warning("Out of GPU memory: going on with batches of %d.", len(batch) // 2)
                continue
            done += len(batch)
            yield dict(zip(batch, computed, strict=True))

    def _cache(self, model: Model, precision: str) -> Cache:
        if (model, precision) not in self.caches:
            identity = hashlib.sha256(msgspec.json.encode([CACHE_VERSION, model])).hexdigest()[:16]
            namespace = f"{model.scorer}-{identity}-{precision}"
            if model.layers and registry.is_cosine(model):
                namespace += projections_digest(model.layers)
            self.caches[model, precision] = Cache(cache_location(self.runtime), namespace)
        return self.caches[model, precision]


def _key(item: str | Query) -> bytes:
    return hashlib.blake2b(msgspec.msgpack.encode(item), digest_size=16).digest()
