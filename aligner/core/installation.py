"""Where an installation keeps what it derives from its own files, to start faster next time."""

import hashlib
import logging
import os
import sys
from contextlib import suppress
from functools import cache
from pathlib import Path

from aligner.core import VERSION

log = logging.getLogger(__name__)

_KERNELS = "aligner-kernels", VERSION


def derived_folder(*names: str) -> Path:
    caches = Path(sys.prefix, ".cache")
    try:
        # Windows calls every folder writable until one tries.
        caches.mkdir(exist_ok=True)
        writable = os.access(caches, os.W_OK)
    except OSError:
        writable = False
    if not writable:
        caches = Path(os.environ.get("XDG_CACHE_HOME") or "~/.cache").expanduser()
    return caches.joinpath(*names)


@cache
def kernel_folder(sources: Path) -> Path:
    """For the machine code of a folder's kernels, by its whole content and not by its path.

    A Ray job runs from a new copy of the package each time. And numba alone would not notice a
    change in a function that a kernel calls in another file.
    """
    files = [Path(__file__).with_name("compiler.py"), *sorted(sources.glob("*.py"))]
    digest = hashlib.sha256(b"".join(path.read_bytes() for path in files))
    return derived_folder(*_KERNELS, digest.hexdigest()[:16])


def announce_compiling() -> None:
    """Once for an installation: by the process that makes the folder for the machine code."""
    with suppress(OSError):
        derived_folder(*_KERNELS).mkdir(parents=True)
        log.warning("Compiling for this processor. That takes a few seconds, and only this once.")
