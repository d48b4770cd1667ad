"""The parts of a Responses API reply that matter, checked; the SDK takes any shape on trust."""

from contextlib import suppress

import msgspec
from msgspec import Struct

from aligner.core.errors import ScorerError


class InvalidReply(ScorerError):
    """The server replied, but gave no answer to the question."""


class _Part(Struct):
    type: str
    text: str = ""


class _Item(Struct):
    content: list[_Part] | None = None


class _Usage(Struct):
    input_tokens: int
    output_tokens: int


class Reply(Struct):
    status: str
    output: list[_Item] = []
    usage: _Usage | None = None

    def text(self) -> str:
        if self.status != "completed":
            raise InvalidReply(f"its reply is {self.status}")
        parts = (part for item in self.output for part in item.content or ())
        if not (text := "".join(part.text for part in parts if part.type == "output_text")):
            raise InvalidReply("it refused, or said nothing")
        return text


def read_reply(body: bytes) -> Reply:
    with suppress(msgspec.DecodeError, UnicodeDecodeError):
        return msgspec.json.decode(body, type=Reply)
    return Reply("not that of a Responses API")
