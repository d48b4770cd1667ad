"""A batch's short pairs share their calls to the models."""

import random
from functools import partial

import numpy as np
import pytest

from aligner.cluster.turns import in_turns
from aligner.core.encodings import Encodings
from aligner.core.errors import FatalScorerError, ScorerError


class Numbers:
    """A text is a number, and its vector is that times the model."""

    def __init__(self, faults=None):
        self.calls, self.faults = [], faults or {}

    def encode(self, model, texts):
        self.calls.append(texts)
        for text in self.faults.keys() & texts:
            raise self.faults[text]
        return Encodings.of_sentences(model * np.array(texts, np.float32)[:, None])

    def reread(self, model, texts):
        return self.encode(-model, texts)


def ask(questions, scorers):
    try:
        found = (getattr(scorers, method)(model, texts) for method, model, texts in questions)
        return [one.vectors[:, 0].tolist() for one in found]
    except ScorerError as error:
        return str(error)


def test_short_pairs_share_one_call_and_none_is_done_twice():
    scorers, started = Numbers(), []

    def work(number, scorers):
        started.append(number)
        return ask([("reread", 1, [number, number + 1])], scorers)

    found = in_turns([partial(work, number) for number in range(50)], scorers)
    assert found == [[[-number, -number - 1]] for number in range(50)]
    assert len(scorers.calls) == 1 and started == list(range(50))


@pytest.mark.parametrize("seed", range(10))
def test_each_pair_gets_what_it_would_get_alone(seed):
    rng, scorers = random.Random(seed), Numbers({7: ScorerError("not seven")})

    def question():
        texts = rng.choices(range(200), k=rng.randint(1, 4))
        return rng.choice(["encode", "reread"]), rng.choice([1, 2]), texts

    works = [partial(ask, [question() for _ in range(rng.randrange(4))]) for _ in range(150)]
    assert in_turns(works, scorers) == [work(scorers) for work in works]


@pytest.mark.parametrize("stop", [KeyboardInterrupt, FatalScorerError])
def test_a_stop_unwinds_every_pair_and_asks_no_more(stop):
    scorers, unwound = Numbers({3: stop()}), []

    def work(number, scorers):
        try:
            ask([("encode", 1, [number])] * 2, scorers)
        finally:
            unwound.append(number)

    with pytest.raises(stop):
        in_turns([partial(work, number) for number in range(9)], scorers)
    assert len(scorers.calls) == 1 and unwound == list(range(9))
