"""The scheduler alone, over stages that only keep count."""

import asyncio
import random
import weakref

import pytest

from aligner.cluster.batches import cut_batches
from aligner.cluster.failures import WorkerError
from aligner.cluster.scheduler import Scheduler
from aligner.cluster.stages import EncodedTexts, ReadTexts
from aligner.core.document import Pair, Version
from aligner.core.errors import FatalScorerError
from aligner.settings.sections import Reading
from aligner.store.parts import Draft
from aligner.store.record import Part


class Stages:
    def __init__(self, crashing):
        self.crashing, self.texts, self.held, self.most_held = crashing, [], [], 0

    async def read(self, texts):
        self.texts += texts
        return ReadTexts(dict.fromkeys(texts, ""), 0, None)

    async def encode(self, new, pairs, partners, advance):
        versions = {text.version for one in (new, *partners) for text in one.digests}
        assert all({pair.source, pair.target} <= versions for pair in pairs)
        prepared = EncodedTexts(new)
        self.held = [weakref.ref(prepared), *(one for one in self.held if one())]
        self.most_held = max(self.most_held, len(self.held))
        advance(1)
        return prepared

    async def decode(self, pairs, prepared, advance):
        versions = {text.version for one in prepared for text in one.read.digests}
        assert all({pair.source, pair.target} <= versions for pair in pairs)
        if self.crashing & {pair.id for pair in pairs}:
            raise WorkerError("It died.")
        return Draft(Part(fingerprints={pair.id: "made" for pair in pairs}), {})


def schedule(crashing=frozenset()):
    """A chain of 300 pairs, five a batch, with room for four batches."""
    versions = [Version(str(number), (str(number),)) for number in range(301)]
    pairs = [Pair(f"p{number}", "", *versions[number : number + 2]) for number in range(300)]
    sizes, stages, drafts, steps = dict.fromkeys(versions, 400), Stages(crashing), [], []
    scheduler = Scheduler(stages, Reading(), sizes, drafts.append, steps.append)
    asyncio.run(scheduler.run(cut_batches(pairs, sizes, 5000), 20_000))
    assert sum(steps) == pytest.approx(300 * 1000)
    stored = [key for draft in drafts for key in draft.part.fingerprints]
    assert sorted(stored) == sorted(pair.id for pair in pairs)
    return stages, {key for draft in drafts for key in draft.part.errors}


def test_texts_are_read_once_and_few_are_held():
    stages, failed = schedule()
    assert not failed and len(stages.texts) == 301 and stages.most_held <= 8


@pytest.mark.parametrize("seed", range(5))
def test_only_the_pairs_that_crash_fail(seed):
    crashing = {f"p{number}" for number in random.Random(seed).sample(range(300), 25)}
    assert schedule(crashing)[1] == crashing


def test_a_run_in_which_everything_crashes_stops():
    with pytest.raises(FatalScorerError, match="20 pairs in a row"):
        schedule({f"p{number}" for number in range(300)})
