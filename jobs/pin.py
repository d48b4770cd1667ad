"""Write the installed version of each dependency to requirements.txt and requirements-dev.txt."""

import tomllib
from collections.abc import Iterable
from importlib import metadata
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).parent.parent
# Torch pins these itself, and which of them there are depends on the platform.
_GPU_LIBRARIES = ("nvidia-", "cuda-", "triton")


def closure(requirements: Iterable[str]) -> set[str]:
    waiting = [Requirement(text) for text in requirements]
    seen: set[tuple[str, str]] = set()
    while waiting:
        requirement = waiting.pop()
        name = canonicalize_name(requirement.name)
        for extra in {"", *requirement.extras}:
            if (name, extra) not in seen and not name.startswith(_GPU_LIBRARIES):
                seen.add((name, extra))
                needs = map(Requirement, metadata.requires(name) or [])
                waiting += [n for n in needs if not n.marker or n.marker.evaluate({"extra": extra})]
    return {name for name, _ in seen}


def write(file: str, names: set[str], declared: Iterable[str]) -> None:
    markers = {
        canonicalize_name(one.name): f"; {one.marker}"
        for one in map(Requirement, declared)
        if one.marker
    }
    pins = [
        f"{name}=={metadata.version(name).partition('+')[0]}{markers.get(name, '')}\n"
        for name in map(canonicalize_name, sorted(names))
    ]
    (ROOT / file).write_text("".join(["# Written by `make pins`.\n", *pins]))


def main() -> None:
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))
    needed, dev = project["project"]["dependencies"], project["dependency-groups"]["dev"]
    write("requirements.txt", closure(needed), needed)
    write("requirements-dev.txt", closure(dev) - closure(needed), dev)


if __name__ == "__main__":
    main()
