"""A flag for each setting, generated from the sections, in the groups that `--help` shows."""

import argparse
import textwrap
from collections.abc import Collection, Iterable
from typing import Any

from msgspec import inspect

from aligner.scorers.registry import SCORERS
from aligner.settings import sections
from aligner.settings.loading import PAIR_SECTIONS
from aligner.settings.recipe import PRESETS
from aligner.settings.sections import Section
from aligner.tables.kinds import KINDS

# Keeps settings apart from a command's own arguments.
_PREFIX = "setting:"
_METAVARS = {"cache": "DIR", "weights": "FILE", "llm_base_url": "URL"}

_EVERYDAY = "Everyday options"
REPEATED_RUNS = "Repeated runs"
_LLM = "Advanced: an LLM as the scorer"
_EVERYDAY_SETTINGS = ("pairing", "base", "reuse", "split")
# In the order of the help. A section says what a change makes stale, a group what a user looks for.
_GROUPS: dict[str, tuple[type[Section], ...]] = {
    _EVERYDAY: (),
    "Reading the texts": (sections.Reading, sections.Pairing, sections.Discovery),
    "Hardware and cache": (sections.Runtime, sections.Workers),
    REPEATED_RUNS: (sections.Retention,),
    "Advanced: another model or decoder": (sections.Model, sections.Decoding),
    "Advanced: the decoders window and follow": (sections.Window,),
    "Advanced: several scorers": (sections.Combination,),
    _LLM: (),
}


def introduce(parser: argparse.ArgumentParser, usage: str, *examples: str) -> None:
    """Start the help with a short usage and examples, in place of a screen of flags."""
    parser.usage = f"%(prog)s {usage} [options]"
    parser.formatter_class = argparse.RawDescriptionHelpFormatter
    # argparse has no public way to its first two groups, which take what is added to the parser.
    parser._positionals.title, parser._optionals.title = "Arguments", _EVERYDAY
    lines = [textwrap.fill(parser.description or "", 78), "", "Examples:"]
    parser.description = "\n".join(lines + [f"  %(prog)s {example}" for example in examples])


def add_settings(
    parser: argparse.ArgumentParser,
    extra: Iterable[type[Section]] = (),
    without: Collection[str] = (),
    only: Collection[str] | None = None,
) -> dict[str, argparse._ArgumentGroup]:
    """Add the flags of the recipe, the runtime and `extra`, and return the groups by title."""
    groups = {
        title: parser._optionals if title == _EVERYDAY else parser.add_argument_group(title)
        for title in _GROUPS
    }
    offered = {
        field.name: (section, field)
        for section in (*PAIR_SECTIONS, *extra)
        for field in fields_of(section)
        if field.name not in without and (only is None or field.name in only)
    }
    first = [name for name in _EVERYDAY_SETTINGS if name in offered]
    for name in dict.fromkeys([*first, *offered]):
        section, field = offered[name]
        _add(groups[_group_of(name, section)], name, help=_help(field), **_form(field.type, name))
    presets = "fast gives up a little accuracy for speed; paper is the paper's window method"
    _add(
        groups[_EVERYDAY],
        "preset",
        choices=list(PRESETS),
        # A preset chooses the model's depth and the decoder, so other commands do not show it.
        help=presets if "layers" in offered else argparse.SUPPRESS,
    )
    _add(
        groups[_EVERYDAY],
        "config",
        metavar="FILE.toml",
        help="a file of settings, named as these flags; a flag overrides the file",
    )
    return groups


def _group_of(name: str, section: type[Section]) -> str:
    if name in _EVERYDAY_SETTINGS:
        return _EVERYDAY
    if name.startswith("llm_"):
        return _LLM
    return next(title for title, members in _GROUPS.items() if section in members)


def add_link_filters(parser: argparse._ActionsContainer) -> None:
    parser.add_argument(
        "--min-confidence",
        type=float,
        default=0,
        metavar="X",
        help="leave out links that score below X (0 to 1), unless an editor decided them",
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
