"""The result for one pair."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import TYPE_CHECKING, NamedTuple

from aligner.core.correction import Correction
from aligner.core.document import Document

if TYPE_CHECKING:
    from aligner.core.words import Words

Span = tuple[int, int]
_Numbers = Sequence[int] | Mapping[int, int]


class Link(NamedTuple):
    """Sentences that correspond, by index. One empty side means that one sentence is unmatched."""

    source: tuple[int, ...]
    target: tuple[int, ...]
    score: float = 1.0
    moved: bool = False
    corrected: bool = False
    # From 0 (same reading) to 1 (nothing in common); None where it was not measured.
    change: float | None = None
    # Words that the other side lacks, as offsets into each document's text.
    source_only: tuple[Span, ...] = ()
    target_only: tuple[Span, ...] = ()
    # The plain kinds of change that a matched link holds; None where words were not compared.
    words_added: bool | None = None
    words_dropped: bool | None = None
    number_changed: bool | None = None
    name_changed: bool | None = None
    negation_changed: bool | None = None
    # The sides differ, but in spelling or punctuation alone.
    spelling_only: bool | None = None

    @property
    def matched(self) -> bool:
        return bool(self.source and self.target)

    @property
    def kind(self) -> str:
        return f"{len(self.source)}:{len(self.target)}"

    def pieces(self) -> "list[Link]":
        """A matched link for each run of neighbours: one, unless it has a gap in it."""
        return [
            self._replace(source=source, target=target)
            for source in _runs(self.source)
            for target in _runs(self.target)
        ]

    def undone(self) -> "list[Link]":
        """Each of its sentences as an unmatched one, with the same score."""
        cut = [Link((index,), (), self.score) for index in self.source]
        return cut + [Link((), (index,), self.score) for index in self.target]

    def renumbered(self, source: _Numbers, target: _Numbers) -> "Link":
        """Each side gives the new index of a sentence by its old one."""
        return self._replace(
            source=tuple(source[i] for i in self.source),
            target=tuple(target[j] for j in self.target),
        )

    def mirrored(self) -> "Link":
        return self._replace(
            source=self.target,
            target=self.source,
            source_only=self.target_only,
            target_only=self.source_only,
            words_added=self.words_dropped,
            words_dropped=self.words_added,
        )


def _runs(indices: tuple[int, ...]) -> list[tuple[int, ...]]:
    runs = groupby(enumerate(indices), lambda entry: entry[1] - entry[0])
    return [tuple(index for _, index in run) for _, run in runs]


@dataclass(frozen=True, repr=False)
class Alignment:
    """Links in reading order. Every sentence of both documents is in exactly one."""

    source: Document
    target: Document
    links: tuple[Link, ...]
    signature: str = ""
    # What the user must be told, such as a correction whose text is gone.
    warnings: tuple[str, ...] = ()
    # Where corrections apply: the links found without them, which are the ones to evaluate.
    unaided: tuple[Link, ...] = ()
    # The whole log: those that are replaced or not applied too.
    corrections: tuple[Correction, ...] = ()
    # The probability that the texts share anything at all; None where it was not measured.
    related: float | None = None
    # The source's words and the target's; None where words were not compared.
    wording: "tuple[Words, Words] | None" = None
    # Whether both texts are in one language, as the comparison of their words found; or None.
    one_language: bool | None = None

    def texts(self, link: Link) -> tuple[str, str]:
        return self.source.passage(link.source), self.target.passage(link.target)

    def __repr__(self) -> str:
        return f"<Alignment of {self.source.name} and {self.target.name}: {len(self.links)} links>"
