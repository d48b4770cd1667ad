"""Where a link stands in each edition, as the tables and the exports cite it."""

from collections.abc import Sequence
from typing import NamedTuple

from aligner.core.alignment import Alignment, Link
from aligner.core.document import Document, Role, Sentence
from aligner.tables.kinds import role_of

_NOWHERE = Sentence(0, 0)


class References(NamedTuple):
    """Each side is cited by its first sentence."""

    source_ref: str | None
    target_ref: str | None
    source_section: tuple[str, ...]
    target_section: tuple[str, ...]
    source_page: str | None
    target_page: str | None
    role: Role


def references_of(alignment: Alignment, link: Link) -> References:
    source = first_sentence(alignment.source, link.source)
    target = first_sentence(alignment.target, link.target)
    return References(
        source.ref,
        target.ref,
        source.section,
        target.section,
        source.page,
        target.page,
        role_of(alignment, link),
    )


def first_sentence(document: Document, indices: Sequence[int]) -> Sentence:
    """Of none, a sentence without references."""
    return document.sentences[indices[0]] if indices else _NOWHERE


def section_name(section: Sequence[str]) -> str:
    """For a place that holds no list."""
    return " / ".join(section)
