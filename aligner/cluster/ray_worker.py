"""What tasks and actors need when they run in one of Ray's workers."""

import asyncio
import logging
import os
import secrets
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cache
from typing import Any

import ray
from msgspec.structs import replace
from ray.experimental import internal_kv

from aligner.cluster.actor import ModelActor, Usage
from aligner.cluster.executor import Ask, Request
from aligner.cluster.pool import Pool, fetch
from aligner.cluster.waiting import together
from aligner.core.encoder import Encoder
from aligner.settings.sections import Model, Runtime


class _Messages(logging.Handler):
    def __init__(self) -> None:
        super().__init__(logging.WARNING)
        self.heard: set[str] = set()

    def emit(self, record: logging.LogRecord) -> None:
        self.heard.add(record.getMessage())


class RayModelActor(ModelActor):
    """Nobody reads its log, so its warnings go to the driver with its answers."""

    def __init__(
        self, runtime: Runtime, environment: Mapping[str, str], encoder: Encoder | None = None
    ) -> None:
        os.environ.update(environment)
        super().__init__(runtime, encoder)
        self._messages = _Messages()
        logging.getLogger("aligner").addHandler(self._messages)

    def ready(self) -> None:
        """Returns once the actor has a node."""

    def usage(self) -> Usage:
        usage = super().usage()
        usage.messages, self._messages.heard = self._messages.heard, set()
        return usage


class RayGauge:
    """It lies in the cluster's own store of small values, which every worker can reach."""

    def __init__(self) -> None:
        self._key = f"aligner-gauge-{secrets.token_hex(8)}"

    @property
    def share(self) -> float:
        return float(internal_kv._internal_kv_get(self._key) or 0)

    @share.setter
    def share(self, share: float) -> None:
        internal_kv._internal_kv_put(self._key, str(share))

    def close(self) -> None:
        internal_kv._internal_kv_del(self._key)


def run_task(task: Callable[..., Any], *arguments: Any) -> Any:
    _stay_alive()
    return task(*arguments)


@cache
def _stay_alive() -> object:
    """Where actors hold the cores, Ray ends a worker after an idle second, and the next task pays
    seconds for its imports. A worker that owns an object is spared until the job ends."""
    return ray.put(None)


@contextmanager
def line_to(actors: Mapping[Model, Sequence[Any]]) -> Iterator[Ask]:
    """A model's actors also serve it at any other depth."""
    depthless = {replace(model, layers=None): own for model, own in actors.items()}

    @cache
    def pool_for(model: Model) -> Pool:
        return Pool(actors.get(model) or depthless[replace(model, layers=None)])

    def ask(requests: Sequence[Request], hear: Callable[[Usage, dict[Any, Any]], None]) -> None:
        async def answer(request: Request) -> None:
            usage, answers = await pool_for(request.model).call(*request)
            hear(usage, await fetch(answers))

        runner.run(together(map(answer, requests)))

    with asyncio.Runner() as runner:
        yield ask
