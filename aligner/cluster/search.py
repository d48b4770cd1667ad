"""The search for neighbours as tasks: one builds each shard, and each asks for some documents."""

import asyncio
from collections.abc import Sequence
from typing import Any

import numpy as np
import ray
from ray.exceptions import RayError

from aligner.cluster.allocation import Allocation
from aligner.cluster.tasks import describe
from aligner.cluster.waiting import fetch, together
from aligner.core.encodings import Array
from aligner.core.errors import FatalScorerError
from aligner.discovery.candidates import Sentences, Votes, in_blocks, votes_of
from aligner.discovery.neighbours import SHARD_SENTENCES, build_shard


async def search_on_ray(
    spans: Sequence[range], vectors: Array, index: Sentences, allocation: Allocation
) -> list[Votes]:
    task: Any = ray.remote(
        num_cpus=allocation.task_cpus, max_retries=1, scheduling_strategy="SPREAD"
    )
    build, ask = task(build_shard), task(_ask)
    slots, whose, asking = asyncio.Semaphore(allocation.tasks), ray.put(index), sum(map(len, spans))

    async def built(first: int) -> Any:
        async with slots:
            shard = build.remote(vectors[first : first + SHARD_SENTENCES], first, asking)
            await asyncio.to_thread(ray.wait, [shard], fetch_local=False)
            return shard

    async def asked(block: Sequence[range]) -> list[Votes]:
        async with slots:
            own = np.concatenate([vectors[span.start : span.stop] for span in block])
            return await fetch(ask.remote(block, own, shards, whose))

    try:
        shards = await together(map(built, range(0, len(vectors), SHARD_SENTENCES)))
        return [one for block in await together(map(asked, in_blocks(spans))) for one in block]
    except RayError as error:
        raise FatalScorerError(
            f"The search for shared passages failed. {describe(error)}"
        ) from None


def _ask(
    spans: Sequence[range], vectors: Array, shards: Sequence[Any], index: Sentences
) -> list[Votes]:
    return votes_of(spans, vectors, map(ray.get, shards), index)
