"""How many actors to start, what each reserves, and how large the pieces of work are."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from aligner.core.errors import UsageError
from aligner.settings.sections import Workers

# Bytes of text in a window: about a second's work for a core, a third of one for a GPU.
_CPU_WINDOW, _GPU_WINDOW = 16 << 10, 256 << 10
# A batch is this many windows at most. It is one file of each table, and what a crash can lose.
_WINDOWS_A_BATCH = 8
_TASKS_AN_ACTOR = 16
_MEMORY_AN_ACTOR = 2 << 30
# More cores than this do little for one process that runs a model.
MOST_THREADS = 8
# Without GPUs, reading and decoding share the actors' cores, so these leave a little of each.
_ACTOR_SHARE, _TASK_SHARE = 0.99, 0.001


class Nodes(NamedTuple):
    """Machines of one kind."""

    number: int
    cpus: float
    gpus: float
    memory: float


@dataclass(frozen=True)
class Allocation:
    # For each model that runs on the cluster.
    actors: int
    actor_cpus: float
    actor_gpus: float
    actor_threads: int
    # Reading and decoding.
    tasks: int
    task_cpus: float
    window_bytes: int
    batch_bytes: int

    @property
    def bytes_in_flight(self) -> int:
        """Enough for every task slot to have a batch, and every actor several windows."""
        return self.batch_bytes * self.tasks + 8 * self.window_bytes * self.actors


def allocate(
    nodes: Sequence[Nodes], workers: Workers, device: str, models: int, work: int, cost: int = 1
) -> Allocation:
    """For `work` bytes of text, on models that take `cost` times as long as an encoder."""
    cores = int(sum(kind.number * kind.cpus for kind in nodes))
    on_gpus = device != "cpu" and models > 0 and any(kind.gpus for kind in nodes)
    windows = math.ceil(work * cost / _CPU_WINDOW)
    if on_gpus:
        gpus = workers.gpus_per_worker or _rounded_down(1 / models)
        actors = _gpu_actors(nodes, workers.workers, gpus, models, windows)
        window, threads, cpus = _GPU_WINDOW, 1, 0.0
    else:
        fitting = sum(
            kind.number * max(1, min(kind.cpus, kind.memory / _MEMORY_AN_ACTOR / max(1, models)))
            for kind in nodes
            if kind.cpus
        )
        actors = workers.workers or max(1, min(int(fitting), windows))
        smallest = int(min(kind.cpus for kind in nodes if kind.cpus))
        threads = max(1, min(cores // actors, smallest, MOST_THREADS))
        window, gpus = _CPU_WINDOW, 0.0
        cpus = _rounded_down(min(threads, cores / actors) * _ACTOR_SHARE / max(1, models))
    # A small corpus is cut finer, so that every actor and every task gets some of it.
    tasks = min(cores, _TASKS_AN_ACTOR * actors)
    batch = min(_WINDOWS_A_BATCH * window, max(_CPU_WINDOW, work * cost // (4 * tasks)))
    window = min(window, max(_CPU_WINDOW // 2, work * cost // (2 * actors)))
    return Allocation(
        actors=actors,
        actor_cpus=cpus,
        actor_gpus=gpus,
        actor_threads=threads,
        tasks=tasks,
        task_cpus=1 if on_gpus else _TASK_SHARE,
        window_bytes=window,
        batch_bytes=batch // cost,
    )


def allocate_here(cost: int) -> Allocation:
    """In this process nothing is reserved. A second task waits while the first runs."""
    batch = _WINDOWS_A_BATCH * _CPU_WINDOW
    return Allocation(1, 0, 0, 0, 2, 0, window_bytes=2 * batch, batch_bytes=batch // cost)


def _gpu_actors(
    nodes: Sequence[Nodes], workers: int | None, share: float, models: int, windows: int
) -> int:
    gpus = sum(kind.number * int(kind.gpus) for kind in nodes)
    room = gpus * int(1 / share) // models
    if room < (workers or 1):
        raise UsageError(
            f"{(workers or 1) * models} actors with {share:g} of a GPU each do not fit a cluster "
            f"with {gpus} GPUs. Lower --workers or --gpus-per-worker, or use "
            "--device cpu."
        )
    return workers or max(1, min(room, windows))


def _rounded_down(share: float) -> float:
    """Ray counts resources in steps of 0.0001."""
    return math.floor(share * 1e4) / 1e4
