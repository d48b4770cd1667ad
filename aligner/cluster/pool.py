"""Share windows out among the actors of one model."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from ray import ObjectRef
from ray.core.generated.gcs_pb2 import ActorTableData  # type: ignore[attr-defined]
from ray.exceptions import RayActorError, RayError, RayTaskError

from aligner.cluster.actor import Usage
from aligner.cluster.executor import Method, Result
from aligner.cluster.failures import as_failure
from aligner.core.errors import FatalScorerError
from aligner.settings.sections import Model

# One call runs and one waits at the actor, which therefore never waits for the driver.
_CALLS_AN_ACTOR = 2


async def fetch(reference: Awaitable[Result]) -> Result:
    with _own_errors():
        return await reference


@contextmanager
def _own_errors() -> Iterator[None]:
    try:
        yield
    except RayError as error:
        raise as_failure(error.cause if isinstance(error, RayTaskError) else error) from None


class Pool:
    """An actor gets work once it answers, so none waits for a node that is still starting."""

    def __init__(self, actors: Sequence[Any]) -> None:
        self.actors = actors
        self._free: asyncio.Queue[Any] = asyncio.Queue()
        self._joining: set[asyncio.Task[None]] = set()
        for actor in [*actors] * _CALLS_AN_ACTOR:
            self._admit(actor)

    async def call(
        self, method: Method, model: Model, window: Any
    ) -> "tuple[Usage, ObjectRef[Any]]":
        """Tried twice: the first death of an actor need not be this window's doing."""
        with _own_errors():
            try:
                return await self._call(method, model, window)
            except RayActorError:
                return await self._call(method, model, window)

    async def watch(self, name: str, minutes: float) -> None:
        """Raise when no actor has been alive for that long, or none can come back."""
        seen = time.monotonic()
        while True:
            states = {actor._get_local_state() for actor in self.actors}
            if ActorTableData.ALIVE in states:
                seen = time.monotonic()
            elif states == {ActorTableData.DEAD}:
                raise FatalScorerError(
                    f"The actor for {name} has died. Run again: finished pairs are kept."
                )
            elif time.monotonic() - seen > 60 * minutes:
                raise FatalScorerError(
                    f"No node has had room for {name} for {minutes:g} minutes. `ray status` "
                    "shows what is missing or in use; --wait-minutes sets this limit."
                )
            await asyncio.sleep(0.5)

    async def _call(
        self, method: Method, model: Model, window: Any
    ) -> "tuple[Usage, ObjectRef[Any]]":
        actor = await self._free.get()
        release: Callable[[Any], None] = self._free.put_nowait
        try:
            usage, answers = getattr(actor, method).options(num_returns=2).remote(model, window)
            return await usage, answers
        except RayActorError:
            release = self._admit
            raise
        finally:
            release(actor)

    def _admit(self, actor: Any) -> None:
        task = asyncio.create_task(self._free_when_ready(actor))
        self._joining.add(task)
        task.add_done_callback(self._joining.discard)

    async def _free_when_ready(self, actor: Any) -> None:
        # One that is dead for good is freed too, so that calls fail and do not wait for ever.
        while actor._get_local_state() != ActorTableData.DEAD:
            try:
                await actor.ready.remote()
                break
            except RayActorError:
                await asyncio.sleep(0.2)
        self._free.put_nowait(actor)
