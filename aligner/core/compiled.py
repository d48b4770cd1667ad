"""Compile a loop over arrays on first use, and keep the machine code for later starts."""

from collections.abc import Callable
from functools import cached_property, update_wrapper
from pathlib import Path
from typing import Any, TypeVar, cast

from aligner.core.installation import kernel_folder

Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(function: Function) -> Function:
    """Plain loops, which fill the arrays that they are given and return only numbers.

    Without arrays of its own to keep count of, it compiles and runs faster than with `compiled`.
    """
    return cast(Function, _Kernel(function, allocates=False))


def compiled(function: Function) -> Function:
    """May make and return arrays. Each NumPy function in it takes tenths of a second to compile."""
    return cast(Function, _Kernel(function, allocates=True))


class _Kernel:
    """Imports numba only when it is called, which many a command never does."""

    def __init__(self, function: Callable[..., Any], allocates: bool) -> None:
        update_wrapper(self, function)
        # Now, while the files still hold the code that was imported.
        kernel_folder(Path(function.__code__.co_filename).parent)
        self._definition = function, allocates

    def __call__(self, *arguments: Any) -> Any:
        return self._for_python(*arguments)

    @cached_property
    def _for_python(self) -> Any:
        from aligner.core.compiler import for_python

        return for_python(*self._definition)

    @cached_property
    def _for_kernels(self) -> Any:
        from aligner.core.compiler import for_kernels

        return for_kernels(*self._definition)

    @property
    def _numba_type_(self) -> Any:
        return self._for_kernels._numba_type_
