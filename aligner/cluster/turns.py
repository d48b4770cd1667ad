"""Let the pairs of a batch share their calls to the models.

A call for a few sentences wastes a model, and on Ray it waits behind the actors' windows. So each
pair runs in a greenlet until it asks for something, and then the next has its turn. Threads would
not do: a pair may ask while it holds a lock, such as that of a `cached_property`. A greenlet
belongs to one thread, so a pair must not ask from inside `in_threads`.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

from greenlet import getcurrent, greenlet

from aligner.cluster.executor import Method, Request, Result
from aligner.cluster.failures import NOT_ITS_OWN
from aligner.core.encodings import Array, Encodings
from aligner.scorers.protocols import Query, Scorers
from aligner.settings.sections import Model


class _Waiting:
    """`Scorers` that hand each request to the greenlet that made them."""

    def __init__(self) -> None:
        self._ask = getcurrent().switch

    def encode(self, model: Model, texts: Sequence[str]) -> Encodings:
        return self._ask(Request("encode", model, texts))

    def reread(self, model: Model, texts: Sequence[str]) -> Encodings:
        return self._ask(Request("reread", model, texts))

    def score(self, model: Model, queries: Sequence[Query]) -> list[Array]:
        return self._ask(Request("score", model, queries))


def in_turns(works: Sequence[Callable[[Scorers], Result]], scorers: Scorers) -> list[Result]:
    """What each work returns, as if it had been given the scorers themselves."""
    turns = [greenlet(work) for work in works]
    # What each has asked for, and in the end what it has returned.
    last: dict[greenlet, Any] = {}
    try:
        for turn in turns:
            last[turn] = turn.switch(_Waiting())
        while asking := {turn: last[turn] for turn in turns if not turn.dead}:
            for turn, reply in _replies(asking, scorers):
                last[turn] = (turn.throw if isinstance(reply, Exception) else turn.switch)(reply)
    finally:
        for turn in turns:
            turn.throw()
    return list(last.values())


def _replies(
    asking: Mapping[greenlet, Request], scorers: Scorers
) -> Iterator[tuple[greenlet, Any]]:
    alike: defaultdict[tuple[Method, Model], list[greenlet]] = defaultdict(list)
    for turn, request in asking.items():
        alike[request[:2]].append(turn)
    for (method, model), turns in alike.items():
        rest = None
        # One pair's queries fill a call by themselves.
        if len(turns) > 1 and method != "score":
            texts = [text for turn in turns for text in asking[turn].items]
            rest = _reply(Request(method, model, texts), scorers)
        for turn in turns:
            if isinstance(rest, Encodings):
                own, rest = rest.split(len(asking[turn].items))
                yield turn, own
            else:
                yield turn, _reply(asking[turn], scorers)


def _reply(request: Request, scorers: Scorers) -> Any:
    """The answer, or the error that is the pair's own."""
    try:
        return getattr(scorers, request.method)(request.model, request.items)
    except NOT_ITS_OWN:
        raise
    except Exception as error:
        return error
