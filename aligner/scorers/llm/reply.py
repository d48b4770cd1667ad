"""The parts of a server's reply that matter, checked; the SDK takes any shape on trust."""

from contextlib import suppress
from typing import Annotated, Self

import msgspec
from msgspec import Meta, Struct

from aligner.core.errors import ScorerError


class InvalidReply(ScorerError):
    """The server replied, but gave no answer to the question."""


class Reply(Struct):
    """Itself a body of no known form."""

    @classmethod
    def read(cls, body: bytes) -> "Self | Reply":
        with suppress(msgspec.DecodeError, UnicodeDecodeError):
            return msgspec.json.decode(body, type=cls)
        return Reply()

    def tokens(self) -> tuple[int, int] | None:
        """In and out, if the server says."""
        return None

    def text(self) -> str:
        raise InvalidReply("its reply is not that of an OpenAI-compatible API")


class _Part(Struct):
    type: str
    text: str = ""


class _Item(Struct):
    content: list[_Part] | None = None


class _Usage(Struct):
    input_tokens: int
    output_tokens: int


class ResponsesReply(Reply):
    status: str
    output: list[_Item] = []
    usage: _Usage | None = None

    def tokens(self) -> tuple[int, int] | None:
        return (self.usage.input_tokens, self.usage.output_tokens) if self.usage else None

    def text(self) -> str:
        if self.status != "completed":
            raise InvalidReply(f"its reply is {self.status}")
        parts = (part for item in self.output for part in item.content or ())
        return _said("".join(part.text for part in parts if part.type == "output_text"))


class _Message(Struct):
    content: str | None = None


class _Choice(Struct):
    message: _Message
    finish_reason: str | None = None


class _ChatUsage(Struct):
    prompt_tokens: int
    completion_tokens: int


class ChatReply(Reply):
    choices: Annotated[list[_Choice], Meta(min_length=1)]
    usage: _ChatUsage | None = None

    def tokens(self) -> tuple[int, int] | None:
        return (self.usage.prompt_tokens, self.usage.completion_tokens) if self.usage else None

    def text(self) -> str:
        if self.choices[0].finish_reason in ("length", "content_filter"):
            raise InvalidReply("its reply is incomplete")
        return _said(self.choices[0].message.content)


def _said(text: str | None) -> str:
    if not text:
        raise InvalidReply("it refused, or said nothing")
    return text
