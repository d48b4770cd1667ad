"""A text and its sentences, and the pairs of versions that a corpus lists."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple


class Sentence(NamedTuple):
    """A span of a document's text, in code points. Only white space lies between two sentences."""

    start: int
    end: int
    paragraph: int = 0
    heading: bool = False
    xml_id: str | None = None
    # The zero-based line of a file that is read a sentence a line; beads count these.
    line: int | None = None


@dataclass(frozen=True)
class Document:
    name: str
    text: str
    sentences: tuple[Sentence, ...]
    language: str | None = None

    def __len__(self) -> int:
        return len(self.sentences)

    @cached_property
    def texts(self) -> list[str]:
        """Each sentence as the edition has it."""
        return [self.text[sentence.start : sentence.end] for sentence in self.sentences]

    def passage(self, indices: Iterable[int]) -> str:
        """These sentences, joined by a space."""
        return " ".join(self.texts[index] for index in indices)


@dataclass(frozen=True)
class Version:
    name: str
    files: tuple[str, ...]
    language: str | None = None


@dataclass(frozen=True)
class Pair:
    id: str
    work: str
    source: Version
    target: Version
    gold: str | None = None
    corrections: str | None = None
