"""Tasks and actors in this process, for work that would not repay starting Ray."""

import asyncio
from collections.abc import Callable, Coroutine, Sequence
from concurrent.futures import Future
from contextlib import AbstractContextManager, nullcontext
from functools import partial
from queue import SimpleQueue
from types import SimpleNamespace
from typing import Any

from aligner.cluster.actor import ModelActor, Usage
from aligner.cluster.allocation import Allocation
from aligner.cluster.executor import Ask, Gauge, Request, Result
from aligner.cluster.failures import FATAL, as_failure
from aligner.cluster.waiting import run_loop
from aligner.settings.sections import Model


class InProcess:
    """An `Executor` whose references are the values themselves.

    The thread that calls `run` does the work, a call at a time, so Ctrl-C stops it at once.
    """

    def __init__(self, actor: ModelActor, allocation: Allocation) -> None:
        self.allocation, self._actor = allocation, actor
        self._calls: SimpleQueue[tuple[Callable[[], Any], Future[Any]] | None] = SimpleQueue()

    def run(self, main: Coroutine[Any, Any, Result]) -> Result:
        return run_loop(main, self._work_until)

    def put(self, value: Any) -> Any:
        return value

    get = put

    def line(self) -> AbstractContextManager[Ask]:
        return nullcontext(self._ask)

    def gauge(self) -> AbstractContextManager[Gauge]:
        return nullcontext(SimpleNamespace(share=0.0))

    async def call(self, task: Callable[..., Any], *arguments: Any, kept: int = 0) -> Any:
        result: Future[Any] = Future()
        self._calls.put((partial(task, *arguments), result))
        return await asyncio.wrap_future(result)

    async def encode(self, model: Model, window: Any) -> tuple[Usage, Any]:
        return await self.call(self._actor.encode, model, window)

    async def unreported(self) -> Usage:
        return await self.call(self._actor.usage)

    def _ask(
        self, requests: Sequence[Request], hear: Callable[[Usage, dict[Any, Any]], None]
    ) -> None:
        for method, model, items in requests:
            hear(*_guarded(partial(getattr(self._actor, method), model, items)))

    def _work_until(self, ended: Future[Any]) -> None:
        ended.add_done_callback(lambda _: self._calls.put(None))
        for work, result in iter(self._calls.get, None):
            if result.set_running_or_notify_cancel():
                try:
                    result.set_result(_guarded(work))
                except FATAL:
                    # Here, so that no call that is waiting asks an LLM again.
                    raise
                except Exception as error:
                    result.set_exception(error)


def _guarded(work: Callable[[], Result]) -> Result:
    try:
        return work()
    except (KeyboardInterrupt, SystemExit):
        raise
    # A panic in a library that is written in Rust is no `Exception`.
    except BaseException as error:
        raise as_failure(error) from None
