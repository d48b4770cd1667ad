"""The base of a group of settings."""

import msgspec
from msgspec import Meta


class Section(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """Field names are unique across sections: each is also a flag, a TOML key and a keyword."""


def doc(description: str, *, least: float | None = None) -> Meta:
    """A setting's help text and lower bound."""
    return Meta(description=description, ge=least)
