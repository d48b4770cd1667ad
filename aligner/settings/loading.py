"""Flat settings, from keywords and a TOML file, checked and sorted into their sections."""

import difflib
import os
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, TypeVar

from msgspec.structs import fields

from aligner.core.encoder import Encoder
from aligner.core.errors import InputError, UsageError
from aligner.core.files import decode_text, read_bytes
from aligner.core.locations import Location, is_uri
from aligner.settings.recipe import Recipe
from aligner.settings.sections import (
    OWN_ENCODER,
    Discovery,
    Pairing,
    Retention,
    Runtime,
    Section,
    Workers,
    checked,
)

S = TypeVar("S", bound=Section)

RECIPE_SECTIONS: tuple[type[Section], ...] = tuple(
    type(field.default) for field in fields(Recipe) if isinstance(field.default, Section)
)
PAIR_SECTIONS: tuple[type[Section], ...] = (*RECIPE_SECTIONS, Runtime)
# Only a corpus has use for these. One pair accepts them, so that one file serves every command.
CORPUS_SECTIONS: tuple[type[Section], ...] = (Pairing, Discovery, Workers, Retention)
SECTIONS = PAIR_SECTIONS + CORPUS_SECTIONS

# In a settings file, these are relative to that file.
_PATHS = ("cache", "weights")
# So are these, unless nothing is there and they name a model on Hugging Face.
_PATHS_OR_NAMES = ("model",)


@dataclass(frozen=True)
class Settings:
    recipe: Recipe
    # The settings that were given and are not the recipe's.
    others: Mapping[str, Any]
    # What the user passed as the scorer, in place of a name.
    encoder: Encoder | None = None

    @property
    def runtime(self) -> Runtime:
        return self.section(Runtime)

    def section(self, kind: type[S]) -> S:
        names = kind.__struct_fields__
        return kind(**{name: value for name, value in self.others.items() if name in names})


def load_settings(keywords: Mapping[str, Any]) -> Settings:
    """Keywords override the file that `config` names, and both override the preset."""
    recipe, others = {}, {}
    known = {field.name: (kind, field) for kind in SECTIONS for field in fields(kind)}
    given = flat_settings(keywords)
    encoder = _take_encoder(given)
    for name, value in given.items():
        if name == "preset" or known[name][0] in RECIPE_SECTIONS:
            recipe[name] = value
        else:
            others[name] = checked(known[name][1], value)
    return Settings(Recipe.from_settings(recipe), others, encoder)


def _take_encoder(settings: dict[str, Any]) -> Encoder | None:
    scorer = settings.get("scorer", "")
    if isinstance(scorer, str) and scorer != OWN_ENCODER:
        return None
    if isinstance(scorer, str | type) or not hasattr(scorer, "encode"):
        raise UsageError(
            f"The scorer cannot be {scorer!r}. Give a name such as labse, or from Python an "
            "object with a method encode(sentences)."
        )
    if settings.get("model") or settings.get("layers"):
        raise UsageError("Your own encoder takes no model, layers or fast preset. Leave them out.")
    settings["scorer"] = OWN_ENCODER
    return scorer


def flat_settings(keywords: Mapping[str, Any]) -> dict[str, Any]:
    """The keywords, with the content of the settings file in place of `config`."""
    given = {
        name: os.fspath(value) if isinstance(value, os.PathLike) else value
        for name, value in keywords.items()
    }
    config = given.pop("config", None)
    _check_names(given)
    return given if config is None else _read_config(config) | given


def _read_config(path: Location) -> dict[str, Any]:
    name = os.fspath(path)
    try:
        table = tomllib.loads(decode_text(read_bytes(path), name))
    except InputError as error:
        raise UsageError(str(error)) from None
    except tomllib.TOMLDecodeError as error:
        raise UsageError(
            f'{name} is not valid TOML: {error}. Write a line a setting, as in preset = "fast".'
        ) from None
    settings = {}
    for written, value in table.items():
        if (key := written.replace("-", "_")) in settings:
            raise UsageError(f"{name} sets {key} twice. Remove one of the lines.")
        settings[key] = value
        if isinstance(value, dict):
            raise UsageError(f"{name} has a table [{key}]. Settings are flat: remove that line.")
        if key in _PATHS + _PATHS_OR_NAMES and isinstance(value, str) and not is_uri(value):
            beside = os.path.join(os.path.dirname(name), os.path.expanduser(value))
            if key in _PATHS or os.path.exists(beside):
                settings[key] = beside
    _check_names(settings, f" in {name}")
    return settings


def _check_names(settings: Mapping[str, Any], where: str = "") -> None:
    known = ["preset", *(name for kind in SECTIONS for name in kind.__struct_fields__)]
    for name in settings:
        if name not in known:
            nearest = difflib.get_close_matches(name, known, 1, 0)[0]
            raise UsageError(f"There is no setting {name!r}{where}. Did you mean {nearest!r}?")
