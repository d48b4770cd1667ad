"""Check that every dependency has a wheel wherever aligner is meant to run. It needs PyPI.

python jobs/check_wheels.py
"""

import os
import subprocess
import sys
from itertools import product
from pathlib import Path

ROOT = Path(__file__).parent.parent
PLATFORMS = (
    "x86_64-manylinux_2_28",
    "aarch64-manylinux_2_28",
    "aarch64-apple-darwin",
    "x86_64-pc-windows-msvc",
)
PYTHONS = ("3.11", "3.12", "3.13")
MACOS = "14.0"
# The ranges that `pip install .` reads, and the pins that `make install` and the clusters do.
FILES = ("pyproject.toml", "requirements.txt")


def resolves(file: str, platform: str, python: str) -> bool:
    command = [sys.executable, "-m", "uv", "pip", "compile", "--quiet", "--only-binary=:all:"]
    command += [file, f"--python-platform={platform}", f"--python-version={python}"]
    environment = os.environ | {"MACOSX_DEPLOYMENT_TARGET": MACOS}
    finished = subprocess.run(command, cwd=ROOT, env=environment, stdout=subprocess.DEVNULL)
    print(f"{file}, {platform}, Python {python}: {'FAILS' if finished.returncode else 'resolves'}")
    return not finished.returncode


if __name__ == "__main__":
    results = [resolves(*case) for case in product(FILES, PLATFORMS, PYTHONS)]
    sys.exit(0 if all(results) else 1)
