"""One version's sentences as HTML. All of a document's text is escaped here."""

from collections import Counter
from collections.abc import Iterator, Sequence
from html import escape
from unicodedata import bidirectional
from zlib import crc32

from markupsafe import Markup

from aligner.core.document import Document
from aligner.report.words import Mark
from aligner.text.fold import fold

_SKIP = Markup('<i class="skip">[…]</i>')


class Column:
    def __init__(self, document: Document, name: str, key: str) -> None:
        """The key sets this column's addresses apart from the others' on the page."""
        self.document, self.name = document, name
        self.addresses = list(_addresses(document, key))
        self.references = list(_references(document))
        self.attributes = Markup('lang="{}" dir="{}" data-version="{}"').format(
            document.language or "", _direction(document.text), name
        )

    def cell(
        self, indices: Sequence[int], marks: Sequence[Mark] = (), *, copy: bool = False
    ) -> Markup:
        """A copy repeats sentences that have their address elsewhere on the page."""
        if not indices:
            return Markup('<p class="absent"></p>')
        first = indices[0]
        parts = [f'<a class="ref" href="#{self.addresses[first]}">{self.references[first]}</a>']
        for index, previous in zip(indices, [first - 1, *indices], strict=False):
            if index != previous + 1:
                parts.append(_SKIP)
            address = "" if copy else f' id="{self.addresses[index]}"'
            parts.append(
                f'<span{address} class="{self._role(index)}" data-n="{index}" '
                f'data-ref="{self.references[index]}">{self.marked(index, marks)}</span>'
            )
        return Markup(f"<p {self.attributes}>{' '.join(parts)}</p>")

    def quoted(self, indices: Sequence[int], marks: Sequence[Mark]) -> Markup:
        """These sentences for another page, without addresses."""
        parts = []
        for index, previous in zip(indices, [indices[0] - 1, *indices], strict=False):
            parts += [_SKIP] * (index != previous + 1) + [self.marked(index, marks)]
        return Markup(" ").join(parts)

    def marked(self, index: int, marks: Sequence[Mark]) -> Markup:
        """The sentence with those of the sorted marks that fall in it; neighbours are joined."""
        text, (position, limit, *_) = self.document.text, self.document.sentences[index]
        parts: list[str] = []
        for start, end, tag in marks:
            start, end = max(start, position), min(end, limit)
            if start >= end:
                continue
            between = escape(text[position:start], quote=False)
            if parts and parts[-1] == f"</{tag}>" and not between.strip():
                parts[-1] = between
            else:
                parts.append(f"{between}<{tag}>")
            parts += escape(text[start:end], quote=False), f"</{tag}>"
            position = end
        return Markup("".join(parts) + escape(text[position:limit], quote=False))

    def opens_paragraph(self, index: int) -> bool:
        sentences = self.document.sentences
        return index == 0 or sentences[index].paragraph != sentences[index - 1].paragraph

    def _role(self, index: int) -> str:
        if self.document.sentences[index].heading:
            return "s heading"
        return "s opens" if self.opens_paragraph(index) else "s"


def _addresses(document: Document, key: str) -> Iterator[str]:
    """Made from the wording, so that a citation outlives insertions and re-alignment."""
    seen: Counter[int] = Counter()
    for text in document.texts:
        digest = crc32(fold(text).encode())
        seen[digest] += 1
        yield f"{key}-{digest:08x}" + (f"-{seen[digest]}" if seen[digest] > 1 else "")


def _references(document: Document) -> Iterator[str]:
    """Paragraph and sentence, as in 12.3; one number where paragraphs say nothing."""
    plain = len({sentence.paragraph for sentence in document.sentences}) in (1, len(document))
    lengths: Counter[int] = Counter()
    for number, sentence in enumerate(document.sentences, 1):
        lengths[sentence.paragraph] += 1
        yield str(number) if plain else f"{len(lengths)}.{lengths[sentence.paragraph]}"


def _direction(text: str) -> str:
    """By most letters, since a Hebrew or Arabic sentence may well open with a Latin name."""
    sample = Counter(map(bidirectional, text[:: len(text) // 499 + 1]))
    return "rtl" if sample["R"] + sample["AL"] > sample["L"] else "ltr"
