"""Keep a bounded amount of text in flight, and narrow a crash down to the pair that causes it."""

import asyncio
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import NamedTuple

from aligner.cluster.batches import Batch, Item, ReadVersion, batch_of, texts_of
from aligner.cluster.failures import WorkerError
from aligner.cluster.stages import Advance, EncodedTexts, ReadTexts, Stages
from aligner.cluster.waiting import together
from aligner.core.document import Version
from aligner.core.errors import FatalScorerError, InputError, ScorerError
from aligner.corpus.collations import Collation
from aligner.discovery.tasks import Comparison, Entry, draft_index, draft_matches
from aligner.settings.sections import Reading
from aligner.store.collations import draft_collations
from aligner.store.parts import Draft, draft_pairs
from aligner.tables.rows import Outcome

# One being read, one encoded and one decoded, however large they are.
_LEAST_IN_FLIGHT = 3
# So many failures without a success between them are not the pairs' doing.
_MOST_FAILURES_IN_A_ROW = 20


class _Prepared(NamedTuple):
    """The texts that a batch was the first to need."""

    read: asyncio.Future[ReadTexts]
    encoded: asyncio.Future[EncodedTexts]


class Scheduler:
    def __init__(
        self,
        stages: Stages,
        reading: Reading,
        sizes: Mapping[Version, int],
        store: Callable[[Draft], None],
        advance: Callable[[float], None],
    ) -> None:
        """`advance` hears how many more bytes are done; fewer than none when work is lost."""
        self._stages, self._reading, self._sizes = stages, reading, sizes
        self._store, self._advance = store, advance

    async def run(self, batches: Sequence[Batch], bytes_in_flight: int) -> None:
        suspects = [batch for batch, _ in await self._run_together(batches, bytes_in_flight)]
        failures = 0
        while suspects:
            # With nothing else in flight, a failure is this batch's own.
            troubled = await self._run_together([suspects.pop()], bytes_in_flight)
            if not troubled:
                failures = 0
                continue
            (items, size), reason = troubled[0]
            if middle := len(items) // 2:
                suspects += (
                    batch_of(half, self._sizes) for half in (items[middle:], items[:middle])
                )
                continue
            failures += 1
            if failures == _MOST_FAILURES_IN_A_ROW:
                raise FatalScorerError(f"{failures} pairs in a row failed. The last: {reason}")
            await asyncio.to_thread(self._store, _failure(items[0], reason))
            self._advance(size)

    async def _run_together(
        self, batches: Sequence[Batch], bytes_in_flight: int
    ) -> list[tuple[Batch, str]]:
        """Returns the batches that failed, with the reason."""
        last_use = {text: batch for batch in batches for text in self._texts(batch)}
        prepared: dict[ReadVersion, _Prepared] = {}
        running: dict[asyncio.Task[str | None], Batch] = {}
        troubled = []

        async def finish_one() -> None:
            done, _ = await asyncio.wait(running, return_when=asyncio.FIRST_COMPLETED)
            for task in done:
                batch = running.pop(task)
                if reason := task.result():
                    troubled.append((batch, reason))

        for batch in batches:
            while (
                len(running) >= _LEAST_IN_FLIGHT
                and sum(other.size for other in running.values()) >= bytes_in_flight
            ):
                await finish_one()
            running[self._start(batch, prepared)] = batch
            for text in self._texts(batch):
                if last_use[text] is batch:
                    del prepared[text]
        while running:
            await finish_one()
        return troubled

    def _start(
        self, batch: Batch, prepared: dict[ReadVersion, _Prepared]
    ) -> asyncio.Task[str | None]:
        """Prepare the texts that no earlier batch has prepared, then decode and store."""
        done = 0.0

        def advance(share: float) -> None:
            nonlocal done
            done += share
            self._advance(share * batch.size)

        texts = self._texts(batch)
        if new := [text for text in texts if text not in prepared]:
            partners = dict.fromkeys(prepared[text].read for text in texts if text in prepared)
            read = asyncio.ensure_future(self._stages.read(new))
            encoded = asyncio.ensure_future(self._encode(batch, [read, *partners], advance))
            prepared.update(dict.fromkeys(new, _Prepared(read, encoded)))
        needed = dict.fromkeys(prepared[text].encoded for text in texts)

        async def finish() -> str | None:
            try:
                # Shielded, since other batches may wait for the same texts.
                inputs = await together(map(asyncio.shield, needed))
                draft = await self._stages.decode(batch.items, inputs, advance)
            except FatalScorerError:
                raise
            except (WorkerError, InputError, ScorerError) as error:
                advance(-done)
                return str(error)
            await asyncio.to_thread(self._store, draft)
            advance(1 - done)
            return None

        return asyncio.create_task(finish())

    async def _encode(
        self, batch: Batch, reads: Iterable[asyncio.Future[ReadTexts]], advance: Advance
    ) -> EncodedTexts:
        new, *partners = await together(map(asyncio.shield, reads))
        return await self._stages.encode(new, batch.items, partners, advance)

    def _texts(self, batch: Batch) -> dict[ReadVersion, None]:
        return dict.fromkeys(text for item in batch.items for text in texts_of(item, self._reading))


def _failure(item: Item, reason: str) -> Draft:
    if isinstance(item, Collation):
        return draft_collations({}, {}, {item.work: reason})
    if isinstance(item, Entry):
        return draft_index({}, {}, {item.name: reason})
    if isinstance(item, Comparison):
        return draft_matches([], {item.name: reason})
    return draft_pairs([Outcome(item, error=reason)], {})
