"""A wheel holds all that the product needs, away from the checkout."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent


def files_in(package):
    found = (path for path in package.rglob("*") if path.is_file())
    return {path.relative_to(package) for path in found if "__pycache__" not in path.parts}


@pytest.mark.ray
def test_a_wheel_runs_the_main_job_and_the_report(tmp_path):
    source, site = tmp_path / "source", tmp_path / "site"
    shutil.copytree(ROOT / "aligner", source / "aligner")
    for name in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, source)
    install = [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps", "--no-index"]
    subprocess.run([*install, "--no-build-isolation", "--target", site, source], check=True)
    assert files_in(site / "aligner") == files_in(ROOT / "aligner")

    program = f"""
import aligner
assert aligner.__file__.startswith({str(site)!r})
assert not aligner.run({str(ROOT / "data/corpus.csv")!r}, "out").failed
aligner.write_report("out", "report")
"""
    environment = os.environ | {"PYTHONPATH": str(site)}
    subprocess.run([sys.executable, "-c", program], cwd=tmp_path, env=environment, check=True)
    assert "clocks" in (tmp_path / "report/index.html").read_text("utf-8")
