"""Choose the device, and the fastest number type that it computes natively."""

import platform

import torch

from aligner.core.errors import UsageError
from aligner.settings.sections import Runtime


def placement(runtime: Runtime, *, int8: bool = False) -> tuple[torch.device, str]:
    """`int8` says that the caller's model has an int8 form; others get a floating type."""
    device = _device(runtime.device)
    if device.type == "cuda":
        # cuDNN plans attention anew for each shape, which made a book take forty times as long.
        torch.backends.cuda.enable_cudnn_sdp(False)
    capable = torch.cpu.get_capabilities()
    if runtime.precision == "int8" and int8 and device.type != "cpu":
        raise UsageError("int8 runs on the CPU alone. Use --device cpu or --precision auto.")
    if runtime.precision != "auto" and (int8 or runtime.precision != "int8"):
        return device, runtime.precision
    if device.type != "cpu":
        return device, "float16"
    if int8 and capable.get("avx512_vnni"):
        return device, "int8"
    return device, "bfloat16" if capable.get("avx512_bf16") else "float32"


def _device(name: str) -> torch.device:
    if name == "auto":
        return torch.device("cuda" if torch.cuda.is_available() else "cpu")
    try:
        return torch.empty(0, device=name).device
    except (RuntimeError, AssertionError) as error:
        raise UsageError(
            f"torch {torch.__version__} cannot use the device {name} on {platform.node()} "
            f"({str(error).strip()}). Install a torch and a driver that match, or use --device cpu."
        ) from None


def synonyms(name: str) -> set[str]:
    """The names that mean this device here."""
    automatic = _device("auto").type
    return {"auto", automatic} if name in ("auto", automatic) else {name}


def token_budget(device: torch.device) -> int:
    """Tokens in a batch: few enough for a processor's cache, or enough to fill a GPU."""
    return 768 if device.type == "cpu" else 65_536
