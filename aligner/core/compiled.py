"""Compile a loop over arrays on first use, and keep the machine code for later starts."""

from numba import njit

compiled = njit(
    cache=True, nogil=True, fastmath={"reassoc", "contract", "nsz", "arcp"}, error_model="numpy"
)
