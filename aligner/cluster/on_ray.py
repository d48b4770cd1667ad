"""Tasks and actors on Ray: start the actors, hand out the calls, and stop the actors again."""

import asyncio
import os
from collections.abc import Callable, Coroutine, Sequence
from contextlib import AbstractContextManager, ExitStack, closing
from functools import partial
from typing import Any

import ray
from msgspec.structs import replace

from aligner.cluster.actor import Usage
from aligner.cluster.allocation import Allocation, allocate
from aligner.cluster.connection import HOME_VARIABLES, connected
from aligner.cluster.executor import Gauge, Line, Result
from aligner.cluster.job import PAIR_SCORER_COST, Job
from aligner.cluster.nodes import possible_nodes
from aligner.cluster.pool import Pool, fetch
from aligner.cluster.ray_worker import RayGauge, RayModelActor, line_to, run_task
from aligner.cluster.waiting import run_loop
from aligner.core.errors import UsageError
from aligner.core.installation import announce_compiling
from aligner.pipeline.resolve import encoders_of, models_of
from aligner.scorers import hub
from aligner.scorers.registry import is_remote, scorer_of
from aligner.settings.sections import OWN_ENCODER, Model

_LLM_VARIABLES = ("OPENAI_", "ALIGNER_LLM_")


class Cluster:
    """A connection, and the actors of a job's models. They last as long as the stack."""

    def __init__(self, job: Job, stack: ExitStack) -> None:
        self._job, self._models = job, models_of(job.recipe)
        self._actors: dict[Model, list[Any]] = {}
        self._private = stack.enter_context(connected())
        stack.callback(self._dismiss, self._models)
        # Once, and where the user sees it, not silently in every worker.
        if self._private and job.recipe.decoding.decoder == "fitted":
            announce_compiling()
        for model in (one for one in self._models if self._private and scorer_of(one).on_hub):
            hub.snapshot(str(model.model), model.revision)

    def executor(self, work: int, *, with_models: bool) -> "OnRay":
        """For a stage with so many bytes of text."""
        allocation, wait_minutes = self._allocate(work), self._job.workers.wait_minutes
        if not with_models:
            return OnRay(allocation, {}, wait_minutes)
        # An earlier stage may have had less work. Its actors hold the room that more would need.
        outgrown = [m for m, own in self._actors.items() if len(own) < allocation.actors]
        self._dismiss([model for model in outgrown if not is_remote(model)])
        for model in (model for model in self._models if model not in self._actors):
            self._actors[model] = self._start_actors(model, allocation)
        return OnRay(allocation, dict(self._actors), wait_minutes)

    def _allocate(self, work: int) -> Allocation:
        device, workers = self._job.runtime.device, self._job.workers
        if device == "cpu" and workers.gpus_per_worker:
            raise UsageError("--gpus-per-worker has no effect with --device cpu. Leave out one.")
        local = sum(not is_remote(model) for model in self._models)
        wants_gpu = device == "cuda" or (device == "auto" and workers.gpus_per_worker is not None)
        cost = 1 if encoders_of(self._job.recipe) else PAIR_SCORER_COST
        nodes = possible_nodes(workers, wants_gpu and local > 0, work * cost, self._private)
        return allocate(nodes, workers, device, local, work, cost)

    def _start_actors(self, model: Model, allocation: Allocation) -> list[Any]:
        remote: Any = ray.remote(RayModelActor)
        runtime = self._job.runtime
        # A private cluster has a home folder of its own, but credentials for S3 lie in the user's.
        homes = HOME_VARIABLES if self._private else ()
        environment = dict.fromkeys(homes, os.path.expanduser("~"))
        if is_remote(model):
            # As an argument the key stays in memory; Ray would log a runtime environment.
            environment |= {
                key: value for key, value in os.environ.items() if key.startswith(_LLM_VARIABLES)
            }
            # One actor, never restarted, so that it knows all that was spent. On this node, so
            # that the key stays here and the actor outlives the workers.
            here = {"ray.io/node-id": ray.get_runtime_context().get_node_id()}
            return [remote.options(num_cpus=0, label_selector=here).remote(runtime, environment)]
        threads = str(allocation.actor_threads)
        environment |= {"OMP_NUM_THREADS": threads, "RAYON_NUM_THREADS": threads}
        # Ray shows an actor its own GPU alone, but one that asked for none sees them all. And with
        # `auto`, one that finds no CUDA would crawl along on its one thread.
        runtime = replace(runtime, device="cuda" if allocation.actor_gpus else "cpu")
        remote = remote.options(
            num_cpus=allocation.actor_cpus, num_gpus=allocation.actor_gpus, max_restarts=-1
        )
        encoder = self._job.encoder if model.scorer == OWN_ENCODER else None
        return [remote.remote(runtime, environment, encoder) for _ in range(allocation.actors)]

    def _dismiss(self, models: Sequence[Model]) -> None:
        for actor in (actor for model in models for actor in self._actors.pop(model, ())):
            ray.kill(actor)


class OnRay:
    """An `Executor` for one stage."""

    def __init__(
        self, allocation: Allocation, actors: dict[Model, list[Any]], wait_minutes: float
    ) -> None:
        self.allocation, self._actors, self._wait_minutes = allocation, actors, wait_minutes
        self.line: Line = partial(line_to, actors)
        self.get: Callable[[Any], Any] = _get
        self._pools: dict[Model, Pool] = {}
        task: Any = ray.remote(
            num_cpus=allocation.task_cpus, max_retries=1, scheduling_strategy="SPREAD"
        )
        self._task = task(run_task)

    def run(self, main: Coroutine[Any, Any, Result]) -> Result:
        return run_loop(self._watching(main))

    def put(self, value: Any) -> Any:
        return ray.put(value)

    def gauge(self) -> AbstractContextManager[Gauge]:
        return closing(RayGauge())

    async def call(self, task: Callable[..., Any], *arguments: Any, kept: int = 0) -> Any:
        remote = self._task.options(name=task.__name__, num_returns=1 + kept)
        results = remote.remote(task, *arguments)
        return (await fetch(results[0]), *results[1:]) if kept else await fetch(results)

    async def encode(self, model: Model, window: Any) -> tuple[Usage, Any]:
        return await self._pools[model].call("encode", model, window)

    async def unreported(self) -> Usage:
        usage = Usage()
        for model in filter(is_remote, self._actors):
            usage += await fetch(self._actors[model][0].usage.remote())
        return usage

    async def _watching(self, main: Coroutine[Any, Any, Result]) -> Result:
        """A watch ends only by raising."""
        self._pools = {model: Pool(own) for model, own in self._actors.items()}
        watches = (
            asyncio.create_task(pool.watch(str(model.model), self._wait_minutes))
            for model, pool in self._pools.items()
        )
        running = asyncio.create_task(main)
        ended, _ = await asyncio.wait([running, *watches], return_when=asyncio.FIRST_COMPLETED)
        for task in ended:
            task.result()
        return running.result()


def _get(reference: Any) -> Any:
    """Unlike `ray.get`, this can be sent to a task by its name."""
    return ray.get(reference)
