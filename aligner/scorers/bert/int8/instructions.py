"""The processor's widest way to multiply small integers, as numba sees it."""

import platform
from typing import NamedTuple

from numba.core import codegen, config


class Instructions(NamedTuple):
    # LLVM's name for the instruction that adds four products of bytes to each 32-bit lane. Without
    # one, the numbers are widened to 16 bits: the older byte instructions would overflow.
    dot: str | None
    lanes: int
    registers: int
    # Added to each weight where the instruction takes one factor unsigned.
    offset: int = 0


def choose(features: set[str]) -> Instructions:
    if "+avx512vnni" in features:
        return Instructions("llvm.x86.avx512.vpdpbusd.512", 16, 32, 128)
    if "+avxvnni" in features:
        return Instructions("llvm.x86.avx512.vpdpbusd.256", 8, 16, 128)
    if "+avx512bw" in features:
        return Instructions(None, 16, 32)
    if "+dotprod" in features:
        return Instructions("llvm.aarch64.neon.sdot.v4i32.v16i8", 4, 32)
    if platform.machine().lower() in ("aarch64", "arm64"):
        return Instructions(None, 4, 32)
    return Instructions(None, 8, 16)


def _features() -> set[str]:
    asked = config.CPU_FEATURES  # type: ignore[attr-defined]
    return set((codegen.get_host_cpu_features() if asked is None else asked).split(","))


CHOSEN = choose(_features())
# Intel's matrix unit is several times as fast as any of them, and only torch drives it.
HAS_MATRIX_UNIT = "+amx-int8" in _features()
