"""Compile a loop over arrays on first use, and keep the machine code for later starts."""

import hashlib
import logging
import sys
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

from numba import njit
from numba.core import caching, config

from aligner.core.installation import derived_folder

log = logging.getLogger(__name__)

Function = TypeVar("Function", bound=Callable[..., Any])


def compiled(function: Function) -> Function:
    # numba has the locator as a global setting only, and the user's program may use numba too.
    usual, config.CACHE_LOCATOR_CLASSES = config.CACHE_LOCATOR_CLASSES, f"{__name__}.ByContent"  # type: ignore[attr-defined]
    try:
        return njit(function, cache=True, nogil=True, fastmath=True, error_model="numpy")
    finally:
        config.CACHE_LOCATOR_CLASSES = usual  # type: ignore[attr-defined]


class ByContent(caching.InTreeCacheLocator):
    """Finds machine code by the content of a kernel's whole folder, not by its path.

    A Ray job runs from a new copy of the package each time. And numba alone would not notice a
    change in a function that a kernel calls in another file.
    """

    def __init__(self, function: Callable[..., Any], file: str) -> None:
        super().__init__(function, file)
        self._cache_path = _cache_folder(Path(file).parent)


@cache
def _cache_folder(sources: Path) -> str:
    content = b"".join(
        path.read_bytes() for path in [Path(__file__), *sorted(sources.glob("*.py"))]
    )
    folder = derived_folder("aligner-kernels", hashlib.sha256(content).hexdigest()[:16])
    if not folder.exists() and sys.stderr.isatty():
        log.warning("Compiling for this processor, once.")
    return str(folder)
