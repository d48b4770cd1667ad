"""Whether gold in beads counts a text's lines or its sentences, and how its pair is read."""

import dataclasses
from collections.abc import Sequence

from msgspec.structs import replace

from aligner.core.document import Document, Pair
from aligner.core.errors import InputError
from aligner.core.files import read_bytes
from aligner.core.locations import suffix_of
from aligner.evaluation.gold import BeadNumbers, bead_numbers
from aligner.settings.sections import Reading
from aligner.tables.numbering import line_numbers
from aligner.text.bundle import gather
from aligner.text.documents import read_document

_XML_GOLD_SUFFIXES = {".xml", ".xces", ".gz"}


def reading_for(pair: Pair, reading: Reading) -> Reading:
    """A pair whose gold counts lines is read a sentence a line."""
    if not pair.gold or suffix_of(pair.gold) in _XML_GOLD_SUFFIXES or pair.gold_counts != "lines":
        return reading
    return replace(reading, split="lines", unit="sentence")


def read_sides(pair: Pair, reading: Reading, root: str | None) -> tuple[Document, Document]:
    source, target = (
        read_document(gather(side, root), reading) for side in (pair.source, pair.target)
    )
    return source, target


def with_gold_unit(pair: Pair, reading: Reading, root: str | None) -> Pair:
    """Beads count lines, unless they fit the sentences better, as those from running text do."""
    by_lines = reading_for(pair, reading)
    if pair.gold is None or by_lines == reading:
        return pair
    running = dataclasses.replace(pair, gold_counts="sentences")
    try:
        named = bead_numbers(read_bytes(pair.gold), pair.gold)
        lines = read_sides(pair, by_lines, root)
    except InputError:
        # Gold that is of no use must not decide how the texts are read.
        return running
    if not named.exported and _misfit(named, lines) == (0, 0):
        return pair
    try:
        sentences = read_sides(pair, reading, root)
    except InputError:
        return pair
    as_lines, as_sentences = _misfit(named, lines), _misfit(named, sentences)
    if not named.exported:
        # Gold from elsewhere may cover a sample, so only a whole fit overrules the convention.
        return running if as_sentences == (0, 0) else pair
    if as_lines == as_sentences:
        return running if any(map(_is_wrapped, lines, sentences)) else pair
    return running if as_sentences < as_lines else pair


def _misfit(named: BeadNumbers, documents: Sequence[Document]) -> tuple[int, int]:
    """How many numbers name no sentence, and how many sentences have no number."""
    sides = list(zip(named.sides, (set(line_numbers(one)) for one in documents), strict=True))
    return sum(len(own - had) for own, had in sides), sum(len(had - own) for own, had in sides)


def _is_wrapped(lines: Document, sentences: Document) -> bool:
    whole = set(sentences.texts)
    return 2 * sum(line in whole for line in lines.texts) < len(lines)
