"""Every setting that changes a result. Workers, devices and batch sizes are not among them."""

import difflib
import hashlib
from collections.abc import Mapping
from functools import cache
from typing import Any, Self

import msgspec
from msgspec.structs import FieldInfo, fields

from aligner.core import VERSION
from aligner.core.errors import UsageError
from aligner.settings.sections import (
    Combination,
    Decoding,
    Model,
    Reading,
    Section,
    Window,
    checked,
)

# Raise it when the same settings come to give other links, so that stored results are redone.
METHOD_VERSION = 4


PRESETS: dict[str, dict[str, Any]] = {
    "default": {},
    "fast": {"layers": 2},
    "paper": {"decoder": "window"},
}


class Partners(msgspec.Struct, frozen=True, kw_only=True):
    """The pinned models beside a recipe's first, set when the recipe is resolved."""

    guide: Model | None = None
    ensemble: tuple[Model, ...] = ()
    reviewer: Model | None = None


class Depth(msgspec.Struct, frozen=True):
    """A number of layers, and the digest of the weights that were fitted for it."""

    layers: int
    digest: str


class Recipe(msgspec.Struct, frozen=True, kw_only=True):
    reading: Reading = Reading()
    model: Model = Model()
    decoding: Decoding = Decoding()
    window: Window = Window()
    combination: Combination = Combination()
    # Set when the recipe is resolved: the further models, and a digest of the fitted weights.
    partners: Partners = Partners()
    weights_digest: str | None = None
    # Also set then, for shipped weights: the depth at which a hard pair is aligned again.
    deeper: Depth | None = None

    @classmethod
    @cache
    def settings(cls) -> list[tuple[str, FieldInfo]]:
        """Each setting, with the name of its section."""
        sections = [field for field in fields(cls) if isinstance(field.default, Section)]
        return [(section.name, field) for section in sections for field in fields(section.default)]

    @classmethod
    def from_settings(cls, settings: Mapping[str, Any]) -> Self:
        """Build from flat settings, as a user gives them; `preset` supplies the rest."""
        given = dict(settings)
        preset = given.pop("preset", "default")
        if not isinstance(preset, str) or preset not in PRESETS:
            raise UsageError(f"There is no preset {preset!r}. Choose from {', '.join(PRESETS)}.")
        known = {field.name: (section, field) for section, field in cls.settings()}
        nested: dict[str, dict[str, Any]] = {}
        for name, value in (PRESETS[preset] | given).items():
            if name not in known:
                nearest = difflib.get_close_matches(name, [*known, "preset"], 1, 0)[0]
                raise UsageError(f"There is no setting {name!r}. Did you mean {nearest!r}?")
            section, field = known[name]
            nested.setdefault(section, {})[name] = checked(field, value)
        return msgspec.convert(nested, cls)

    @property
    def digest(self) -> str:
        fingerprint = msgspec.json.encode([METHOD_VERSION, self], order="deterministic")
        return hashlib.sha256(fingerprint).hexdigest()[:16]

    @property
    def signature(self) -> str:
        """The settings that differ from the defaults, the digest of them all, and the release."""
        values = (
            (field, getattr(getattr(self, section), field.name))
            for section, field in self.settings()
        )
        changed = [f"{field.name}:{value}" for field, value in values if value != field.default]
        return "|".join([*changed, f"digest:{self.digest}", f"version:{VERSION}"])
