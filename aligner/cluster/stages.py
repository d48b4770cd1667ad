"""A batch's way through the cluster: read, encode, decode. The driver holds only references."""

import asyncio
import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import ray
from msgspec.structs import replace

from aligner.cluster import tasks
from aligner.cluster.actor import Usage
from aligner.cluster.allocation import Allocation
from aligner.cluster.batches import Item, ReadVersion, texts_of
from aligner.cluster.pool import Pool
from aligner.cluster.waiting import fetch, together
from aligner.core.errors import InputError
from aligner.pipeline.resolve import encoders_of
from aligner.settings.recipe import Recipe
from aligner.settings.sections import Model
from aligner.store.parts import Draft
from aligner.store.staleness import try_each
from aligner.text.bundle import gather


@dataclass
class EncodedTexts:
    """Texts that are read and encoded."""

    # Of the bytes that were sent: a file may have been saved again since the survey.
    digests: dict[ReadVersion, str]
    # References for `tasks.decode`, each with its encoder.
    inputs: list[tuple[Model | None, Any]]
    usage: Usage = field(default_factory=Usage)


class Stages:
    def __init__(
        self, recipe: Recipe, root: str, allocation: Allocation, pools: Mapping[Model, Pool]
    ) -> None:
        # Of the whole run.
        self.usage = Usage()
        self._recipe, self._root, self._allocation, self._pools = recipe, root, allocation, pools
        self._encoders = encoders_of(recipe)
        actors = {model: pool.actors for model, pool in pools.items()}
        self._setup = ray.put(tasks.Setup(recipe, actors, allocation.window_bytes))
        task: Any = ray.remote(
            num_cpus=allocation.task_cpus, max_retries=1, scheduling_strategy="SPREAD"
        )
        self._read, self._decode = task(tasks.read), task(tasks.decode)
        self._task_slots = asyncio.Semaphore(allocation.tasks)

    async def prepare(
        self, texts: Sequence[ReadVersion], advance: Callable[[float], None]
    ) -> EncodedTexts:
        """`advance` hears the share of the encoding that each window stands for."""
        found = await self._read_files(lambda text: gather(text.version, self._root), texts)
        bundles = dict(zip(texts, found, strict=True))
        digests = {text: bundle.digest for text, bundle in bundles.items()}
        size = sum(bundle.size for bundle in found)
        count = math.ceil(size / self._allocation.window_bytes) if self._encoders else 0
        async with self._task_slots:
            read = self._read.options(num_returns=2 + count)
            summary, documents, *windows = read.remote(bundles, count)
            del bundles, found
            filled = await fetch(summary)
        windows = [window for window, holds in zip(windows, filled, strict=True) if holds]
        prepared = EncodedTexts(digests, [(None, documents)])

        async def encode(model: Model, window: Any) -> None:
            usage, records = await self._pools[model].call("encode", window)
            prepared.inputs.append((model, records))
            prepared.usage += usage
            self.usage += usage
            advance(1 / len(windows) / len(self._encoders))

        await together(encode(model, window) for window in windows for model in self._encoders)
        return prepared

    async def decode(self, items: Sequence[Item], prepared: Sequence[EncodedTexts]) -> Draft:
        digests = {text: digest for one in prepared for text, digest in one.digests.items()}

        def order(item: Item) -> tasks.AnyOrder:
            sides = [digests[text] for text in texts_of(item, self._recipe.reading)]
            return tasks.order_for(item, self._recipe, sides)

        orders = await self._read_files(order, items)
        encoders, inputs = ([pair[n] for one in prepared for pair in one.inputs] for n in (0, 1))
        async with self._task_slots:
            (part, contents), usage = await fetch(
                self._decode.remote(self._setup, orders, encoders, *inputs)
            )
        self.usage += usage
        for one in prepared:
            usage += one.usage
        precisions, packs = sorted(usage.precisions), sorted(usage.cache_packs)
        return Draft(replace(part, precisions=precisions, cache_packs=packs), contents)

    async def _read_files(self, read: Callable[[Any], Any], items: Sequence[Any]) -> list[Any]:
        found = await asyncio.to_thread(list, try_each(read, items, self._root))
        for result in found:
            if isinstance(result, InputError):
                raise result
        return found
