"""The actor that holds one model."""

import logging
import os
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Self

import ray

from aligner.core.encodings import Array
from aligner.core.model import Model
from aligner.core.runtime import Runtime
from aligner.core.scoring import Query
from aligner.scorers.local import LocalScorers


@dataclass
class Account:
    """What some calls to models used, and what they had to tell the user."""

    usage: Counter[str] = field(default_factory=Counter)
    precisions: set[str] = field(default_factory=set)
    cache_packs: set[str] = field(default_factory=set)
    messages: set[str] = field(default_factory=set)

    def __iadd__(self, other: Self) -> Self:
        self.usage += other.usage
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


class Host:
    """Each answer comes as two objects, so that the driver can fetch the small one alone.

    The model is loaded by the first text that the cache lacks.
    """

    def __init__(self, model: Model, runtime: Runtime, environment: Mapping[str, str]) -> None:
        os.environ.update(environment)
        self._model = model
        self._scorers = LocalScorers(runtime)
        self._accounted: Counter[str] = Counter()
        self._messages = _Messages()
        logging.getLogger("aligner").addHandler(self._messages)

    def ready(self) -> None:
        """Returns once the actor has a node."""

    @ray.method(num_returns=2)
    def encode(self, texts: Sequence[str]) -> tuple[Account, dict[str, bytes]]:
        records = self._scorers.records(self._model, texts)
        return self.account(), dict(zip(texts, records, strict=True))

    @ray.method(num_returns=2)
    def score(self, queries: Sequence[Query]) -> tuple[Account, dict[Query, Array]]:
        scores = self._scorers.score(self._model, queries)
        return self.account(), dict(zip(queries, scores, strict=True))

    def account(self) -> Account:
        """Since the last one."""
        usage = self._scorers.usage
        account = Account(usage - self._accounted, set(self._scorers.precisions.values()))
        self._accounted = usage
        account.messages, self._messages.heard = self._messages.heard, set()
        for cache in self._scorers.caches.values():
            account.cache_packs |= cache.used_packs
            cache.used_packs.clear()
        return account
