"""What a writer is given, and text made fit for any format."""

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass

from aligner.core.alignment import Alignment, Link
from aligner.core.document import Document, Pair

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
class Selection:
    pair: Pair
    alignment: Alignment
    # The name of the file to write.
    file: str
    min_confidence: float = 0

    def keeps(self, link: Link) -> bool:
        return is_sure(link.score, link.corrected, self.min_confidence)

    def links(self) -> Iterator[tuple[int, Link]]:
        """The links that are sure enough, each with its number in the tables."""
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
