"""How other formats name a sentence. Exports write these names, and gold is read by them."""

from collections.abc import Sequence
from itertools import groupby

from aligner.core.document import Document


def line_numbers(document: Document) -> list[int]:
    """For beads: the line in a file of a sentence a line, or else the sentence's index."""
    lines = [sentence.line for sentence in document.sentences if sentence.line is not None]
    return lines if len(set(lines)) == len(document) else list(range(len(document)))


def own_ids(document: Document) -> list[str] | None:
    """The edition's ids, if each sentence has one of its own."""
    ids = [sentence.xml_id for sentence in document.sentences if sentence.xml_id]
    usable = len(set(ids)) == len(document) and not any(map(_splits_a_list, ids))
    return ids if usable else None


def paragraphs_of(document: Document) -> list[Sequence[int]]:
    """The sentences of each paragraph."""
    runs = groupby(range(len(document)), lambda index: document.sentences[index].paragraph)
    return [list(indices) for _, indices in runs]


def positions(document: Document) -> list[tuple[int, int]]:
    """Each sentence's paragraph and its place in that, both from one."""
    return [
        (paragraph, place)
        for paragraph, indices in enumerate(paragraphs_of(document), 1)
        for place in range(1, len(indices) + 1)
    ]


def _splits_a_list(name: str) -> bool:
    return ";" in name or name.split() != [name]
