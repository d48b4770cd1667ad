"""Every `sh` and `python` block of the docs runs, a page at a time, beside a copy of `data/`.

Each line of an `output` block must be one that the page's commands print.
"""

import os
import re
import shutil
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest

from aligner.cli.main import build_parser
from tests.cluster.helpers import Cluster

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^```(sh|python)\n(.*?)^```", re.MULTILINE | re.DOTALL)
OUTPUT = re.compile(r"^```output\n(.*?)^```", re.MULTILINE | re.DOTALL)


def program_for(text):
    """One process a page, so that its Python blocks share their names as in a notebook."""
    steps = [
        f"exec({code!r}, names)"
        if language == "python"
        else f"subprocess.run(['bash', '-euo', 'pipefail', '-c', {code!r}], check=True)"
        for language, code in BLOCK.findall(text)
    ]
    return "\n".join(["import subprocess", "names = {}", *steps])


@contextmanager
def environment_for(text):
    """A page that submits a job gets a cluster, in place of the one that its reader starts."""
    if any("aligner nightly" in code for _, code in BLOCK.findall(text)):
        with Cluster() as cluster:
            cluster.start_head("--num-cpus=2")
            yield cluster.env | {"RAY_API_SERVER_ADDRESS": cluster.dashboard}
    else:
        yield {}


@pytest.mark.parametrize(
    "page", [page for page in PAGES if BLOCK.search(page.read_text("utf-8"))], ids=lambda p: p.name
)
@pytest.mark.ray
def test_examples_run(page, tmp_path):
    for folder in ("data", "jobs"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    text = page.read_text("utf-8")
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    with environment_for(text) as environment:
        finished = subprocess.run(
            [sys.executable, "-c", program_for(text)],
            cwd=tmp_path,
            env=os.environ | environment | {"PATH": path},
            capture_output=True,
            text=True,
        )
    assert finished.returncode == 0, finished.stderr
    shown = "".join(OUTPUT.findall(text)).splitlines()
    assert [line for line in shown if line not in finished.stdout.splitlines()] == []


def without_blocks(page):
    return re.sub(r"```.*?```", "", page.read_text("utf-8"), flags=re.DOTALL)


def anchors_of(page):
    """As GitHub makes them from the headings."""
    headings = re.findall(r"^#+ (.*)", without_blocks(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", [*PAGES, ROOT / "CHANGELOG.md"], ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    def leads_somewhere(link):
        file, _, anchor = link.partition("#")
        target = page.parent / file if file else page
        return target.exists() and (not anchor or anchor in anchors_of(target))

    links = re.findall(r"\]\((?!https?:)([^)]+)", re.sub(r"`[^`\n]*`", "", without_blocks(page)))
    assert [link for link in links if not leads_somewhere(link)] == []


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text("utf-8")
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in readme] == []


def test_every_flag_in_the_prose_exists():
    (commands,) = (action.choices for action in build_parser()._actions if action.choices)
    flags = {flag for command in commands.values() for flag in command._option_string_actions}
    jobs = "".join(job.read_text("utf-8") for job in (ROOT / "jobs").glob("*.py"))
    named = (
        (page.name, flag)
        for page in PAGES
        for flag in re.findall(r"`(--[a-z0-9-]*[a-z0-9])[ `]", without_blocks(page))
    )
    assert [(page, flag) for page, flag in named if flag not in flags and flag not in jobs] == []
