"""A batch's way through the cluster: read, encode, decode. The driver holds only references."""

import asyncio
import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import ray
from msgspec.structs import replace

from aligner.cluster import tasks
from aligner.cluster.batches import Text, texts_of
from aligner.cluster.host import Account
from aligner.cluster.layout import Layout
from aligner.cluster.pool import Pool
from aligner.cluster.waiting import fetch, together
from aligner.core.errors import InputError
from aligner.core.model import Model
from aligner.core.pair import Pair
from aligner.core.recipe import Recipe
from aligner.corpus.parts import Draft
from aligner.corpus.staleness import fingerprint, read_annotations, try_each
from aligner.pipeline.resolve import encoders_of
from aligner.text.bundle import gather


@dataclass
class Prepared:
    """Texts that are read and encoded."""

    # Of the bytes that were sent: a file may have been saved again since the survey.
    digests: dict[Text, str]
    # References for `tasks.decode`, each with its encoder.
    inputs: list[tuple[Model | None, Any]]
    account: Account = field(default_factory=Account)


class Stages:
    def __init__(
        self, recipe: Recipe, root: str, layout: Layout, pools: Mapping[Model, Pool]
    ) -> None:
        # Of the whole run.
        self.account = Account()
        self._recipe, self._root, self._layout, self._pools = recipe, root, layout, pools
        self._encoders = encoders_of(recipe)
        hosts = {model: pool.hosts for model, pool in pools.items()}
        self._setup = ray.put(tasks.Setup(recipe, hosts, layout.window_bytes))
        task: Any = ray.remote(
            num_cpus=layout.task_cpus, max_retries=1, scheduling_strategy="SPREAD"
        )
        self._read, self._decode = task(tasks.read), task(tasks.decode)
        self._task_slots = asyncio.Semaphore(layout.tasks)

    async def prepare(self, texts: Sequence[Text], advance: Callable[[float], None]) -> Prepared:
        """`advance` hears the share of the encoding that each window stands for."""
        found = await self._read_files(lambda text: gather(text.version, self._root), texts)
        bundles = dict(zip(texts, found, strict=True))
        digests = {text: bundle.digest for text, bundle in bundles.items()}
        size = sum(bundle.size for bundle in found)
        count = math.ceil(size / self._layout.window_bytes) if self._encoders else 0
        async with self._task_slots:
            read = self._read.options(num_returns=2 + count)
            summary, documents, *windows = read.remote(bundles, count)
            del bundles, found
            filled = await fetch(summary)
        windows = [window for window, holds in zip(windows, filled, strict=True) if holds]
        prepared = Prepared(digests, [(None, documents)])

        async def encode(model: Model, window: Any) -> None:
            account, records = await self._pools[model].call("encode", window)
            prepared.inputs.append((model, records))
            prepared.account += account
            self.account += account
            advance(1 / len(windows) / len(self._encoders))

        await together(encode(model, window) for window in windows for model in self._encoders)
        return prepared

    async def decode(self, pairs: Sequence[Pair], prepared: Sequence[Prepared]) -> Draft:
        digests = {text: digest for one in prepared for text, digest in one.digests.items()}
        recipe_digest = self._recipe.digest

        def order(pair: Pair) -> tasks.Order:
            annotations = read_annotations(pair)
            sides = [digests[text] for text in texts_of(pair, self._recipe.reading)]
            made = fingerprint(pair, recipe_digest, sides, annotations)
            return tasks.Order(pair, made, annotations)

        orders = await self._read_files(order, pairs)
        encoders, inputs = zip(*(entry for one in prepared for entry in one.inputs), strict=True)
        async with self._task_slots:
            (part, contents), account = await fetch(
                self._decode.remote(self._setup, orders, encoders, *inputs)
            )
        self.account += account
        for one in prepared:
            account += one.account
        precisions, packs = sorted(account.precisions), sorted(account.cache_packs)
        return Draft(replace(part, precisions=precisions, cache_packs=packs), contents)

    async def _read_files(self, read: Callable[[Any], Any], items: Sequence[Any]) -> list[Any]:
        found = await asyncio.to_thread(list, try_each(read, items, self._root))
        for result in found:
            if isinstance(result, InputError):
                raise result
        return found
