"""Count an LLM's tokens, and keep their price under a cap."""

import json
import threading
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from urllib.parse import urlsplit

from aligner.core.errors import FatalScorerError, UsageError
from aligner.settings.sections import Model, Runtime

# USD for a million input and output tokens, which is also microdollars for one.
PRICES = {"gpt-6.1-terra": (1.0, 5.0), "gpt-6-luna": (0.1, 0.5)}


class Spending:
    def __init__(self, model: Model, runtime: Runtime) -> None:
        self.usage: Counter[str] = Counter()
        self._prices = _prices(model, runtime)
        self._cap = runtime.llm_max_usd * 1e6
        self._spent = 0.0
        self._reserved: list[float] = []
        self._changed = threading.Condition()

    @contextmanager
    def reserving(self, request: dict[str, Any]) -> Iterator[None]:
        """Set aside the most that a call can cost, so that calls in flight cannot pass the cap."""
        most = self._price(*worst_case(request))
        with self._changed:
            self._changed.wait_for(lambda: self._affords(most) or not self._reserved)
            if not self._affords(most):
                raise FatalScorerError(
                    f"The LLM has cost ${self._spent / 1e6:.2f}, and another call could pass the "
                    f"cap of ${self._cap / 1e6:g}. The replies so far are cached: run again to go "
                    "on, or raise --llm-max-usd."
                )
            self._reserved.append(most)
        try:
            yield
        finally:
            with self._changed:
                self._reserved.remove(most)
                self._changed.notify_all()

    def charge(self, input_tokens: int, output_tokens: int) -> None:
        with self._changed:
            self._spent += self._price(input_tokens, output_tokens)
            self.usage.update(
                llm_calls=1, llm_input_tokens=input_tokens, llm_output_tokens=output_tokens
            )
            self.usage["llm_microdollars"] = round(self._spent)

    def _affords(self, price: float) -> bool:
        return self._spent + sum(self._reserved) + price <= self._cap

    def _price(self, input_tokens: int, output_tokens: int) -> float:
        return input_tokens * self._prices[0] + output_tokens * self._prices[1]


def llm_bill(usage: Counter[str]) -> str | None:
    if not usage["llm_calls"]:
        return None
    return (
        f"LLM: {usage['llm_calls']:,} calls, {usage['llm_input_tokens']:,} tokens in and "
        f"{usage['llm_output_tokens']:,} out, ${usage['llm_microdollars'] / 1e6:.2f}."
    )


def worst_case(request: dict[str, Any]) -> tuple[int, int]:
    """The most input and output tokens of a call. No token is shorter than a byte."""
    return len(json.dumps(request, ensure_ascii=False).encode()), request["max_output_tokens"]


def _prices(model: Model, runtime: Runtime) -> tuple[float, float]:
    local = urlsplit(model.llm_base_url or "").hostname in ("localhost", "127.0.0.1", "::1")
    known = PRICES.get(model.model or "", (0.0, 0.0) if local else (None, None))
    given = runtime.llm_input_usd, runtime.llm_output_usd
    first, second = (known[side] if given[side] is None else given[side] for side in (0, 1))
    if first is None or second is None:
        raise UsageError(
            f"The price of {model.model} is not known, so the spending cap could not hold. Give "
            "--llm-input-usd and --llm-output-usd for a million tokens, or 0 for your own server."
        )
    return first, second
