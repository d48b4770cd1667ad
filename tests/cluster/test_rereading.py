"""A batch's second looks share their calls to the actors."""

from collections import deque

import numpy as np

from aligner.cluster.remote_scorers import Postponed, RemoteScorers
from aligner.core.encodings import Encodings


def calls_for(requests, may_postpone):
    scorers, calls = RemoteScorers({}, {}, 1000, None, may_postpone), []

    def ask(model, method, texts, size):
        calls.append(texts)
        vectors = np.array([[float(text)] for text in texts], np.float32)
        return dict(zip(texts, Encodings.of_sentences(vectors).to_records(), strict=True))

    scorers._ask, waiting = ask, deque(requests)
    while waiting:
        numbers = waiting.popleft()
        try:
            assert scorers.reread(None, list(map(str, numbers))).vectors[:, 0].tolist() == numbers
        except Postponed:
            waiting.append(numbers)
    return calls


def test_short_pairs_share_one_call_and_a_long_one_does_not_wait():
    short = [[n, n + 1] for n in range(50)]
    assert len(calls_for(short, True)) == 1
    assert len(calls_for(short, False)) == 50
    assert len(calls_for([list(range(100)), [7], [200]], True)) == 2
