"""A batch's way through the workers: read, encode, decode. The driver holds only references."""

import asyncio
import math
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from msgspec.structs import replace

from aligner.cluster import tasks
from aligner.cluster.actor import Usage
from aligner.cluster.batches import Item, ReadVersion, texts_of
from aligner.cluster.executor import Executor, Gauge
from aligner.cluster.job import model_cost, pair_raters
from aligner.cluster.waiting import together
from aligner.cluster.windows import cut_windows
from aligner.core.errors import InputError
from aligner.pipeline.resolve import encoders_of
from aligner.settings.recipe import Recipe
from aligner.settings.sections import Model
from aligner.store.parts import Draft
from aligner.store.staleness import try_each
from aligner.text.bundle import gather

# Of a batch's time, the share of the models.
_MODELS_SHARE = 0.85
_SECONDS_BETWEEN_LOOKS = 0.5

# Hears a further share of the batch that is done.
Advance = Callable[[float], None]


class ReadTexts(NamedTuple):
    # Of the bytes that were sent: a file may have been saved again since the survey.
    digests: dict[ReadVersion, str]
    size: int
    # A reference.
    documents: Any


@dataclass
class EncodedTexts:
    read: ReadTexts
    # References to the records of windows, each with its encoder.
    windows: list[tuple[Model, Any]] = field(default_factory=list)
    usage: Usage = field(default_factory=Usage)


class Stages:
    def __init__(self, recipe: Recipe, root: str, executor: Executor) -> None:
        # Of all batches.
        self.usage = Usage()
        self._recipe, self._root, self._executor = recipe, root, executor
        self._encoders = encoders_of(recipe)
        self._setup = executor.put(tasks.Setup(recipe, executor.allocation, executor.line))
        self._task_slots = asyncio.Semaphore(executor.allocation.tasks)
        self._encoding_share = _MODELS_SHARE / model_cost(recipe) if self._encoders else 0

    async def read(self, texts: Sequence[ReadVersion]) -> ReadTexts:
        found = await self._read_files(lambda text: gather(text.version, self._root), texts)
        bundles = dict(zip(texts, found, strict=True))
        digests = {text: bundle.digest for text, bundle in bundles.items()}
        async with self._task_slots:
            size, documents = await self._executor.call(tasks.read, bundles, kept=1)
        return ReadTexts(digests, size, documents)

    async def encode(
        self, new: ReadTexts, items: Sequence[Item], partners: Sequence[ReadTexts], advance: Advance
    ) -> EncodedTexts:
        """What the items will need of the new texts. Their other texts are among the `partners`."""
        encoded, limit = EncodedTexts(new), self._executor.allocation.window_bytes
        if not (self._encoders and new.size):
            return encoded
        most, documents = math.ceil(new.size / limit), (one.documents for one in (new, *partners))
        async with self._task_slots:
            filled, *windows = await self._executor.call(
                cut_windows, items, self._recipe, limit, most, *documents, kept=most
            )

        async def encode(model: Model, window: Any) -> None:
            usage, records = await self._executor.encode(model, window)
            encoded.windows.append((model, records))
            encoded.usage += usage
            self.usage += usage
            advance(self._encoding_share / filled / len(self._encoders))

        await together(encode(model, one) for one in windows[:filled] for model in self._encoders)
        return encoded

    async def decode(
        self, items: Sequence[Item], prepared: Sequence[EncodedTexts], advance: Advance
    ) -> Draft:
        digests = {text: digest for one in prepared for text, digest in one.read.digests.items()}

        def order(item: Item) -> tasks.AnyOrder:
            sides = [digests[text] for text in texts_of(item, self._recipe.reading)]
            return tasks.order_for(item, self._recipe, sides)

        orders = await self._read_files(order, items)
        labelled: list[tuple[Model | None, Any]] = [(None, one.read.documents) for one in prepared]
        labelled += (window for one in prepared for window in one.windows)
        encoders, inputs = ([one[n] for one in labelled] for n in (0, 1))
        async with self._task_slots, self._watched(advance) as gauge:
            (part, contents), usage = await self._executor.call(
                tasks.decode, self._setup, orders, gauge, encoders, *inputs
            )
        self.usage += usage
        for one in prepared:
            usage += one.usage
        precisions, packs = sorted(usage.precisions), sorted(usage.cache_packs)
        return Draft(replace(part, precisions=precisions, cache_packs=packs), contents)

    @asynccontextmanager
    async def _watched(self, advance: Advance) -> AsyncIterator[Gauge | None]:
        """Pair scorers are asked by the decoding task, so only that knows how far they are."""
        if not pair_raters(self._recipe):
            yield None
            return

        async def watch(gauge: Gauge) -> None:
            seen = 0.0
            while True:
                await asyncio.sleep(_SECONDS_BETWEEN_LOOKS)
                if (share := gauge.share) > seen:
                    advance((share - seen) * (1 - self._encoding_share))
                    seen = share

        with self._executor.gauge() as gauge:
            watching = asyncio.create_task(watch(gauge))
            try:
                yield gauge
            finally:
                watching.cancel()

    async def _read_files(self, read: Callable[[Any], Any], items: Sequence[Any]) -> list[Any]:
        found = await asyncio.to_thread(list, try_each(read, items, self._root))
        for result in found:
            if isinstance(result, InputError):
                raise result
        return found
