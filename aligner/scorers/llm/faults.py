"""Which failures of an LLM call are worth another try, after how long, and what the others mean."""

import re
import time
from contextlib import suppress
from email.utils import parsedate_to_datetime

import openai
from tenacity import RetryCallState, wait_random_exponential

from aligner.core.errors import FatalScorerError, ScorerError
from aligner.scorers.llm.reply import InvalidReply
from aligner.settings.sections import Model

ATTEMPTS, ATTEMPTS_IF_INVALID = 6, 3
LONGEST_WAIT = 300
BACKOFF = wait_random_exponential(multiplier=0.5, max=30)
# Every server has its own code for this, and llama.cpp two statuses.
_OVERFLOW = re.compile(r"context[ _](length|size|window)", re.IGNORECASE)


def should_retry(state: RetryCallState) -> bool:
    error = state.outcome.exception() if state.outcome else None
    if isinstance(error, InvalidReply):
        return state.attempt_number < ATTEMPTS_IF_INVALID
    if isinstance(error, openai.APIStatusError):
        passing = error.status_code in (408, 409, 429) or error.status_code >= 500
        return passing and not _is_billing(error) and _asked_wait(error) <= LONGEST_WAIT
    return isinstance(error, openai.APIConnectionError)


def wait(state: RetryCallState) -> float:
    error = state.outcome.exception() if state.outcome else None
    if isinstance(error, InvalidReply):
        return 0
    return (isinstance(error, openai.APIStatusError) and _asked_wait(error)) or BACKOFF(state)


def explain(error: openai.APIError, model: Model) -> ScorerError:
    """Ours, because the SDK's errors do not survive pickling, and may quote the key."""
    server = model.llm_base_url
    if not isinstance(error, openai.APIStatusError):
        return FatalScorerError(f"{server} does not answer ({error}). Check --llm-base-url.")
    status = error.status_code
    if status == 401:
        return FatalScorerError(
            f"{server} refused the key. Set OPENAI_API_KEY, or ALIGNER_LLM_KEY for another server."
        )
    said = f"{server} said: {error.message[:300]}."
    if _is_billing(error):
        return FatalScorerError(f"{said} Check the account's credit and spending limits.")
    if status == 413 or error.code == "invalid_prompt" or _OVERFLOW.search(str(error.body)):
        return ScorerError(
            f"{said} Give the server a longer context, lower --shortlist or --llm-concurrency, "
            "or align this pair with another scorer."
        )
    if status in (408, 409, 429) or status >= 500:
        return FatalScorerError(f"{said} The replies so far are cached: run again later.")
    return FatalScorerError(
        f"{said} Check --model and --llm-base-url; a model that does not reason needs "
        "--llm-effort omit."
    )


def _is_billing(error: openai.APIStatusError) -> bool:
    """OpenAI reports these with the status of a rate limit."""
    words = ("insufficient_quota", "credit_balance", "spend_limit", "usage_limit")
    return error.status_code == 402 or any(word in f"{error.type} {error.code}" for word in words)


def _asked_wait(error: openai.APIStatusError) -> float:
    headers = error.response.headers
    for name, seconds in (("retry-after-ms", 1e-3), ("retry-after", 1)):
        with suppress(ValueError):
            return max(0, float(headers.get(name, "")) * seconds)
    with suppress(ValueError):
        return max(
            0, parsedate_to_datetime(headers.get("retry-after", "")).timestamp() - time.time()
        )
    return 0
