"""Every `sh` and `python` block of the docs runs, a page at a time, beside a copy of `data/`."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^```(sh|python)\n(.*?)^```", re.MULTILINE | re.DOTALL)


def program_for(page):
    """One process a page, so that its Python blocks share their names as in a notebook."""
    steps = [
        f"exec({code!r}, names)"
        if language == "python"
        else f"subprocess.run(['bash', '-euo', 'pipefail', '-c', {code!r}], check=True)"
        for language, code in BLOCK.findall(page.read_text("utf-8"))
    ]
    return "\n".join(["import subprocess", "names = {}", *steps])


@pytest.mark.parametrize(
    "page", [page for page in PAGES if BLOCK.search(page.read_text("utf-8"))], ids=lambda p: p.name
)
@pytest.mark.ray
def test_examples_run(page, tmp_path):
    for folder in ("data", "jobs"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    finished = subprocess.run(
        [sys.executable, "-c", program_for(page)],
        cwd=tmp_path,
        env=os.environ | {"PATH": path},
        capture_output=True,
        text=True,
    )
    assert finished.returncode == 0, finished.stderr


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    text = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text("utf-8"), flags=re.DOTALL)
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", text)
    assert [target for target in targets if not (page.parent / target).exists()] == []
