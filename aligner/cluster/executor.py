"""The seam between a run's stages and the place where their tasks and actors work."""

from collections.abc import Callable, Coroutine, Sequence
from contextlib import AbstractContextManager
from typing import Any, Literal, NamedTuple, Protocol, TypeVar

from aligner.cluster.actor import Usage
from aligner.cluster.allocation import Allocation
from aligner.settings.sections import Model

Result = TypeVar("Result")

Method = Literal["encode", "reread", "score"]


class Request(NamedTuple):
    """Texts or queries for a method of `ModelActor`."""

    method: Method
    model: Model
    items: Sequence[Any]


# Has the requests answered in any order, and passes each answer on as it comes.
Ask = Callable[[Sequence[Request], Callable[[Usage, dict[Any, Any]], None]], None]
# It is sent to a task, which opens it to reach the actors.
Line = Callable[[], AbstractContextManager[Ask]]


class Gauge(Protocol):
    """How far a task has come, from 0 to 1. The task sets it, and the driver reads it."""

    share: float


class Executor(Protocol):
    """Ray, or this process. A reference stands for a value that stays where it was made.

    A task that is given a reference as an argument of its own gets the value. Whatever goes
    wrong is raised as an `AlignerError`.
    """

    allocation: Allocation

    def run(self, main: Coroutine[Any, Any, Result]) -> Result:
        """The coroutines below work inside this."""

    def put(self, value: Any) -> Any:
        """A reference to it."""

    @property
    def get(self) -> Callable[[Any], Any]:
        """With this a task opens a reference inside another argument."""

    @property
    def line(self) -> Line: ...

    def gauge(self) -> AbstractContextManager[Gauge]: ...

    async def call(self, task: Callable[..., Any], *arguments: Any, kept: int = 0) -> Any:
        """What the task returns. If that is a tuple of 1 + `kept`, those come as references."""

    async def encode(self, model: Model, window: Any) -> tuple[Usage, Any]:
        """From a reference to texts, one to their records."""

    async def unreported(self) -> Usage:
        """Calls that failed were paid for too, and no answer has brought their usage."""
