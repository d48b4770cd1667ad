"""The tables of docs/settings.md, from the flags. Running this module rewrites them."""

import argparse
from pathlib import Path

from aligner.api.settings import CORPUS_SECTIONS
from aligner.cli.options import add_settings
from aligner.core.recipe import PRESETS

PAGE = Path(__file__).parents[2] / "docs" / "settings.md"
MARK = "<!-- The rest is written by `python tests/api/settings_page.py`. -->\n"


def tables():
    lines = ["", "## Presets", "", "| Preset | Sets |", "|---|---|"]
    for name, settings in PRESETS.items():
        sets = ", ".join(f"`{key}` {value}" for key, value in settings.items())
        lines.append(f"| `{name}` | {sets or 'nothing'} |")
    parser = argparse.ArgumentParser()
    add_settings(parser, CORPUS_SECTIONS)
    # After the positional arguments, --help, and --preset with --config.
    for group in parser._action_groups[3:]:
        lines += ["", f"## {group.title}", "", "| Flag | Value | Meaning |", "|---|---|---|"]
        for action in group._group_actions:
            flags = ", ".join(f"`{flag}`" for flag in action.option_strings)
            values = ", ".join(f"`{choice}`" for choice in action.choices or ()) or action.metavar
            meaning = (action.help % {}).replace("|", r"\|").replace("~", r"\~")
            lines.append(f"| {flags} | {values or ''} | {meaning} |")
    return "\n".join(lines) + "\n"


def page():
    return PAGE.read_text("utf-8").partition(MARK)[0] + MARK + tables()


if __name__ == "__main__":
    PAGE.write_text(page(), "utf-8")
