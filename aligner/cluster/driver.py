"""Start the actors, align the pairs with them, and stop them again."""

import asyncio
import logging
import os
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack, nullcontext
from functools import cached_property, partial
from typing import Any, NamedTuple

import ray
from msgspec.structs import replace

from aligner.cluster.actor import ModelActor
from aligner.cluster.allocation import Allocation, allocate
from aligner.cluster.batches import Batch, Item, batch_of, cut_batches, cut_in_order
from aligner.cluster.connection import HOME_VARIABLES, connected
from aligner.cluster.nodes import possible_nodes
from aligner.cluster.pool import Pool
from aligner.cluster.scheduler import Scheduler
from aligner.cluster.search import search_on_ray
from aligner.cluster.stages import Stages
from aligner.cluster.waiting import run_loop
from aligner.core.document import Pair, Version
from aligner.core.encoder import Encoder
from aligner.core.encodings import Array
from aligner.core.errors import UsageError
from aligner.corpus.collations import Collation
from aligner.discovery.candidates import Sentences, Votes
from aligner.pipeline.resolve import encoders_of, models_of
from aligner.scorers import hub
from aligner.scorers.registry import is_remote, scorer_of
from aligner.settings.recipe import Recipe
from aligner.settings.sections import OWN_ENCODER, Model, Runtime, Workers
from aligner.store.parts import Draft

log = logging.getLogger(__name__)

# A pair scorer reads each sentence once for every candidate.
_PAIR_SCORER_COST = 30
_BYTES_A_SENTENCE = 100
_LLM_VARIABLES = ("OPENAI_", "ALIGNER_LLM_")


class Job(NamedTuple):
    pairs: Sequence[Pair]
    collations: Sequence[Collation]
    sizes: Mapping[Version, int]
    root: str
    recipe: Recipe
    runtime: Runtime
    workers: Workers
    encoder: Encoder | None = None
    # That of the job's earlier stages.
    crew: "Crew | None" = None


def align_on_ray(
    job: Job, store: Callable[[Draft], None], progress: Callable[[int, int], None]
) -> Counter[str]:
    """All work reaches `store`, aligned or failed. Returns what the models were asked."""
    with nullcontext(job.crew) if job.crew else Crew(job, progress) as crew:
        cut = partial(cut_batches, job.pairs, job.sizes, collations=job.collations)
        crew.run([*job.pairs, *job.collations], cut, job.sizes, store)
        return crew.usage


class Crew(ExitStack):
    """A cluster and the actors of a job's models, for as many stages as the job has."""

    def __init__(self, job: Job, progress: Callable[[int, int], None]) -> None:
        super().__init__()
        self.usage = Counter[str]()
        self._job, self._progress, self._models = job, progress, models_of(job.recipe)
        self._actors: dict[Model, list[Any]] = {}
        self._done = 0

    @cached_property
    def _private(self) -> bool:
        private = self.enter_context(connected())
        self.callback(self._dismiss, self._models)
        # Once, and where the user sees it, not silently in every actor.
        for model in (model for model in self._models if private and scorer_of(model).on_hub):
            hub.snapshot(str(model.model), model.revision)
        return private

    def work_off(
        self, items: Sequence[Item], sizes: Mapping[Version, int], store: Callable[[Draft], None]
    ) -> None:
        self.run(items, partial(cut_in_order, items, sizes), sizes, store)

    def search(self, spans: Sequence[range], vectors: Array, index: Sentences) -> list[Votes]:
        allocation = _plan(self._job, self._models, len(vectors) * _BYTES_A_SENTENCE, self._private)
        return run_loop(search_on_ray(spans, vectors, index, allocation))

    def run(
        self,
        items: Sequence[Item],
        cut: Callable[[int], list[Batch]],
        sizes: Mapping[Version, int],
        store: Callable[[Draft], None],
    ) -> None:
        """`cut` makes batches of so many bytes of the items."""
        private, before, work = self._private, self._done, batch_of(items, sizes).size
        self._done += work
        self._progress(before, self._done)
        allocation = _plan(self._job, self._models, work, private)
        # An earlier stage may have had less work. Its actors hold the room that more would need.
        outgrown = [m for m, own in self._actors.items() if len(own) < allocation.actors]
        self._dismiss([model for model in outgrown if not is_remote(model)])
        for model in (model for model in self._models if model not in self._actors):
            self._actors[model] = _start_actors(model, self._job, allocation, private)

        def progress(done: int) -> None:
            self._progress(before + done, self._done)

        job, batches = self._job._replace(sizes=sizes), cut(allocation.batch_bytes)
        self.usage += run_loop(_drive(job, batches, allocation, self._actors, store, progress))

    def _dismiss(self, models: Sequence[Model]) -> None:
        for actor in (actor for model in models for actor in self._actors.pop(model, ())):
            ray.kill(actor)


def _plan(job: Job, models: Sequence[Model], work: int, private: bool) -> Allocation:
    device, workers = job.runtime.device, job.workers
    if device == "cpu" and workers.gpus_per_worker:
        raise UsageError("--gpus-per-worker has no effect with --device cpu. Leave out one.")
    local = sum(not is_remote(model) for model in models)
    wants_gpu = device == "cuda" or (device == "auto" and workers.gpus_per_worker is not None)
    cost = 1 if encoders_of(job.recipe) else _PAIR_SCORER_COST
    nodes = possible_nodes(workers, wants_gpu and local > 0, work * cost, private)
    return allocate(nodes, workers, device, local, work, cost)


def _start_actors(model: Model, job: Job, allocation: Allocation, private: bool) -> list[Any]:
    remote: Any = ray.remote(ModelActor)
    runtime = job.runtime
    # A private cluster has a home folder of its own, but credentials for S3 lie in the user's.
    environment = dict.fromkeys(HOME_VARIABLES, os.path.expanduser("~")) if private else {}
    if is_remote(model):
        # As an argument the key stays in memory; Ray would log a runtime environment.
        environment |= {
            key: value for key, value in os.environ.items() if key.startswith(_LLM_VARIABLES)
        }
        # One actor, never restarted, so that it knows all that was spent. On this node, so that
        # the key stays here and the actor outlives the workers.
        here = {"ray.io/node-id": ray.get_runtime_context().get_node_id()}
        return [remote.options(num_cpus=0, label_selector=here).remote(model, runtime, environment)]
    threads = str(allocation.actor_threads)
    environment |= {"OMP_NUM_THREADS": threads, "RAYON_NUM_THREADS": threads}
    # Ray shows an actor its own GPU alone, but one that asked for none sees them all. And with
    # `auto`, one that finds no CUDA would crawl along on its one thread.
    runtime = replace(runtime, device="cuda" if allocation.actor_gpus else "cpu")
    remote = remote.options(
        num_cpus=allocation.actor_cpus, num_gpus=allocation.actor_gpus, max_restarts=-1
    )
    encoder = job.encoder if model.scorer == OWN_ENCODER else None
    return [remote.remote(model, runtime, environment, encoder) for _ in range(allocation.actors)]


async def _drive(
    job: Job,
    batches: Sequence[Batch],
    allocation: Allocation,
    actors: Mapping[Model, Sequence[Any]],
    store: Callable[[Draft], None],
    progress: Callable[[int], None],
) -> Counter[str]:
    pools = {model: Pool(own) for model, own in actors.items()}
    stages = Stages(job.recipe, job.root, allocation, pools)
    done = 0.0
    told: set[str] = set()

    def advance(size: float) -> None:
        nonlocal done
        done += size
        progress(round(done))
        for message in stages.usage.messages - told:
            told.add(message)
            log.warning("%s", message)

    scheduler = Scheduler(stages, job.recipe.reading, job.sizes, store, advance)
    waits = [
        pool.watch(str(model.model), job.workers.wait_minutes) for model, pool in pools.items()
    ]
    running = map(asyncio.create_task, [scheduler.run(batches, allocation.bytes_in_flight), *waits])
    ended, _ = await asyncio.wait(list(running), return_when=asyncio.FIRST_COMPLETED)
    for task in ended:
        task.result()
    for model in filter(is_remote, actors):
        # Calls that failed were paid for too, and no answer has brought their usage.
        stages.usage += await actors[model][0].usage.remote()
    return stages.usage.counts
