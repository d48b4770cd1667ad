"""numba, arranged to compile fast and to start fast. Only this file uses its private parts.

Left alone, it optimises each function three times and makes machine code of it, even of one that
only other kernels call. Then it does all that again inside each caller.
"""

import operator
from collections.abc import Callable
from functools import reduce
from pathlib import Path
from types import FunctionType
from typing import Any

from llvmlite import binding
from numba.core import caching, codegen, compiler, registry, types
from numba.core.runtime.nrt import rtsys
from numba.core.typing.templates import signature
from numba.extending import intrinsic

from aligner.core.installation import announce_compiling, kernel_folder

_OPTIONS = {"nopython": True, "fastmath": True, "error_model": "numpy", "no_cfunc_wrapper": True}
# How the name begins of the function that unpacks Python's arguments. It is long, and runs once.
_WRAPPER = "_ZN7cpython"


def for_python(function: Callable[..., Any], allocates: bool) -> Any:
    options = _OPTIONS | {"_nrt": allocates, "nogil": True}
    dispatcher: Any = registry.CPUDispatcher(function, {}, options, _WholeCompiler)
    dispatcher._cache = _Cache(function)
    return dispatcher


def for_kernels(function: Callable[..., Any], allocates: bool) -> Any:
    options = _OPTIONS | {"_nrt": allocates, "no_cpython_wrapper": True}
    return _Callee(function, {}, options, _PartCompiler)


class _Library(codegen.JITCodeLibrary):
    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout


class _Part(_Library):
    """The code of a callee, which becomes machine code only inside its callers."""

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True


class _Whole(_Library):
    """A kernel with all that it calls, optimised in one pass."""

    def _optimize_final_module(self) -> None:
        for function in self._final_module.functions:
            if function.linkage == binding.Linkage.linkonce_odr:
                function.linkage = binding.Linkage.internal
            elif function.name.startswith(_WRAPPER):
                function.add_function_attribute("noinline")
                function.add_function_attribute("optnone")
        if any(function.name == "NRT_decref" for function in self._final_module.functions):
            # numba's first pass drops reference counts that would keep loops from being vectorised.
            super()._optimize_final_module()
            return
        passes, builder = self._codegen._module_pass_manager()
        passes.run(self._final_module, builder)


class _WholeCompiler(compiler.Compiler):
    library: type[_Library] = _Whole

    def compile_extra(self, function: Any) -> Any:
        state = self.state
        state.library = self.library(state.targetctx.codegen(), function.__qualname__)
        state.library.enable_object_caching()
        if not state.flags.nrt:
            function = FunctionType(function.__code__, function.__globals__ | _BUILTINS)
        return super().compile_extra(function)


class _PartCompiler(_WholeCompiler):
    library = _Part

    def compile_extra(self, function: Any) -> Any:
        # Callers need only something to know it by.
        self.state.targetctx.get_executable = lambda *_: object()
        return super().compile_extra(function)


class _Callee(registry.CPUDispatcher):
    def add_overload(self, result: Any) -> None:
        self.overloads[tuple(result.signature.args)] = result


def _extreme(beats: Callable[[Any, Any], bool]) -> Any:
    """`min` or `max` of numbers. numba's own compile a function for each mix of types."""

    def pick(typing_context: Any, *given: Any) -> Any:
        common = typing_context.unify_types(*given)

        def generate(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
            compare = context.get_function(beats, signature(types.boolean, common, common))
            values = [
                context.cast(builder, builder.extract_value(arguments[0], place), kind, common)
                for place, kind in enumerate(given)
            ]
            return reduce(lambda a, b: builder.select(compare(builder, (b, a)), b, a), values)

        if isinstance(common, types.Number):
            return common(types.StarArgTuple.from_types(given)), generate
        return None

    return intrinsic(pick)


_BUILTINS = {"min": _extreme(operator.lt), "max": _extreme(operator.gt)}


class _ByContent(caching.InTreeCacheLocator):
    def __init__(self, function: Callable[..., Any], file: str) -> None:
        super().__init__(function, file)
        self._cache_path = str(kernel_folder(Path(file).parent))

    def ensure_cache_path(self) -> None:
        announce_compiling()
        super().ensure_cache_path()


class _Files(caching.CompileResultCacheImpl):
    _locator_classes: Any = (_ByContent,)


class _Cache(caching.FunctionCache):
    _impl_class = _Files

    def load_overload(self, given: Any, context: Any) -> Any:
        # numba would first import all that it can compile, which takes longer than a short pair.
        rtsys.initialize(context)
        with self._guard_against_spurious_io_errors():
            return self._load_overload(given, context)
