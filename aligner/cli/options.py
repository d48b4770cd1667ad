"""A flag for each setting, generated from the sections."""

import argparse
from collections.abc import Collection, Iterable
from typing import Any

from msgspec import inspect

from aligner.scorers.registry import SCORERS
from aligner.settings.loading import PAIR_SECTIONS
from aligner.settings.recipe import PRESETS
from aligner.settings.sections import Section
from aligner.tables.kinds import KINDS

# Keeps settings apart from a command's own arguments.
_PREFIX = "setting:"
_METAVARS = {"cache": "DIR", "weights": "FILE", "llm_base_url": "URL"}


def add_settings(
    parser: argparse.ArgumentParser,
    extra: Iterable[type[Section]] = (),
    without: Collection[str] = (),
    only: Collection[str] | None = None,
) -> None:
    """Add a group of flags for each section of the recipe, the runtime and `extra`."""
    group = parser.add_argument_group("Settings", "Flags override the file, and both the preset.")
    _add(group, "preset", choices=list(PRESETS), help="the settings to start from")
    _add(group, "config", metavar="FILE.toml", help="a file of settings, named as these flags")
    for section in (*PAIR_SECTIONS, *extra):
        group = parser.add_argument_group(section.__name__)
        for field in fields_of(section):
            if field.name not in without and (only is None or field.name in only):
                _add(group, field.name, help=_help(field), **_form(field.type, field.name))


def add_link_filters(parser: argparse._ActionsContainer) -> None:
    parser.add_argument(
        "--min-confidence",
        type=float,
        default=0,
        metavar="X",
        help="leave out links with a lower score, unless they are corrected",
    )
    for flag, text in (
        ("--only", f"keep only links of these kinds: {', '.join(KINDS)}"),
        ("--without", "leave out links of these kinds"),
    ):
        parser.add_argument(
            flag, action="extend", type=split_commas, default=[], metavar="KIND,KIND", help=text
        )


def settings_of(arguments: argparse.Namespace) -> dict[str, Any]:
    """The settings that were given, as keywords for the API, which converts and checks them."""
    given = vars(arguments).items()
    return {name.removeprefix(_PREFIX): value for name, value in given if name.startswith(_PREFIX)}


def fields_of(section: type[Section]) -> tuple[inspect.Field, ...]:
    struct = inspect.type_info(section)
    assert isinstance(struct, inspect.StructType)
    return struct.fields


def _add(group: argparse._ArgumentGroup, name: str, **form: Any) -> None:
    flag = "--" + name.replace("_", "-")
    group.add_argument(flag, dest=_PREFIX + name, default=argparse.SUPPRESS, **form)


def _help(field: inspect.Field) -> str:
    assert isinstance(field.type, inspect.Metadata) and field.type.extra_json_schema
    plain = isinstance(field.default, str | int | float) and field.default is not False
    default = f" (default: {'on' if field.default is True else field.default})" if plain else ""
    return (field.type.extra_json_schema["description"] + default).replace("%", "%%")


def _form(kind: inspect.Type, name: str) -> dict[str, Any]:
    if name == "scorer":
        return {"choices": list(SCORERS)}
    match kind:
        case inspect.Metadata():
            return _form(kind.type, name)
        case inspect.UnionType():
            given = (one for one in kind.types if not isinstance(one, inspect.NoneType))
            return _form(next(given), name)
        case inspect.BoolType():
            return {"action": argparse.BooleanOptionalAction}
        case inspect.LiteralType():
            return {"choices": kind.values, "type": type(kind.values[0])}
        case inspect.CollectionType():
            return {"action": "extend", "type": split_commas, "metavar": "A,B"}
        case inspect.IntType():
            return {"type": int, "metavar": "N"}
        case inspect.FloatType():
            return {"type": float, "metavar": "X"}
    return {"metavar": _METAVARS.get(name, "NAME")}


def split_commas(values: str) -> list[str]:
    return [value.strip() for value in values.split(",") if value.strip()]
