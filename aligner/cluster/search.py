"""The search for neighbours as tasks: one builds each shard, and each asks for some documents."""

import asyncio
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from aligner.cluster.executor import Executor
from aligner.cluster.failures import WorkerError
from aligner.cluster.waiting import together
from aligner.core.encodings import Array
from aligner.core.errors import FatalScorerError
from aligner.discovery.candidates import Sentences, Votes, in_blocks, votes_of
from aligner.discovery.neighbours import SHARD_SENTENCES, Shard, build_shard


async def search(
    spans: Sequence[range], vectors: Array, index: Sentences, executor: Executor
) -> list[Votes]:
    slots = asyncio.Semaphore(executor.allocation.tasks)
    whose, asking = executor.put(index), sum(map(len, spans))

    async def built(first: int) -> Any:
        async with slots:
            own = vectors[first : first + SHARD_SENTENCES]
            _, shard = await executor.call(_build, own, first, asking, kept=1)
            return shard

    async def asked(block: Sequence[range]) -> list[Votes]:
        async with slots:
            own = np.concatenate([vectors[span.start : span.stop] for span in block])
            return await executor.call(_ask, block, own, shards, whose, executor.get)

    try:
        shards = await together(map(built, range(0, len(vectors), SHARD_SENTENCES)))
        return [one for block in await together(map(asked, in_blocks(spans))) for one in block]
    except WorkerError as error:
        raise FatalScorerError(f"The search for shared passages failed. {error}") from None


def _build(vectors: Array, first: int, asking: int) -> tuple[None, Shard]:
    """The driver waits for the first, and need not fetch the shard."""
    return None, build_shard(vectors, first, asking)


def _ask(
    spans: Sequence[range],
    vectors: Array,
    shards: Sequence[Any],
    index: Sentences,
    get: Callable[[Any], Shard],
) -> list[Votes]:
    return votes_of(spans, vectors, map(get, shards), index)
