"""The actor that holds a model."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Self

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


class ModelActor:
    """Each answer comes in two parts, so that the driver can fetch the small one alone.

    A model is loaded by the first text that the cache lacks.
    """

    def __init__(self, runtime: Runtime, encoder: Encoder | None = None) -> None:
        self._scorers = LocalScorers(runtime, encoder)
        self._reported: Counter[str] = Counter()

    def encode(self, model: Model, texts: Sequence[str]) -> tuple[Usage, dict[str, bytes]]:
        records = self._scorers.records(model, texts)
        return self.usage(), dict(zip(texts, records, strict=True))

    def reread(self, model: Model, texts: Sequence[str]) -> tuple[Usage, dict[str, bytes]]:
        records = self._scorers.reread_records(model, texts)
        return self.usage(), dict(zip(texts, records, strict=True))

    def score(self, model: Model, queries: Sequence[Query]) -> tuple[Usage, dict[Query, Array]]:
        scores = self._scorers.score(model, queries)
        return self.usage(), dict(zip(queries, scores, strict=True))

    def usage(self) -> Usage:
        """Since the last one."""
        counts = self._scorers.usage
        usage = Usage(counts - self._reported, set(self._scorers.precisions.values()))
        self._reported = counts
        for cache in self._scorers.caches.values():
            usage.cache_packs |= cache.used_packs
            cache.used_packs.clear()
        return usage
