"""One version's sentences as the cells of a page."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from html import escape
from unicodedata import bidirectional

from markupsafe import Markup

from aligner.core.document import PARATEXT, Document, Sentence
from aligner.report.addresses import addresses
from aligner.report.diff import Mark
from aligner.report.inline import inline
from aligner.report.margin import Margin
from aligner.report.notes import calls_of
from aligner.report.outline import outline

_SKIP = Markup('<i class="skip">[…]</i>')
# For a note that the edition does not number.
_NOTE_SIGN = "*"


class Column:
    def __init__(
        self, document: Document, name: str, key: str, notes: Mapping[int, str] | None = None
    ) -> None:
        """The key sets this column's addresses apart from the others' on the page.

        `notes` has HTML for the margin, by sentence.
        """
        self._notes = notes or {}
        self.document, self.name = document, name
        self.addresses = addresses(document, key)
        self.margin = Margin(document)
        self.references = self.margin.references
        self._lines = _lines(document)
        self.outline = list(outline(document))
        self.calls = calls_of(document)
        self.attributes = text_attributes(document, name)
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
        parts = [self.margin.link(first, self.addresses[first])]
        parts += dict.fromkeys(filter(None, map(self._notes.get, indices)))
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
        sentences, call = self.document.sentences, self.calls.get(index)
        opens = index == 0 or sentences[index - 1].note != sentences[index].note
        if not (opens and (call or sentences[index].note_number)):
            return ""
        return self._note_link("note-number", index, call.sentence if call else index)

    def _note_link(self, kind: str, note: int, to: int) -> str:
        sentence = self.document.sentences[note]
        number = sentence.note_number or _NOTE_SIGN
        title = f"Note {number} ({sentence.note_type})" if sentence.note_type else f"Note {number}"
        return (
            f'<a class="{kind}" href="#{self.addresses[to]}" data-number="{escape(number)}" '
            f'title="{escape(title)}"></a>'
        )


def text_attributes(document: Document, name: str) -> Markup:
    return Markup('lang="{}" dir="{}" data-version="{}"').format(
        document.language or "", _direction(document.text), name
    )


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
