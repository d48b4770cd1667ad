"""The fitted part: a small convolutional network over the words, and the file that holds it."""

import io
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from aligner.core.encodings import Array
from aligner.core.files import write_file
from aligner.decoders.fitted.network import Network
from aligner.words.matching.vectors import UNIT

FOLDER = Path(__file__).parent / "shipped_weights"
# How far each layer looks to either hand, in words.
STEPS = (1, 2, 1, 4)
MARGIN = sum(STEPS)
_ROWS_AT_ONCE = 2048


class WordModel(NamedTuple):
    # The id of the encoder's token for what it cannot read.
    unknown: int
    features: tuple[str, ...]
    arrays: Mapping[str, Array]

    def differences(self, features: Mapping[str, Array], units: Array) -> Array:
        """How likely a reader would say of each word that it differs."""
        odds, columns = np.empty(len(units), np.float32), [features[name] for name in self.features]
        for first in range(0, len(odds), _ROWS_AT_ONCE):
            rows = np.arange(first - MARGIN, min(first + _ROWS_AT_ONCE, len(odds)) + MARGIN)
            odds[first : first + _ROWS_AT_ONCE] = log_odds(
                self.arrays, *inputs_at(rows, columns, units)
            )
        return _sigmoid(odds)

    def changed_negations(self, features: Array) -> Array:
        """How likely each negation is one that the other side lacks."""
        matrices, biases = (
            tuple(
                array for name, array in self.arrays.items() if name.startswith(f"negation.{part}")
            )
            for part in Network._fields
        )
        return Network(matrices, biases).probabilities(features)


def probe(probes: Array, units: Array, read: Array) -> Array:
    """How likely each word that was read is a name, and a negation, by its vector. Two rows."""
    found, words = np.zeros((len(units), probes.shape[1]), np.float32), np.flatnonzero(read)
    for first in range(0, len(words), _ROWS_AT_ONCE):
        rows = words[first : first + _ROWS_AT_ONCE]
        found[rows] = _sigmoid(units[rows].astype(np.float32) @ probes[:-1] / UNIT + probes[-1])
    return found.T


def inputs_at(rows: Array, features: list[Array], units: Array) -> tuple[Array, Array]:
    """Rows past either end repeat the outermost word."""
    rows = rows.clip(0, len(units) - 1)
    columns = np.array([feature[rows] for feature in features], np.float32)
    return columns.T, units[rows].astype(np.float32)


def log_odds(weights: Mapping[str, Any], features: Any, units: Any) -> Any:
    """For all rows but MARGIN at either end. Training passes tensors for the arrays."""
    meaning = units @ weights["meaning"] @ weights["meaning.in"]
    state = (features @ weights["in"] + meaning + weights["in.bias"]).clip(min=0)
    for layer, step in enumerate(STEPS):
        before, own, after = weights[f"layer.{layer}"]
        change = state[: -2 * step] @ before + state[2 * step :] @ after
        state = state[step:-step]
        state = state + (change + state @ own + weights[f"layer.{layer}.bias"]).clip(min=0)
    return state @ weights["out"] + weights["out.bias"]


def _sigmoid(odds: Array) -> Array:
    return (1 + np.tanh(odds / 2)) / 2


def write_model(model: WordModel, encoder: str, layers: int) -> None:
    arrays: dict[str, Any] = dict(model.arrays)
    np.savez(buffer := io.BytesIO(), unknown=model.unknown, features=model.features, **arrays)
    write_file(str(FOLDER / f"{encoder}-{layers}.npz"), buffer.getvalue())
    shipped_model.cache_clear()


@cache
def shipped_model(encoder: str, layers: int) -> WordModel | None:
    """The one fitted to this encoder's fingerprint and depth, if there is one."""
    path = FOLDER / f"{encoder}-{layers}.npz"
    if not path.exists():
        return None
    arrays = dict(np.load(path, allow_pickle=False))
    return WordModel(int(arrays.pop("unknown")), tuple(arrays.pop("features").tolist()), arrays)
