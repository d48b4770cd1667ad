"""An editor's decision about a link, tied to the text and not to sentence numbers."""

from typing import Annotated

import msgspec
from msgspec import Meta

CORRECTIONS_FORMAT = 1

_Count = Annotated[int, Meta(ge=1)]


class Quote(
    msgspec.Struct, frozen=True, kw_only=True, omit_defaults=True, forbid_unknown_fields=True
):
    """A run of sentences with its context. An empty context is the edge of the document."""

    before: str | None = None
    text: Annotated[str, Meta(pattern=r"\S")]
    after: str | None = None
    # The document had this text, or one much like it, in another place too.
    repeated: bool = False
    # Where even the contexts were alike: which of how many.
    occurrence: tuple[_Count, _Count] | None = None


class Correction(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """These passages correspond. With one side empty, the other has no counterpart."""

    source: tuple[Quote, ...] = ()
    target: tuple[Quote, ...] = ()

    def __post_init__(self) -> None:
        if not self.source and not self.target:
            raise ValueError("A correction needs a source or a target")
