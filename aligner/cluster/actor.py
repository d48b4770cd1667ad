"""The actor that holds one model."""

import logging
import os
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Self

import ray

from aligner.core.encoder import Encoder
from aligner.core.encodings import Array
from aligner.scorers.local import LocalScorers
from aligner.scorers.protocols import Query
from aligner.settings.sections import Model, Runtime


@dataclass
class Usage:
    """What some calls to models used, and what they had to tell the user."""

    counts: Counter[str] = field(default_factory=Counter)
    precisions: set[str] = field(default_factory=set)
    cache_packs: set[str] = field(default_factory=set)
    messages: set[str] = field(default_factory=set)

    def __iadd__(self, other: Self) -> Self:
        self.counts += other.counts
        self.precisions |= other.precisions
        self.cache_packs |= other.cache_packs
        self.messages |= other.messages
        return self


class _Messages(logging.Handler):
    def __init__(self) -> None:
        super().__init__(logging.WARNING)
        self.heard: set[str] = set()

    def emit(self, record: logging.LogRecord) -> None:
        self.heard.add(record.getMessage())


class ModelActor:
    """Each answer comes as two objects, so that the driver can fetch the small one alone.

    The model is loaded by the first text that the cache lacks.
    """

    def __init__(
        self,
        model: Model,
        runtime: Runtime,
        environment: Mapping[str, str],
        encoder: Encoder | None = None,
    ) -> None:
        os.environ.update(environment)
        self._model = model
        self._scorers = LocalScorers(runtime, encoder)
        self._reported: Counter[str] = Counter()
        self._messages = _Messages()
        logging.getLogger("aligner").addHandler(self._messages)

    def ready(self) -> None:
        """Returns once the actor has a node."""

    @ray.method(num_returns=2)
    def encode(self, texts: Sequence[str]) -> tuple[Usage, dict[str, bytes]]:
        records = self._scorers.records(self._model, texts)
        return self.usage(), dict(zip(texts, records, strict=True))

    @ray.method(num_returns=2)
    def reread(self, texts: Sequence[str]) -> tuple[Usage, dict[str, bytes]]:
        records = self._scorers.reread_records(self._model, texts)
        return self.usage(), dict(zip(texts, records, strict=True))

    @ray.method(num_returns=2)
    def score(self, queries: Sequence[Query]) -> tuple[Usage, dict[Query, Array]]:
        scores = self._scorers.score(self._model, queries)
        return self.usage(), dict(zip(queries, scores, strict=True))

    def usage(self) -> Usage:
        """Since the last one."""
        counts = self._scorers.usage
        usage = Usage(counts - self._reported, set(self._scorers.precisions.values()))
        self._reported = counts
        usage.messages, self._messages.heard = self._messages.heard, set()
        for cache in self._scorers.caches.values():
            usage.cache_packs |= cache.used_packs
            cache.used_packs.clear()
        return usage
