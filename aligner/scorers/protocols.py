"""The one door through which the pipeline reaches models, in this process or on Ray."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

from aligner.core.encodings import Array, Encodings
from aligner.settings.sections import Model


class Query(NamedTuple):
    source: str
    candidates: tuple[str, ...]


class Scorers(Protocol):
    def encode(self, model: Model, texts: Sequence[str]) -> Encodings:
        """The vectors of at least one text, in order."""

    def reread(self, model: Model, texts: Sequence[str]) -> Encodings:
        """A vector a text from all of the model's layers, however many `encode` uses."""

    def score(self, model: Model, queries: Sequence[Query]) -> list[Array]:
        """For each query, a float32 score a candidate."""
