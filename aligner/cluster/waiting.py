"""Wait for tasks and actors with asyncio."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Coroutine, Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from typing import Any, TypeVar

log = logging.getLogger(__name__)

Result = TypeVar("Result")


async def together(calls: Iterable[Awaitable[Result]]) -> list[Result]:
    """All the results, or the first error once the other calls are cancelled."""
    tasks = [asyncio.ensure_future(call) for call in calls]
    try:
        return await asyncio.gather(*tasks)
    finally:
        for task in tasks:
            task.cancel()


def run_loop(
    main: Coroutine[Any, Any, Result],
    meanwhile: Callable[[Future[Result]], None] = lambda ended: None,
) -> Result:
    """`asyncio.run` on another thread, because a notebook's own thread has a loop already.

    This thread calls `meanwhile` with the result to come.
    """
    loop = asyncio.new_event_loop()
    # The error that ends a run is raised; other batches that met it need not repeat it.
    loop.set_exception_handler(lambda _, context: log.debug("%s", context))
    task = loop.create_task(main)

    async def finish() -> Result:
        return await task

    def serve() -> Result:
        with asyncio.Runner(loop_factory=lambda: loop) as runner:
            return runner.run(finish())

    with ThreadPoolExecutor(1) as thread:
        try:
            meanwhile(ended := thread.submit(serve))
            return ended.result()
        finally:
            # On Ctrl-C. The loop then lets the files that it is writing finish.
            with suppress(RuntimeError):
                loop.call_soon_threadsafe(task.cancel)
