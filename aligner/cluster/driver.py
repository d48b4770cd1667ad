"""Start the actors, align the pairs with them, and stop them again."""

import asyncio
import logging
import os
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

import ray
from msgspec.structs import replace

from aligner.cluster.batches import batch_of, cut_batches
from aligner.cluster.connection import connected
from aligner.cluster.host import Host
from aligner.cluster.layout import Layout, plan_layout
from aligner.cluster.nodes import possible_nodes
from aligner.cluster.pool import Pool
from aligner.cluster.scheduler import Scheduler
from aligner.cluster.stages import Stages
from aligner.cluster.waiting import run_loop
from aligner.core.model import Model
from aligner.core.pair import Pair, Version
from aligner.core.recipe import Recipe
from aligner.core.running import Running
from aligner.core.runtime import Runtime
from aligner.corpus.parts import Draft
from aligner.pipeline.resolve import encoders_of, models_of
from aligner.scorers import hub

log = logging.getLogger(__name__)

# A pair scorer reads each sentence once for every candidate.
_PAIR_SCORER_COST = 30
_LLM_VARIABLES = ("OPENAI_", "ALIGNER_LLM_")


class Job(NamedTuple):
    pairs: Sequence[Pair]
    sizes: Mapping[Version, int]
    root: str
    recipe: Recipe
    runtime: Runtime
    running: Running


def align_on_ray(
    job: Job, store: Callable[[Draft], None], progress: Callable[[int, int], None]
) -> Counter[str]:
    """Every pair reaches `store`, aligned or failed. Returns what the models were asked."""
    models = models_of(job.recipe)
    work = batch_of(job.pairs, job.sizes).size
    with connected() as private:
        if private:
            # Once, and where the user sees it, not silently in every actor.
            for model in (model for model in models if model.scorer not in ("llm", "laser")):
                hub.snapshot(str(model.model), model.revision)
        progress(0, work)
        layout = _plan(job, models, work, private)
        hosts = {model: _start_hosts(model, job.runtime, layout, private) for model in models}
        try:
            return run_loop(_drive(job, layout, hosts, store, lambda done: progress(done, work)))
        finally:
            for host in (host for own in hosts.values() for host in own):
                ray.kill(host)


def _plan(job: Job, models: Sequence[Model], work: int, private: bool) -> Layout:
    device, running = job.runtime.device, job.running
    local = sum(not _is_remote(model) for model in models)
    wants_gpu = device == "cuda" or (device == "auto" and running.gpus_per_worker is not None)
    cost = 1 if encoders_of(job.recipe) else _PAIR_SCORER_COST
    nodes = possible_nodes(running, wants_gpu and local > 0, work * cost, private)
    return plan_layout(nodes, running, device, local, work, cost)


def _start_hosts(model: Model, runtime: Runtime, layout: Layout, private: bool) -> list[Any]:
    actor: Any = ray.remote(Host)
    # A private cluster has a home folder of its own, but credentials for S3 lie in the user's.
    environment = {"HOME": os.path.expanduser("~")} if private else {}
    if _is_remote(model):
        # As an argument the key stays in memory; Ray would log a runtime environment.
        environment |= {
            key: value for key, value in os.environ.items() if key.startswith(_LLM_VARIABLES)
        }
        # One actor, never restarted, so that it knows all that was spent. On this node, so that
        # the key stays here and the actor outlives the workers.
        here = {"ray.io/node-id": ray.get_runtime_context().get_node_id()}
        return [actor.options(num_cpus=0, label_selector=here).remote(model, runtime, environment)]
    threads = str(layout.actor_threads)
    environment |= {"OMP_NUM_THREADS": threads, "RAYON_NUM_THREADS": threads}
    # Ray shows an actor its own GPU alone, but one that asked for none sees them all.
    runtime = runtime if layout.actor_gpus else replace(runtime, device="cpu")
    actor = actor.options(num_cpus=layout.actor_cpus, num_gpus=layout.actor_gpus, max_restarts=-1)
    return [actor.remote(model, runtime, environment) for _ in range(layout.actors)]


async def _drive(
    job: Job,
    layout: Layout,
    hosts: Mapping[Model, Sequence[Any]],
    store: Callable[[Draft], None],
    progress: Callable[[int], None],
) -> Counter[str]:
    pools = {model: Pool(own) for model, own in hosts.items()}
    stages = Stages(job.recipe, job.root, layout, pools)
    done = 0.0
    told: set[str] = set()

    def advance(size: float) -> None:
        nonlocal done
        done += size
        progress(round(done))
        for message in stages.account.messages - told:
            told.add(message)
            log.warning("%s", message)

    scheduler = Scheduler(stages, job.recipe.reading, job.sizes, store, advance)
    batches = cut_batches(job.pairs, job.sizes, layout.batch_bytes)
    waits = [
        pool.watch(str(model.model), job.running.wait_minutes) for model, pool in pools.items()
    ]
    running = map(asyncio.create_task, [scheduler.run(batches, layout.bytes_in_flight), *waits])
    ended, _ = await asyncio.wait(list(running), return_when=asyncio.FIRST_COMPLETED)
    for task in ended:
        task.result()
    for model in filter(_is_remote, hosts):
        # Calls that failed were paid for too, and no answer has brought their account.
        stages.account += await hosts[model][0].account.remote()
    return stages.account.usage


def _is_remote(model: Model) -> bool:
    return model.scorer == "llm"
