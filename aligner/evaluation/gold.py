"""Read reference links in whichever format they are."""

import gzip
import io
import re
import zlib
from collections.abc import Iterable
from typing import NamedTuple

from aligner.core.alignment import Link
from aligner.core.document import Document
from aligner.core.errors import InputError
from aligner.core.files import decode_text
from aligner.tables.numbering import line_numbers

MOST_BYTES = 100 * 2**20
_SIDE = r"\s*\[((?:[\s,]|\d{1,9}(?!\d))*)\]\s*"
# What follows a second colon is a score.
_BEAD = re.compile(rf"{_SIDE}:{_SIDE}(?::[^\[\]]*)?")
_NUMBER = re.compile(r"\d+")
_OWN_SCORE = re.compile(r"\]:-?\d+\.\d{4}\s*$")


class BeadNumbers(NamedTuple):
    # The numbers that the beads name in the source, and in the target.
    sides: tuple[set[int], set[int]]
    # Most beads have a score as `export` writes it.
    exported: bool


def read_gold(data: bytes, name: str, source: Document, target: Document) -> list[Link]:
    """Beads, XCES or InterText, also compressed as OPUS gives them, as sentence indices."""
    text = _text_of(data, name)
    if text.lstrip().startswith("<"):
        from aligner.evaluation.link_groups import read_link_group

        links = read_link_group(text, name, source, target)
    else:
        links = read_beads(text, name, source, target)
    if not (beads := as_beads(links)):
        raise InputError(f"{name} holds no links. Fill it, or leave the pair without gold.")
    return beads


def _text_of(data: bytes, name: str) -> str:
    if data.startswith(b"\x1f\x8b"):
        try:
            data = gzip.GzipFile(fileobj=io.BytesIO(data)).read(MOST_BYTES + 1)
        except (OSError, EOFError, zlib.error) as error:
            raise InputError(f"{name} is a damaged gzip file ({error}). Copy it again.") from None
    if len(data) > MOST_BYTES:
        raise InputError(f"{name} is over {MOST_BYTES >> 20} MiB. Keep only this pair's links.")
    return decode_text(data, name)


def bead_numbers(data: bytes, name: str) -> BeadNumbers:
    """Faulty lines are passed over: `read_gold` reports them."""
    beads = list(filter(None, map(_BEAD.fullmatch, _text_of(data, name).splitlines())))
    if not beads:
        raise InputError(f"{name} holds no beads.")
    source, target = ({int(n) for bead in beads for n in _NUMBER.findall(bead[i])} for i in (1, 2))
    scored = sum(bool(_OWN_SCORE.search(bead[0])) for bead in beads)
    return BeadNumbers((source, target), 2 * scored > len(beads))


def read_beads(text: str, name: str, source: Document, target: Document) -> list[Link]:
    sources, targets = _Lines(source), _Lines(target)
    links = []
    for number, line in enumerate(text.splitlines(), 1):
        if not line.strip() or line.lstrip().startswith("#"):
            continue
        where = f"{name}, line {number}"
        if not (bead := _BEAD.fullmatch(line)):
            raise InputError(
                f"{where}: {line[:60]!r} is no bead. Write a line a bead, as in [0, 1]:[2]."
            )
        left, right = ([int(found) for found in _NUMBER.findall(side)] for side in bead.groups())
        link = Link(sources.find(left, where), targets.find(right, where))
        if left and right and bool(link.source) != bool(link.target):
            raise InputError(
                f"{where} matches text with a blank line. Beads count every line, blank ones "
                "too: renumber them, or remove the blank lines from the texts."
            )
        links.append(link)
    return links


class _Lines:
    def __init__(self, document: Document) -> None:
        self.name = document.name
        self.sentences = {line: index for index, line in enumerate(line_numbers(document))}
        self.last = max(self.sentences)

    def find(self, lines: list[int], where: str) -> tuple[int, ...]:
        """The sentences on those lines; a blank line has none."""
        if lines and max(lines) > self.last:
            raise InputError(
                f"{where} names line {max(lines)} of {self.name}, whose last is {self.last}. "
                "Beads count lines from zero, the source's first."
            )
        return tuple(self.sentences[line] for line in lines if line in self.sentences)


def as_beads(links: Iterable[Link]) -> list[Link]:
    """Each bead once, with sorted sides, and each unmatched sentence as a bead of its own."""
    beads = {}
    for link in links:
        whole = Link(tuple(sorted(set(link.source))), tuple(sorted(set(link.target))), link.score)
        for bead in [whole] if whole.matched else whole.undone():
            beads[bead.source, bead.target] = bead
    return list(beads.values())
