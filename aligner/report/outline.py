"""The headings that tell a reader where she is."""

from collections import Counter
from collections.abc import Iterator

from aligner.core.document import Document

# An outermost section with this share of the text is the work's title, which says nothing new.
_WHOLE = 0.9


def outline(document: Document) -> Iterator[tuple[int, tuple[str, ...]]]:
    """Each sentence at which the section changes, and the headings from there on."""
    title, before = title_of(document), tuple[str, ...]()
    for index, sentence in enumerate(document.sentences):
        if sentence.role != "note" and sentence.section != before:
            before = sentence.section
            yield index, below(title, before)


def title_of(document: Document) -> tuple[str, ...]:
    outermost = Counter(sentence.section[:1] for sentence in document.sentences if sentence.section)
    return next((top for top, size in outermost.items() if size >= _WHOLE * outermost.total()), ())


def below(title: tuple[str, ...], section: tuple[str, ...]) -> tuple[str, ...]:
    return section[1:] if section[:1] == title and len(section) > 1 else section
