"""Imports run one way, and the heavy libraries each stay in their part."""

import ast
import re
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parent.parent
PACKAGE = ROOT / "aligner"
OWNERS = {
    "ray": {"cluster"},
    "torch": {"scorers", "training"},
    "openai": {"scorers"},
    "jobs": set(),
}


def imports():
    for path in PACKAGE.glob("*/**/*.py"):
        part = path.relative_to(PACKAGE).parts[0]
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.ImportFrom):
                yield path.name, part, node.module.split(".")
            elif isinstance(node, ast.Import):
                yield from ((path.name, part, alias.name.split(".")) for alias in node.names)


def test_imports_run_down_the_table_in_the_docs():
    page = (ROOT / "docs/architecture.md").read_text("utf-8")
    order = re.findall(r"^\| `aligner/(\w+)/` \|", page, re.MULTILINE)
    assert set(order) == {path.parent.name for path in PACKAGE.glob("*/__init__.py")}
    upward = [
        (file, part, name)
        for file, part, name in imports()
        if name[0] == "aligner" and (len(name) == 1 or order.index(name[1]) < order.index(part))
    ]
    assert upward == []


def test_heavy_libraries_stay_in_their_part():
    strays = [found for found in imports() if found[1] not in OWNERS.get(found[2][0], [found[1]])]
    assert strays == []


def test_importing_and_asking_for_help_load_nothing_heavy():
    program = (
        "import sys, aligner; from aligner.cli.main import build_parser; build_parser();"
        "print(*{'torch', 'ray', 'numpy', 'polars'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True).split() == []
