"""Have a run's stages done: in this process where that is as fast, and otherwise on Ray."""

import logging
import sys
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack, suppress
from functools import partial
from typing import TYPE_CHECKING

from aligner.cluster.actor import ModelActor
from aligner.cluster.allocation import allocate_here
from aligner.cluster.batches import Batch, Item, batch_of, cut_batches, cut_in_order
from aligner.cluster.executor import Executor
from aligner.cluster.in_process import InProcess
from aligner.cluster.job import Job, model_cost
from aligner.cluster.placement import (
    effort_of,
    effort_of_search,
    usable_cores,
    wants_ray,
)
from aligner.cluster.scheduler import Scheduler
from aligner.cluster.search import search
from aligner.cluster.stages import Stages
from aligner.core import files
from aligner.core.document import Pair, Version
from aligner.core.encodings import Array
from aligner.corpus.collations import Collation
from aligner.discovery.candidates import Sentences, Votes
from aligner.store.parts import Draft

if TYPE_CHECKING:
    from aligner.cluster.on_ray import Cluster

log = logging.getLogger(__name__)

_BYTES_A_SENTENCE = 100


class Crew(ExitStack):
    """The models of a job, for as many stages as it has. Once on Ray, it stays there.

    Ray alone survives a pair that kills its process, so the job's hazard file sends a run there.
    That file stands while this process does the work, and after a run that left some to try again.
    """

    def __init__(self, job: Job, progress: Callable[[int, int], None]) -> None:
        super().__init__()
        self.usage = Counter[str]()
        self._job, self._progress = job, progress
        self._actor: ModelActor | None = None
        self._cluster: Cluster | None = None
        self._done = 0
        self._warned = files.exists(job.hazard)
        self._to_try_again = False
        self.push(self._settle_hazard)

    def align(
        self,
        pairs: Sequence[Pair],
        collations: Sequence[Collation],
        sizes: Mapping[Version, int],
        store: Callable[[Draft], None],
    ) -> None:
        cut = partial(cut_batches, pairs, sizes, collations=collations)
        self.run([*pairs, *collations], cut, sizes, store)

    def work_off(
        self, items: Sequence[Item], sizes: Mapping[Version, int], store: Callable[[Draft], None]
    ) -> None:
        self.run(items, partial(cut_in_order, items, sizes), sizes, store)

    def search(self, spans: Sequence[range], vectors: Array, index: Sentences) -> list[Votes]:
        large = effort_of_search(sum(map(len, spans))).repays_ray(usable_cores())
        # On macOS faiss and torch each bring their own OpenMP, and two in one process crash it.
        apart = large or sys.platform == "darwin"
        executor = self._executor(len(vectors) * _BYTES_A_SENTENCE, apart, with_models=False)
        return executor.run(search(spans, vectors, index, executor))

    def run(
        self,
        items: Sequence[Item],
        cut: Callable[[int], list[Batch]],
        sizes: Mapping[Version, int],
        store: Callable[[Draft], None],
    ) -> None:
        """Every item reaches `store`, done or failed. `cut` makes batches of so many bytes."""
        recipe, done, work = self._job.recipe, float(self._done), batch_of(items, sizes).size
        self._done += work
        self._progress(round(done), self._done)
        large = effort_of(items, sizes, self._job).repays_ray(usable_cores())
        executor = self._executor(work, large, with_models=True)
        stages, told = Stages(recipe, self._job.root, executor), set[str]()

        def advance(size: float) -> None:
            nonlocal done
            done += size
            self._progress(round(done), self._done)
            for message in stages.usage.messages - told:
                told.add(message)
                log.warning("%s", message)

        def keep(draft: Draft) -> None:
            self._to_try_again |= not all(draft.part.fingerprints.values())
            store(draft)

        async def drive() -> None:
            scheduler = Scheduler(stages, recipe.reading, sizes, keep, advance)
            await scheduler.run(batches, executor.allocation.bytes_in_flight)
            stages.usage += await executor.unreported()

        batches = cut(executor.allocation.batch_bytes)
        executor.run(drive())
        self.usage += stages.usage.counts

    def _executor(self, work: int, needs_ray: bool, *, with_models: bool) -> Executor:
        job = self._job
        if not (self._cluster or needs_ray or self._warned or wants_ray(job.workers)):
            if self._actor is None:
                self._mark_hazard()
                self._actor = ModelActor(job.runtime, job.encoder)
            return InProcess(self._actor, allocate_here(model_cost(job.recipe)))
        from aligner.cluster.on_ray import Cluster

        self._actor, self._cluster = None, self._cluster or Cluster(job, self)
        return self._cluster.executor(work, with_models=with_models)

    def _mark_hazard(self) -> None:
        # A disk that is full says so when the first part is written.
        with suppress(OSError):
            files.write_file(self._job.hazard, b"", durable=False)

    def _settle_hazard(self, error: type[BaseException] | None, *_: object) -> None:
        if self._cluster and self._to_try_again:
            self._mark_hazard()
        elif not (self._warned and error):
            with suppress(OSError):
                files.delete_file(self._job.hazard)
