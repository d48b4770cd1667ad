"""The two APIs through which servers take a question: responses and chat completions."""

from collections.abc import Callable
from typing import Any, NamedTuple

import openai

from aligner.scorers.llm.reply import ChatReply, Reply, ResponsesReply
from aligner.scorers.registry import OPENAI

_TIMEOUT = 120


class Dialect(NamedTuple):
    # Takes the arguments of `responses.create`, and returns the reply's body.
    send: Callable[[openai.OpenAI, dict[str, Any]], bytes]
    reply: type[Reply]


def _respond(client: openai.OpenAI, request: dict[str, Any]) -> bytes:
    return client.responses.with_raw_response.create(**request, timeout=_TIMEOUT).content


def _chat(client: openai.OpenAI, request: dict[str, Any]) -> bytes:
    schema = dict(request["text"]["format"])
    arguments = {
        "model": request["model"],
        "messages": [
            {"role": "system", "content": request["instructions"]},
            {"role": "user", "content": request["input"]},
        ],
        "response_format": {"type": schema.pop("type"), "json_schema": schema},
        # Some servers ignore its successor, max_completion_tokens, and the cap rests on it.
        "max_tokens": request["max_output_tokens"],
    }
    if "reasoning" in request:
        arguments["reasoning_effort"] = request["reasoning"]["effort"]
    return client.chat.completions.with_raw_response.create(**arguments, timeout=_TIMEOUT).content


RESPONSES, CHAT = Dialect(_respond, ResponsesReply), Dialect(_chat, ChatReply)


def first_dialect(address: str | None) -> Dialect:
    """Many servers have chat completions alone, and llama.cpp enforces a schema only there."""
    return RESPONSES if address == OPENAI else CHAT


def wants_responses(error: openai.APIStatusError) -> bool:
    """The server has no chat completions, or passes them to a model that refuses max_tokens."""
    refused = error.status_code == 400 and error.code == "unsupported_parameter"
    return refused or error.status_code in (404, 405, 501)
