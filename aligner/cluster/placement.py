"""Whether a stage's work goes to Ray, or stays in this process. It imports no Ray to say so."""

import os
import sys
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from aligner.cluster.allocation import MOST_THREADS
from aligner.cluster.batches import Item, batch_of
from aligner.cluster.job import Job, model_cost
from aligner.core.document import Pair, Version
from aligner.discovery.tasks import Comparison
from aligner.settings.sections import Workers

# Seconds to start a private Ray and its workers, and to stop them.
_RAY_SECONDS = 6
# Seconds of one core. Reading, decoding and the tables take a time for each item and each byte.
_AN_ITEM, _DECODING_A_BYTE, _ENCODING_A_BYTE = 0.012, 2e-6, 3e-5
_SEARCHING_A_SENTENCE = 1e-4


class Effort(NamedTuple):
    """In seconds of one core."""

    # One process does its tasks one after the other. Ray does them side by side.
    tasks: float
    longest_task: float
    # One process runs a model, or a search, on several cores too.
    threaded: float

    def repays_ray(self, cores: int) -> bool:
        here = self.tasks + self.threaded / min(cores, MOST_THREADS)
        return (
            _RAY_SECONDS + max(self.tasks / cores, self.longest_task) + self.threaded / cores < here
        )


def wants_ray(workers: Workers) -> bool:
    """Whether the user has asked for a cluster or for actors, or is connected already."""
    ray = sys.modules.get("ray")
    return bool(
        workers.workers
        or workers.gpus_per_worker
        or os.environ.get("RAY_ADDRESS")
        or (ray and ray.is_initialized())
    )


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


def effort_of(items: Sequence[Item], sizes: Mapping[Version, int], job: Job) -> Effort:
    """The cache holds nearly all of a pair that was aligned before, and all that is compared."""
    own = [batch_of([item], sizes).size for item in items]
    uncached = sum(
        size
        for item, size in zip(items, own, strict=True)
        if not (isinstance(item, Comparison) or (isinstance(item, Pair) and item.id in job.earlier))
    )
    return Effort(
        len(own) * _AN_ITEM + sum(own) * _DECODING_A_BYTE,
        max(own, default=0) * _DECODING_A_BYTE,
        uncached * _ENCODING_A_BYTE * model_cost(job.recipe),
    )


def effort_of_search(asking: int) -> Effort:
    return Effort(0, 0, asking * _SEARCHING_A_SENTENCE)
