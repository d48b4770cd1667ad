"""Files of fitted weights: arrays in NumPy's format, with the encoder that they belong to."""

import hashlib
import io
import zipfile
from collections.abc import Sequence
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from aligner.core.encodings import Array
from aligner.core.errors import InputError, UsageError
from aligner.core.files import read_bytes, write_file
from aligner.core.locations import Location, absolute
from aligner.decoders.fitted.feature_table import INPUTS
from aligner.decoders.fitted.network import Network, Networks
from aligner.settings.recipe import Recipe

SHIPPED = Path(__file__).parent / "shipped_weights"
# Raise it when a feature comes to mean something else under its name.
FORMAT_VERSION = 3
# Format 2 means the same above this many layers. Below, it knew no second look.
_SHALLOW_IN_FORMAT_2 = 4


class Weights(NamedTuple):
    # The encoder's fingerprint, and the layer that its token vectors come from.
    encoder: str
    layers: int
    networks: Networks
    digest: str = ""


def write_weights(weights: Weights, location: Location) -> None:
    arrays = {
        f"{name}.{part}.{layer}": array
        for name, network in weights.networks._asdict().items()
        for part, layers in network._asdict().items()
        for layer, array in enumerate(layers)
    }
    arrays |= {f"{name}.features": np.array(inputs) for name, inputs in INPUTS.items()}
    buffer = io.BytesIO()
    np.savez(
        buffer, format=FORMAT_VERSION, encoder=weights.encoder, layers=weights.layers, **arrays
    )
    write_file(absolute(location), buffer.getvalue())


def read_weights(location: Location) -> Weights:
    try:
        data = read_bytes(location)
        file = np.load(io.BytesIO(data), allow_pickle=False)
        still_good = file["format"] == 2 and file["layers"] > _SHALLOW_IN_FORMAT_2
        if file["format"] != FORMAT_VERSION and not still_good:
            raise _outdated(location)

        def network(name: str) -> Network:
            layers = range(sum(key.startswith(f"{name}.biases") for key in file))
            (first, *later), biases = (
                tuple(file[f"{name}.{part}.{n}"] for n in layers) for part in Network._fields
            )
            stored = file[f"{name}.features"].tolist()
            if not set(stored) <= set(INPUTS[name]):
                raise _outdated(location)
            return Network((_by_name(first, stored, INPUTS[name]), *later), biases)

        networks = Networks(*map(network, Networks._fields))
        digest = hashlib.sha256(data).hexdigest()[:16]
        return Weights(str(file["encoder"]), int(file["layers"]), networks, digest)
    except InputError as error:
        raise UsageError(str(error)) from None
    except (ValueError, KeyError, IndexError, EOFError, zipfile.BadZipFile):
        raise UsageError(f"{location} is no weights file. Make one with `aligner fit`.") from None


def _by_name(matrix: Array, stored: Sequence[str], inputs: Sequence[str]) -> Array:
    """The first layer for today's inputs. A feature that it was not fitted on weighs nothing."""
    members, _, width = matrix.shape
    placed = np.zeros((members, len(inputs), width), matrix.dtype)
    placed[:, list(map(inputs.index, stored))] = matrix
    return placed


def _outdated(location: Location) -> UsageError:
    return UsageError(
        f"{location} was fitted by another release, on other features. Fit it again with "
        f"`aligner fit GOLD --out {location}`."
    )


@cache
def _shipped() -> list[Weights]:
    return [read_weights(path) for path in sorted(SHIPPED.glob("*.npz"))]


def weights_on_offer(own: str | None) -> list[Weights]:
    return [read_weights(own)] if own else _shipped()


@lru_cache(maxsize=4)
def networks_for(recipe: Recipe) -> Networks:
    """Those that a resolved recipe names."""
    own = recipe.decoding.weights
    for weights in weights_on_offer(own):
        if weights.digest == recipe.weights_digest:
            return weights.networks
    raise UsageError(
        f"The fitted weights {own or 'in the package'} are not those that the run began with. "
        "Give every node the same release and the same file, and run again."
    )
