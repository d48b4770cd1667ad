"""Kernels are compiled once for an installation, which says so once."""

import subprocess
import sys

import pytest

CALLEE = """
from aligner.core.compiled import kernel

@kernel
def floored(value):
    return max(value, 0, FLOOR)
"""
PROGRAM = """
import sys
sys.prefix = "."
import numpy as np
from aligner.core.compiled import kernel
from callee import floored

@kernel
def fill(values):
    for k in range(len(values)):
        values[k] = min(floored(values[k]), 3)

assert "numba" not in sys.modules
fill(values := np.arange(5.0))
print(*values, "numba.np.linalg" in sys.modules)
"""


@pytest.fixture
def run(tmp_path):
    def run(floor, folder):
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "callee.py").write_text(CALLEE.replace("FLOOR", floor))
        (tmp_path / folder / "program.py").write_text(PROGRAM)
        command = [sys.executable, f"{folder}/program.py"]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True)
        *values, compiled = done.stdout.split()
        return list(map(float, values)), compiled == "True", done.stderr.count("Compiling")

    return run


def test_machine_code_serves_a_copy_of_its_source_but_not_a_changed_callee(run):
    assert run("1.5", "first") == ([1.5, 1.5, 2, 3, 3], True, 1)
    assert run("1.5", "copy") == ([1.5, 1.5, 2, 3, 3], False, 0)
    assert run("2.5", "changed") == ([2.5, 2.5, 2.5, 3, 3], True, 0)
