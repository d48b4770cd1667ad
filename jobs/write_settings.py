"""Write what follows from the settings' sections: their manual page and their typed keywords."""

import argparse
from pathlib import Path

from msgspec import inspect

from aligner.cli.options import add_settings, fields_of
from aligner.settings.loading import CORPUS_SECTIONS, PAIR_SECTIONS
from aligner.settings.recipe import PRESETS, Recipe
from aligner.settings.sections import Section

ROOT = Path(__file__).parent.parent
PAGE, KEYWORDS = ROOT / "docs/settings.md", ROOT / "aligner/settings/keywords.py"
_MARK = "The rest is written by `python jobs/write_settings.py`."

# Keywords that take more than their field holds.
_WIDER = {"scorer": "str | Encoder"} | dict.fromkeys(
    ("model", "weights", "cache"), "Location | None"
)
_PLAIN = {
    inspect.NoneType: "None",
    inspect.BoolType: "bool",
    inspect.IntType: "int",
    inspect.FloatType: "float",
    inspect.StrType: "str",
    inspect.VarTupleType: "Sequence[str]",
}


def page() -> str:
    lines = ["", "## Presets", "", "| Preset | Sets |", "|---|---|"]
    for name, settings in PRESETS.items():
        sets = ", ".join(f"`--{key} {value}`" for key, value in settings.items())
        lines.append(f"| `{name}` | {sets or 'nothing'} |")
    realigning = {"preset", *(field.name for _, field in Recipe.settings())}
    for title, group in add_settings(
        argparse.ArgumentParser(add_help=False), CORPUS_SECTIONS
    ).items():
        lines += [
            "",
            f"## {title}",
            "",
            "| Flag | Value | Meaning | Aligns again |",
            "|---|---|---|---|",
        ]
        for action in group._group_actions:
            flag = action.option_strings[0]
            values = ", ".join(f"`{choice}`" for choice in action.choices or ()) or action.metavar
            meaning = (str(action.help) % {}).replace("|", r"\|").replace("~", r"\~")
            again = "yes" if flag[2:].replace("-", "_") in realigning else ""
            lines.append(f"| `{flag}` | {values or ''} | {meaning} | {again} |")
    return _rewritten(PAGE, f"<!-- {_MARK} -->\n", lines)


def keywords() -> str:
    presets = ", ".join(f'"{name}"' for name in PRESETS)
    lines = ["class PairKeywords(TypedDict, total=False):", f"    preset: Literal[{presets}]"]
    lines += ["    config: Location | None", *_annotations(PAIR_SECTIONS), "", ""]
    lines += ["class CorpusKeywords(PairKeywords, total=False):", *_annotations(CORPUS_SECTIONS)]
    return _rewritten(KEYWORDS, f"# {_MARK}\n", lines)


def _annotations(sections: tuple[type[Section], ...]) -> list[str]:
    fields = (field for section in sections for field in fields_of(section))
    return [f"    {field.name}: {_WIDER.get(field.name) or _hint(field.type)}" for field in fields]


def _hint(kind: inspect.Type) -> str:
    match kind:
        case inspect.Metadata():
            return _hint(kind.type)
        case inspect.UnionType():
            return " | ".join(map(_hint, kind.types))
        case inspect.LiteralType():
            return "Literal[" + ", ".join(f'"{value}"' for value in kind.values) + "]"
    return _PLAIN[type(kind)]


def _rewritten(path: Path, mark: str, lines: list[str]) -> str:
    return path.read_text("utf-8").partition(mark)[0] + mark + "\n".join(lines) + "\n"


if __name__ == "__main__":
    PAGE.write_text(page(), "utf-8")
    KEYWORDS.write_text(keywords(), "utf-8")
