"""An editor's decisions. Each is a line of a log, and quotes the text that it is about."""

import hashlib
from typing import Annotated, Literal

import msgspec
from msgspec import Meta
from msgspec.structs import force_setattr

_Count = Annotated[int, Meta(ge=1)]
Kind = Literal["link", "cut", "join", "withdraw", "dismiss"]


class Quote(
    msgspec.Struct, frozen=True, kw_only=True, omit_defaults=True, forbid_unknown_fields=True
):
    """A run of sentences with its context. An empty context is the edge of the document."""

    before: str | None = None
    # A line for each sentence. Format 1 has them all on one.
    text: Annotated[str, Meta(pattern=r"\S")]
    after: str | None = None
    # The document had this text, or one much like it, in another place too.
    repeated: bool = False
    # It is repeated, but no other place had this very wording.
    only_copy: bool = False
    # Where even the contexts were alike: which of how many.
    occurrence: tuple[_Count, _Count] | None = None


class Correction(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """A link says that its passages correspond; with one side empty, that there is no counterpart.

    A cut or a join makes or removes the sentence end between the two lines of its one quote.
    """

    source: tuple[Quote, ...] = ()
    target: tuple[Quote, ...] = ()
    kind: Kind = "link"
    id: str = ""
    replaces: tuple[str, ...] = ()
    author: str | None = None
    time: str | None = None
    comment: str | None = None
    # The pair that it was made in, if that is another: sentence ends hold for a whole version.
    pair: str | None = None

    def __post_init__(self) -> None:
        quotes = self.quotes
        if self.kind == "link" and not quotes:
            raise ValueError("A correction needs a source or a target")
        if self.is_mend:
            lines = quotes[0].text.split("\n") if len(quotes) == 1 else []
            if len(lines) != 2 or not all(map(str.strip, lines)):
                raise ValueError(f"A {self.kind} needs one quote, whose text has two lines")
        elif self.kind != "link" and (quotes or not self.replaces):
            raise ValueError(f"A {self.kind} needs `replaces`, and no source or target")
        if not self.id:
            # Logs name these ids, so the recipe must never change.
            content = msgspec.json.encode([self.kind, self.source, self.target, self.replaces])
            force_setattr(self, "id", f"1-{hashlib.sha256(content).hexdigest()[:16]}")
        if self.id in self.replaces:
            raise ValueError("A correction cannot replace itself")

    @property
    def quotes(self) -> tuple[Quote, ...]:
        return (*self.source, *self.target)

    @property
    def is_mend(self) -> bool:
        return self.kind in ("cut", "join")
