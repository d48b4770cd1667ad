"""Ask an LLM behind an OpenAI-compatible API which candidates correspond to a sentence."""

import hashlib
import json
import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from threading import Event
from typing import Any

import numpy as np
import openai
from tenacity import Retrying, stop_after_attempt

from aligner.core.encodings import Array
from aligner.core.errors import ScorerError, UsageError
from aligner.scorers.cache.packs import Cache, cache_location
from aligner.scorers.llm import dialects, faults
from aligner.scorers.llm.prompt import read_answer, request
from aligner.scorers.llm.reply import InvalidReply, Reply
from aligner.scorers.llm.spending import Spending, worst_case
from aligner.scorers.protocols import Query
from aligner.scorers.registry import OPENAI
from aligner.settings.sections import Model, Runtime


class _Abandoned(Exception):
    """Another call has failed for good, so this one is not made."""


class Llm:
    precision = "exact"

    def __init__(self, model: Model, runtime: Runtime) -> None:
        self.model, self.concurrency = model, runtime.llm_concurrency
        self.spending = Spending(model, runtime)
        self.usage = self.spending.usage
        self.client = openai.OpenAI(
            base_url=model.llm_base_url, api_key=key_for(model.llm_base_url), max_retries=0
        )
        self.dialect = dialects.first_dialect(model.llm_base_url)
        # The caller caches whole batches; this keeps what was paid for in one that fails.
        self.rescued = Cache(cache_location(runtime), f"llm-{model.llm_base_url}")

    def score(self, queries: Sequence[Query]) -> list[Array]:
        """Every query is answered, or an error is raised: a failure never reads as no match."""
        keys = [_key(request(self.model, query)) for query in queries]
        found = zip(keys, self.rescued.get(keys), strict=True)
        answers = {key: answer for key, answer in found if answer is not None}
        failed = Event()

        def ask(key: bytes, query: Query) -> None:
            try:
                if key not in answers:
                    answers[key] = self._ask(query, failed).astype("<f4").tobytes()
            except _Abandoned:
                pass
            except Exception:
                failed.set()
                raise

        with ThreadPoolExecutor(self.concurrency) as pool:
            try:
                list(pool.map(ask, keys, queries))
            except BaseException:
                failed.set()
                pool.shutdown()
                self.rescued.put(answers)
                raise
        return [np.frombuffer(answers[key], "<f4") for key in keys]

    def _ask(self, query: Query, failed: Event) -> Array:
        retrying = Retrying(
            retry=faults.should_retry,
            wait=faults.wait,
            stop=stop_after_attempt(faults.ATTEMPTS),
            sleep=failed.wait,  # type: ignore[arg-type]
            reraise=True,
        )
        try:
            return retrying(self._call, query, failed)
        except openai.APIError as error:
            raise faults.explain(error, self.model) from None
        except InvalidReply as error:
            raise ScorerError(
                f"{self.model.model} gave no usable answer about {query.source[:40]!r}: {error}. "
                "Choose a more capable model, or a server that enforces JSON schemas."
            ) from None

    def _call(self, query: Query, failed: Event) -> Array:
        arguments = request(self.model, query)
        with self.spending.reserving(arguments):
            if failed.is_set():
                raise _Abandoned
            try:
                reply = self._send(arguments)
            except openai.APITimeoutError:
                # The server may finish it, and bill it.
                self.spending.charge(*worst_case(arguments))
                raise
            self.spending.charge(*reply.tokens() or worst_case(arguments))
        return read_answer(reply.text(), self.model, query)

    def _send(self, arguments: dict[str, Any]) -> Reply:
        dialect = self.dialect
        try:
            body = dialect.send(self.client, arguments)
        except openai.APIStatusError as error:
            if dialect is dialects.RESPONSES or not dialects.wants_responses(error):
                raise
            dialect = dialects.RESPONSES
            try:
                body = dialect.send(self.client, arguments)
            except openai.NotFoundError:
                # It has no responses either, and its first error says more, as of a wrong model.
                raise error from None
            self.dialect = dialect
        return dialect.reply.read(body)


def key_for(address: str | None) -> str:
    """OPENAI_API_KEY goes only where the environment means it to, not to any address given."""
    usual = (os.environ.get("OPENAI_BASE_URL") or OPENAI).rstrip("/")
    key = os.environ.get("OPENAI_API_KEY" if address == usual else "ALIGNER_LLM_KEY", "").strip()
    if not key and address == OPENAI:
        raise UsageError("The LLM needs OPENAI_API_KEY, or your own server as --llm-base-url.")
    return key or "none"


def _key(arguments: dict[str, Any]) -> bytes:
    return hashlib.blake2b(json.dumps(arguments).encode(), digest_size=16).digest()
