"""A digest of the code that reads input and finds chapters, so that nobody must raise a number."""

import hashlib
import os
import re
import sys
from contextlib import suppress
from functools import cache
from pathlib import Path

_PACKAGE = Path(__file__).parent.parent
_READERS = (
    "text",
    "corrections",
    "core/files.py",
    "corpus/gold_units.py",
    "evaluation/gold.py",
    "evaluation/link_groups.py",
    "evaluation/mended_gold.py",
    "tables/chapters.py",
    "tables/kinds.py",
    "tables/sections.py",
)
_IMPORT = re.compile(rb"^\s*(?:from (\w+)[\w.]* import |import (\w+)[\w.]*(?: as \w+)?\r?$)", re.M)
# These carry text, and decide nothing about it.
_CARRIERS = {"aligner", "msgspec", "pyarrow", *sys.stdlib_module_names}


@cache
def readers_digest(package: Path = _PACKAGE) -> str:
    """Of their files, and of the versions of the libraries that they import."""
    digest, modules = hashlib.sha256(), set[str]()
    for top in (package / name for name in _READERS):
        for path in sorted([top, *top.rglob("*")]):
            if path.is_file() and path.suffix != ".pyc" and not path.name.startswith("."):
                digest.update(data := path.read_bytes())
                modules.update(b"".join(found).decode() for found in _IMPORT.findall(data))
    digest.update(repr(_releases(modules - _CARRIERS)).encode())
    return digest.hexdigest()[:16]


def _releases(modules: set[str]) -> list[str]:
    """By the names of their metadata folders, since importlib.metadata would double a quiet run."""
    installed: dict[str, str] = {}
    for folder in sys.path:
        with suppress(OSError):
            for name in os.listdir(folder):
                if name.endswith(".dist-info"):
                    installed.setdefault(name.partition("-")[0].lower(), name)
    wanted = [module.lower() for module in modules]
    return sorted(name for key, name in installed.items() if any(one in key for one in wanted))
