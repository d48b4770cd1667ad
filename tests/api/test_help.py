"""What `--help` shows first, and that its examples are calls that the command takes."""

import re
import shlex
from pkgutil import iter_modules

import pytest

from aligner.cli import commands
from aligner.cli.main import build_parser


@pytest.fixture
def help_of(capsys, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")

    def printed(command):
        with pytest.raises(SystemExit, match="0"):
            build_parser().parse_args([command, "--help"])
        return capsys.readouterr().out

    return printed


def flags_by_group(text):
    groups = re.findall(r"^(\w.*):\n((?:  .*\n)+)", text, re.MULTILINE)
    flag = re.compile(r"^  (?:-\w(?: \w+)?, )?--([\w-]+)", re.MULTILINE)
    return {title: flags for title, lines in groups if (flags := flag.findall(lines))}


@pytest.mark.parametrize(
    ("command", "everyday"),
    [
        ("run", "help out pairing base reuse split preset config"),
        ("align", "help output format source-lang target-lang split preset config"),
        ("compare", "help out scorers trials first pairing base split config"),
    ],
)
def test_the_everyday_options_come_first_and_the_advanced_last(help_of, command, everyday):
    text = help_of(command)
    groups = flags_by_group(text)
    assert next(iter(groups.items())) == ("Everyday options", everyday.split())
    assert text[: text.index("  --config")].count("\n") < 45
    advanced = [title.startswith("Advanced") for title in groups]
    assert advanced == sorted(advanced)
    llm = [flag for flags in groups.values() for flag in flags if flag.startswith("llm")]
    assert groups["Advanced: an LLM as the scorer"] == llm


@pytest.mark.parametrize("command", [found.name for found in iter_modules(commands.__path__)])
def test_the_examples_are_valid_calls(help_of, command):
    examples = re.findall(rf"^  aligner ({command} .*)", help_of(command), re.MULTILINE)
    assert examples
    for example in examples:
        build_parser().parse_args(shlex.split(example))
