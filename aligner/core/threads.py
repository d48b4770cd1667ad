"""Share independent work among the threads that this process may use."""

import os
import threading
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from typing import TypeVar

from threadpoolctl import ThreadpoolController

Item = TypeVar("Item")
Result = TypeVar("Result")

# With more, short kernels would mostly wait for the interpreter.
_MOST_THREADS = 8
# Held while the threads are at work, so that nested and simultaneous calls do not add more.
_busy = threading.Lock()


def in_threads(
    function: Callable[[Item], Result],
    items: Iterable[Item],
    *,
    worthwhile: bool = True,
    most: int | None = _MOST_THREADS,
) -> list[Result]:
    """`map`, for work in kernels and NumPy. It is worthwhile from a millisecond an item.

    Each matrix product in it has one thread, so that it rounds alike on any number of cores.
    """
    items = list(items)
    wanted = min(len(items), most or len(items)) if worthwhile else 1
    if (allowed := _allowance()) == 1 or not _busy.acquire(blocking=False):
        return list(map(function, items))
    try:
        with _libraries().limit(limits=1):
            if wanted <= 1:
                return list(map(function, items))
            with ThreadPoolExecutor(min(wanted, allowed)) as pool:
                return list(pool.map(function, items))
    finally:
        _busy.release()


def blocks(count: int, size: int) -> list[slice]:
    """They do not depend on the number of threads, so neither does any rounding."""
    return [slice(first, min(first + size, count)) for first in range(0, count, size)]


def _allowance() -> int:
    """Ray sets OMP_NUM_THREADS to the CPUs that a task holds."""
    asked = os.environ.get("OMP_NUM_THREADS", "").partition(",")[0].strip()
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(int(asked) or 1, cores or 1) if asked.isdecimal() else cores or 1


@cache
def _libraries() -> ThreadpoolController:
    return ThreadpoolController().select(user_api="blas")
