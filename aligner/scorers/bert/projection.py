"""Token vectors are stored as 256 small integers. These matrices take them there.

A matrix's last row is added afterwards: it takes away what all tokens have in common.
"""

import hashlib
from functools import cache
from pathlib import Path

import numpy as np

from aligner.core.encodings import Array

FOLDER = Path(__file__).parent / "projections"
WIDTH = 256
# The usual size of a component after projection: fine steps, yet far from the limits of int8.
SPREAD = 24


def projection_path(encoder: str | None, layers: int) -> Path:
    return FOLDER / f"{encoder}-{layers}.npy"


def projection_for(encoder: str | None, layers: int, width: int) -> Array:
    """The one fitted to this encoder's fingerprint; a random one keeps any encoder's angles."""
    path = projection_path(encoder, layers)
    if path.exists():
        return np.load(path).astype(np.float32)
    return np.pad(rotation(width) * SPREAD, [(0, 1), (0, 0)])


def rotation(width: int) -> Array:
    normal = np.random.RandomState(0).normal(size=(max(width, WIDTH), WIDTH))
    return np.linalg.qr(normal)[0][:width].astype(np.float32)


@cache
def projections_digest(layers: int) -> str:
    """Part of the cache key, so that vectors of an earlier release are never mixed in."""
    content = b"".join(path.read_bytes() for path in sorted(FOLDER.glob(f"*-{layers}.npy")))
    return hashlib.sha256(content).hexdigest()
