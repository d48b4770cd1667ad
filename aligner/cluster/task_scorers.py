"""The models as a decoding task sees them."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

from aligner.cluster.actor import Usage
from aligner.cluster.allocation import Allocation
from aligner.cluster.executor import Ask, Method, Request
from aligner.core.encodings import Array, Encodings
from aligner.scorers.local import QUERIES_A_STEP, TEXTS_A_STEP
from aligner.scorers.protocols import Query
from aligner.scorers.registry import is_remote
from aligner.settings.sections import Model


class TaskScorers:
    """Most sentences were encoded ahead. Whatever else is asked goes to the actors, in windows."""

    def __init__(
        self,
        encoded: Mapping[Model, Mapping[str, bytes]],
        ask: Ask,
        allocation: Allocation,
        scored: Callable[[float], None],
    ) -> None:
        """`scored` hears how many more characters of source text a pair scorer has done."""
        self.usage = Usage()
        self._encoded, self._ask, self._allocation, self._scored = encoded, ask, allocation, scored

    def encode(self, model: Model, texts: Sequence[str]) -> Encodings:
        known = self._encoded.get(model, {})
        asked = self._answers("encode", model, [text for text in texts if text not in known])
        return Encodings.from_records([known.get(text) or asked[text] for text in texts])

    def reread(self, model: Model, texts: Sequence[str]) -> Encodings:
        asked = self._answers("reread", model, texts)
        return Encodings.from_records([asked[text] for text in texts])

    def score(self, model: Model, queries: Sequence[Query]) -> list[Array]:
        characters = sum(map(len, {query.source for query in queries}))
        asked = self._answers("score", model, queries, lambda done: self._scored(done * characters))
        return [asked[query] for query in queries]

    def _answers(
        self,
        method: Method,
        model: Model,
        items: Sequence[Any],
        advance: Callable[[float], None] = lambda share: None,
    ) -> dict[Any, Any]:
        distinct, answers = list(dict.fromkeys(items)), {}

        def hear(usage: Usage, some: dict[Any, Any]) -> None:
            self.usage += usage
            answers.update(some)
            advance(len(some) / len(distinct))

        if self._allocation.actors == 1 or is_remote(model):
            # A lone actor would take them in these steps anyway.
            windows = _cut(distinct, _one, QUERIES_A_STEP if method == "score" else TEXTS_A_STEP)
        else:
            windows = _cut(distinct, _size, self._allocation.window_bytes)
        if distinct:
            self._ask([Request(method, model, window) for window in windows], hear)
        return answers


def _one(_: object) -> int:
    return 1


def _size(item: str | Query) -> int:
    if isinstance(item, str):
        return len(item)
    return sum(len(item.source) + len(candidate) for candidate in item.candidates)


def _cut(items: Sequence[Any], size: Callable[[Any], int], limit: int) -> Iterator[Sequence[Any]]:
    start = filled = 0
    for end, item in enumerate(items, 1):
        filled += size(item)
        if filled >= limit or end == len(items):
            yield items[start:end]
            start, filled = end, 0
