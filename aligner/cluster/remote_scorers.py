"""The models as a decoding task sees them."""

import asyncio
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, TypeVar

from aligner.cluster.actor import Usage
from aligner.cluster.pool import Pool
from aligner.cluster.waiting import together
from aligner.core.encodings import Array, Encodings
from aligner.scorers.protocols import Query
from aligner.settings.sections import Model

Item = TypeVar("Item", str, Query)

# Fewer sentences than this wait for those of the batch's other pairs.
_WORTH_A_CALL = 64


class Postponed(Exception):
    """Align the other pairs, then this one again: each call waits behind the actors' windows."""


class RemoteScorers:
    """Sentences were encoded ahead. Whatever else is asked goes to the actors, in windows."""

    def __init__(
        self,
        encoded: Mapping[Model, Mapping[str, bytes]],
        actors: Mapping[Model, Sequence[Any]],
        window_bytes: int,
        runner: asyncio.Runner,
        may_postpone: bool = False,
    ) -> None:
        self.usage = Usage()
        self._encoded, self._actors, self._window_bytes = encoded, actors, window_bytes
        self._runner = runner
        self._may_postpone = may_postpone
        self._reread: dict[str, bytes] = {}
        self._postponed: dict[str, None] = {}
        self._pools: dict[Model, Pool] = {}

    def encode(self, model: Model, texts: Sequence[str]) -> Encodings:
        known = self._encoded.get(model, {})
        asked = self._ask(model, "encode", [text for text in texts if text not in known], len)
        return Encodings.from_records([known.get(text) or asked[text] for text in texts])

    def reread(self, model: Model, texts: Sequence[str]) -> Encodings:
        """A recipe has one model that is asked this."""
        if missing := [text for text in texts if text not in self._reread]:
            new = not all(text in self._postponed for text in missing)
            self._postponed |= dict.fromkeys(missing)
            if new and self._may_postpone and len(missing) < _WORTH_A_CALL:
                raise Postponed
            wanted, self._postponed = list(self._postponed), {}
            self._reread |= self._ask(model, "reread", wanted, len)
        return Encodings.from_records([self._reread[text] for text in texts])

    def score(self, model: Model, queries: Sequence[Query]) -> list[Array]:
        asked = self._ask(model, "score", queries, _query_size)
        return [asked[query] for query in queries]

    def _ask(
        self, model: Model, method: str, items: Sequence[Item], size: Callable[[Item], int]
    ) -> dict[Item, Any]:
        if not items:
            return {}
        distinct = list(dict.fromkeys(items))
        # A lone actor, such as the LLM's, makes better batches itself.
        alone = len(self._actors[model]) == 1
        windows = [distinct] if alone else list(_windows(distinct, size, self._window_bytes))
        return self._runner.run(self._fan_out(model, method, windows))

    async def _fan_out(
        self, model: Model, method: str, windows: Sequence[Sequence[Item]]
    ) -> dict[Item, Any]:
        if model not in self._pools:
            self._pools[model] = Pool(self._actors[model])
        answers: dict[Item, Any] = {}

        async def ask(window: Sequence[Item]) -> None:
            usage, reference = await self._pools[model].call(method, window)
            self.usage += usage
            answers.update(await reference)

        await together(map(ask, windows))
        return answers


def _query_size(query: Query) -> int:
    return sum(len(query.source) + len(candidate) for candidate in query.candidates)


def _windows(
    items: Sequence[Item], size: Callable[[Item], int], limit: int
) -> Iterator[Sequence[Item]]:
    start = filled = 0
    for end, item in enumerate(items, 1):
        filled += size(item)
        if filled >= limit or end == len(items):
            yield items[start:end]
            start, filled = end, 0
