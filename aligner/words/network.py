"""The fitted part: a small convolutional network over the words, and the file that holds it."""

import io
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from aligner.core.encodings import Array
from aligner.core.files import write_file
from aligner.core.threads import blocks, in_threads
from aligner.decoders.fitted.network import Network
from aligner.words.matching.vectors import UNIT
from aligner.words.pair import MANY_WORDS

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
        columns = [features[name] for name in self.features]

        def odds(block: slice) -> Array:
            return log_odds(self.arrays, *inputs_of(block, columns, units))

        parts = blocks(len(units), _ROWS_AT_ONCE)
        return _sigmoid(np.concatenate(in_threads(odds, parts, worthwhile=len(units) > MANY_WORDS)))

    def changed_negations(self, features: Array, negators: Array) -> Array:
        """How likely each negation is one that the other side lacks. `negators` are vectors."""
        matrices, biases = (
            tuple(
                array for name, array in self.arrays.items() if name.startswith(f"negation.{part}")
            )
            for part in Network._fields
        )
        odds = Network(matrices, biases)(features)[:, 0]
        return _sigmoid(odds + negators @ self.arrays["negator"])


class Probed(NamedTuple):
    """A row a word: how likely it is each of these, by its vector alone."""

    name: Array
    negator: Array
    # A word with a negation in its meaning, such as "lack", "unaware" or "forbid".
    negative: Array


def probe(probes: Array, units: Array, read: Array) -> Probed:
    """A word that the encoder has not read is none of them."""
    found, words = np.zeros((len(units), probes.shape[1]), np.float32), np.flatnonzero(read)

    def fill(block: slice) -> None:
        rows = words[block]
        found[rows] = _sigmoid(units[rows].astype(np.float32) @ probes[:-1] / UNIT + probes[-1])

    in_threads(fill, blocks(len(words), _ROWS_AT_ONCE), worthwhile=len(words) > MANY_WORDS)
    return Probed(*found.T)


def inputs_of(block: slice, features: list[Array], units: Array) -> tuple[Array, Array]:
    """With MARGIN rows on either hand. Those past an end repeat the outermost word."""
    rows = np.arange(block.start - MARGIN, block.stop + MARGIN).clip(0, len(units) - 1)
    # A slice spares a copy.
    taken = slice(rows[0], rows[-1] + 1) if rows[-1] - rows[0] == len(rows) - 1 else rows
    columns = np.array([feature[taken] for feature in features], np.float32)
    return columns.T, units[taken].astype(np.float32)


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
