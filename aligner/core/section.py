"""The base of a group of settings."""

from typing import Annotated, Any

import msgspec
from msgspec import Meta
from msgspec.structs import FieldInfo

from aligner.core.errors import UsageError

# For optional settings: msgspec takes no bound on a union.
Positive = Annotated[int, Meta(ge=1)]


class Section(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """Field names are unique across sections: each is also a flag, a TOML key and a keyword."""


def doc(description: str, *, least: float | None = None) -> Meta:
    """A setting's help text and lower bound."""
    return Meta(description=description, ge=least)


def checked(field: FieldInfo, value: Any) -> Any:
    """What a user gave for a setting, in the setting's type."""
    try:
        return msgspec.convert(value, field.type, strict=False)
    except msgspec.ValidationError as error:
        raise UsageError(f"The setting {field.name} cannot be {value!r}: {error}.") from None
