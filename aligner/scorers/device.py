"""Choose the device, and the fastest number type that it computes natively."""

import os
import platform
import sys

from aligner.core.errors import UsageError
from aligner.settings.sections import Runtime

# What Linux shows of NVIDIA's, AMD's, Tegra's and the Windows host's drivers.
_GPU_DRIVERS = "/dev/nvidiactl", "/dev/kfd", "/dev/nvmap", "/dev/dxg"


def placement(runtime: Runtime, *, int8: bool = False) -> tuple[str, str]:
    """`int8` says that the caller's model has an int8 form; others get a floating type."""
    asked, precision = runtime.device, runtime.precision
    if precision == "int8" and not int8:
        precision = "auto"
    if asked == "auto" and (precision == "int8" or not _may_have_a_gpu()):
        asked = "cpu"
    if asked == "cpu" and int8 and precision in ("auto", "int8"):
        return "cpu", "int8"
    import torch

    device = _checked(asked)
    if precision == "int8":
        raise UsageError("int8 runs on the CPU alone. Use --device cpu or --precision auto.")
    if device.startswith("cuda"):
        # cuDNN plans attention anew for each shape, which made a book take forty times as long.
        torch.backends.cuda.enable_cudnn_sdp(False)
    if precision != "auto":
        return device, precision
    if device != "cpu":
        return device, "float16"
    if int8:
        return device, "int8"
    return device, "bfloat16" if torch.cpu.get_capabilities().get("avx512_bf16") else "float32"


def synonyms(name: str) -> set[str]:
    """The names that mean this device here."""
    automatic = _checked("auto") if _may_have_a_gpu() else "cpu"
    return {"auto", automatic} if name in ("auto", automatic) else {name}


def token_budget(device: str, precision: str) -> int:
    """Tokens in a batch: few enough for a processor's cache, or enough to fill a GPU."""
    if device == "cpu":
        return 384 if precision == "int8" else 768
    # Apple's shares its memory with the rest of a laptop.
    return 8192 if device.startswith("mps") else 65_536


def _may_have_a_gpu() -> bool:
    """Asking torch would take a second."""
    return sys.platform != "linux" or any(map(os.path.exists, _GPU_DRIVERS))


def _checked(name: str) -> str:
    import torch

    if name == "auto":
        if torch.cuda.is_available():
            return "cuda"
        return "mps" if torch.backends.mps.is_available() else "cpu"
    try:
        device = torch.empty(0, device=name).device
    except (RuntimeError, AssertionError) as error:
        raise UsageError(
            f"torch {torch.__version__} cannot use the device {name} on {platform.node()} "
            f"({str(error).strip()}). Install a torch and a driver that match, or use --device cpu."
        ) from None
    return str(device)
