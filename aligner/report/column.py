"""One version's sentences as the cells of a page."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from html import escape
from unicodedata import bidirectional

from markupsafe import Markup

from aligner.core.document import PARATEXT, Document, Sentence
from aligner.report.addresses import addresses
from aligner.report.diff import Mark
from aligner.report.inline import inline
from aligner.report.notes import calls_of
from aligner.report.outline import outline

_SKIP = Markup('<i class="skip">[…]</i>')
# For a note that the edition does not number.
_NOTE_SIGN = "*"


class Column:
    def __init__(self, document: Document, name: str, key: str) -> None:
        """The key sets this column's addresses apart from the others' on the page."""
        self.document, self.name = document, name
        self.addresses = addresses(document, key)
        self.references = list(_references(document))
        self.reference_length = max(map(len, self.references), default=0)
        self._lines = _lines(document)
        self.outline = list(outline(document))
        self.calls = calls_of(document)
        self.attributes = Markup('lang="{}" dir="{}" data-version="{}"').format(
            document.language or "", _direction(document.text), name
        )
        self._call_links: dict[int, dict[int, str]] = defaultdict(lambda: defaultdict(str))
        for host, offset, note in dict.fromkeys(self.calls.values()):
            self._call_links[host][offset] += self._note_link("call", note, note)

    def cell(
        self, indices: Sequence[int], marks: Sequence[Mark] = (), *, copy: bool = False
    ) -> Markup:
        """A copy repeats sentences that have their address elsewhere on the page."""
        if not indices:
            return Markup('<p class="absent"></p>')
        first, references = indices[0], self.references
        again = " again" * self._repeats_reference(first)
        address, reference = self.addresses[first], escape(references[first])
        parts = [f'<a class="ref{again}" href="#{address}">{reference}</a>']
        for index, previous in zip(indices, [first - 1, *indices], strict=False):
            if index != previous + 1:
                parts.append(_SKIP)
            own = "" if copy else f' id="{self.addresses[index]}"'
            sentence = self.document.sentences[index]
            text = inline(self.document.text, sentence, marks, self._call_links.get(index))
            parts.append(
                f'<span{own} class="{self._classes(index)}" data-n="{index}" '
                f'data-ref="{escape(references[index])}">{self._number(index)}{text}</span>'
            )
        kind = ' class="copy"' * copy
        return Markup(f"<p{kind} {self.attributes}>{' '.join(parts)}</p>")

    def quoted(self, indices: Sequence[int], marks: Sequence[Mark]) -> Markup:
        """These sentences for another page, without addresses."""
        parts = []
        for index, previous in zip(indices, [indices[0] - 1, *indices], strict=False):
            text = inline(self.document.text, self.document.sentences[index], marks)
            parts += [_SKIP] * (index != previous + 1) + [Markup(text)]
        return Markup(" ").join(parts)

    def opens_paragraph(self, index: int) -> bool:
        sentences = self.document.sentences
        return index == 0 or sentences[index].paragraph != sentences[index - 1].paragraph

    def stands_apart(self, index: int) -> bool:
        """It opens a paragraph, and is neither a speech's start nor the next line of verse."""
        if not (index and self.opens_paragraph(index)):
            return not index
        before, sentence = self.document.sentences[index - 1 : index + 1]
        follows_line = self._is_line(before) and self._is_line(sentence)
        return not (before.role == "speaker" or follows_line)

    def _is_line(self, sentence: Sentence) -> bool:
        return sentence.role == "body" and sentence.paragraph in self._lines

    def _repeats_reference(self, index: int) -> bool:
        """A speaker is cited as the line that follows, which should show the citation."""
        sentences, references = self.document.sentences, self.references
        if sentences[index].role == "speaker":
            return True
        return (
            bool(index)
            and sentences[index - 1].role != "speaker"
            and references[index] == references[index - 1]
        )

    def _classes(self, index: int) -> str:
        sentence = self.document.sentences[index]
        if sentence.role in PARATEXT:
            return "s paratext opens" if self.opens_paragraph(index) else "s paratext"
        if sentence.role == "heading" or (sentence.heading and sentence.role == "body"):
            return "s heading"
        role = "" if sentence.role == "body" else f" {sentence.role}"
        role += " line" * self._is_line(sentence)
        return f"s{role} opens" if self.opens_paragraph(index) else f"s{role}"

    def _number(self, index: int) -> str:
        """A note opens with its number, which leads back to its call."""
        if call := self.calls.get(index):
            return self._note_link("note-number", index, call.sentence) * (call.note == index)
        sentences = self.document.sentences
        opens = index == 0 or sentences[index - 1].note != sentences[index].note
        return self._note_link("note-number", index, index) * bool(
            opens and sentences[index].note_number
        )

    def _note_link(self, kind: str, note: int, to: int) -> str:
        sentence = self.document.sentences[note]
        number = escape(sentence.note_number or _NOTE_SIGN)
        title = f"Note {number}" + (
            f" ({escape(sentence.note_type)})" if sentence.note_type else ""
        )
        return (
            f'<a class="{kind}" href="#{self.addresses[to]}" data-number="{number}" '
            f'title="{title}"></a>'
        )


def _references(document: Document) -> Iterator[str]:
    """The edition's citation. Else paragraph and sentence, as in 12.3, or one number."""
    plain = len({sentence.paragraph for sentence in document.sentences}) in (1, len(document))
    lengths: Counter[int] = Counter()
    for number, sentence in enumerate(document.sentences, 1):
        lengths[sentence.paragraph] += 1
        counted = str(number) if plain else f"{len(lengths)}.{lengths[sentence.paragraph]}"
        yield sentence.ref or counted


def _lines(document: Document) -> set[int]:
    """The paragraphs that are one numbered line or verse each."""
    numbers = defaultdict(set)
    for sentence in document.sentences:
        numbers[sentence.paragraph].add(sentence.edition_line)
    return {paragraph for paragraph, own in numbers.items() if len(own) == 1 and None not in own}


def _direction(text: str) -> str:
    """By most letters, since a Hebrew or Arabic sentence may well open with a Latin name."""
    sample = Counter(map(bidirectional, text[:: len(text) // 499 + 1]))
    return "rtl" if sample["R"] + sample["AL"] > sample["L"] else "ltr"
