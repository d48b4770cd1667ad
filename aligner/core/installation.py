"""Where an installation keeps what it derives from its own files, to start faster next time."""

import os
import sys
from pathlib import Path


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
