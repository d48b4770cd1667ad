"""What a writer is given, and text made fit for any format."""

import os
import re
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Self

from aligner.core.alignment import Alignment, Link
from aligner.core.document import Document, Pair
from aligner.core.errors import InputError, UsageError
from aligner.tables.kinds import KINDS, KINDS_OF_CHANGE, kinds_of, role_of

if TYPE_CHECKING:
    from aligner.export.originals import Originals

# Tabs, and whatever some reader takes for the end of a line.
_BREAKS = re.compile("[\t-\r\x1c-\x1f\x85\u2028\u2029][\t-\r\x1c-\x20\x85\u2028\u2029]*")
# XML cannot hold these, and a terminal would obey some.
_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


def plain(text: str) -> str:
    """On one line, with U+FFFD for each control character."""
    if text.isprintable():
        return text
    return _CONTROLS.sub("\ufffd", _BREAKS.sub(" ", text))


def is_sure(score: float, corrected: bool, min_confidence: float) -> bool:
    # Without a minimum, also the links of scorers that go below zero.
    return corrected or not min_confidence or score >= min_confidence


@dataclass(frozen=True)
class KindFilter:
    """Wants the links that are of any kind in `only`, and of none in `without`."""

    only: frozenset[str] = frozenset()
    without: frozenset[str] = frozenset()

    @classmethod
    def of(cls, only: Collection[str], without: Collection[str]) -> Self:
        """As a user names the kinds: one or several, with a hyphen or an underscore."""
        chosen = []
        for given in (only, without):
            names = [given] if isinstance(given, str) else given
            chosen.append(frozenset(str(name).replace("-", "_") for name in names))
        if unknown := (chosen[0] | chosen[1]).difference(KINDS):
            raise UsageError(f"There is no kind {min(unknown)!r}. Choose from {', '.join(KINDS)}.")
        return cls(*chosen)

    def __bool__(self) -> bool:
        return bool(self.only or self.without)

    def wants(self, link: Link, role: str | None, texts: tuple[str, str]) -> bool:
        kinds = set(kinds_of(link, role, texts[0] == texts[1]))
        return kinds.isdisjoint(self.without) and not (self.only and kinds.isdisjoint(self.only))

    def check(self, pair: str, links: Iterable[Link]) -> None:
        """Where words were not compared, no link would seem to hold any change."""
        if (self.only | self.without).isdisjoint(KINDS_OF_CHANGE):
            return
        if {link.words_added for link in links if link.matched} == {None}:
            raise words_not_compared(pair)


EVERY_KIND = KindFilter()


def words_not_compared(pair: str) -> InputError:
    return InputError(
        f"The words of {pair} were not compared. Across two languages, that takes the default "
        "decoder and an encoder that knows both. For an older output, run again."
    )


@dataclass(frozen=True)
class Selection:
    pair: Pair
    alignment: Alignment
    # The name of the file to write.
    file: str
    min_confidence: float = 0
    kinds: KindFilter = EVERY_KIND
    # For a format that writes the edition's own files again.
    originals: "Originals | None" = None

    def __post_init__(self) -> None:
        self.kinds.check(self.pair.id, self.alignment.links)

    def keeps(self, link: Link) -> bool:
        alignment = self.alignment
        return is_sure(link.score, link.corrected, self.min_confidence) and (
            not self.kinds
            or self.kinds.wants(link, role_of(alignment, link), alignment.texts(link))
        )

    def links(self) -> Iterator[tuple[int, Link]]:
        """The links that are wanted and sure enough, each with its number in the tables."""
        return ((n, link) for n, link in enumerate(self.alignment.links) if self.keeps(link))

    def texts(self, link: Link) -> tuple[str, str]:
        source, target = self.alignment.texts(link)
        return plain(source), plain(target)

    @property
    def documents(self) -> dict[str, Document]:
        return {"source": self.alignment.source, "target": self.alignment.target}

    def file_of(self, side: str) -> str:
        """For a file that holds one side: `a.source.txt` beside `a.txt`."""
        stem, extension = os.path.splitext(self.file)
        return f"{stem}.{side}{extension}"
