"""A version's files to one document."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

from aligner.core.alignment import Span
from aligner.core.document import Document, Sentence
from aligner.core.errors import InputError
from aligner.settings.sections import Reading
from aligner.text.blocks import Block, Content, Note
from aligner.text.bundle import Bundle, File, members_of
from aligner.text.language import detect_language, language_code, primary_language
from aligner.text.limits import MAX_SENTENCE_CHARACTERS
from aligner.text.readers.formats import read_content
from aligner.text.readers.plain import read_list
from aligner.text.splitting.clauses import split_clauses
from aligner.text.splitting.sentences import Splitter
from aligner.text.structure.layout import Layout
from aligner.text.structure.places import Places

# As `read_content`.
FileReader = Callable[[File, Reading, int], Content]


def read_document(bundle: Bundle, reading: Reading) -> Document:
    return read_with_layout(bundle, reading, read_content)[0]


def read_with_layout(bundle: Bundle, reading: Reading, read: FileReader) -> tuple[Document, Layout]:
    """The document's text is the layout's, or the end of it if the notes are read alone."""
    body: list[tuple[int, Block]] = []
    notes: list[tuple[int, Block]] = []
    warnings: list[str] = []
    language, date = language_code(bundle.language), None
    for number, file in enumerate(bundle.files):
        last_line = body[-1][1].passages[-1].line if body else None
        content = read(file, reading, 0 if last_line is None else last_line + 1)
        if not content.blocks:
            raise InputError(f"{file.location} has no text. Check that it is the file you meant.")
        body += [(number, block) for block in content.blocks if not block.note]
        notes += [(number, b) for b in content.blocks if b.note and _is_wanted(b.note, reading)]
        language = language or language_code(content.language)
        date = date or content.date
        warnings += [f"{file.name or file.location} {w}" for w in content.warnings]
    if not (notes if reading.notes == "only" else body + notes):
        dropping = " with these drop_notes" if reading.drop_notes else ""
        raise InputError(
            f"{bundle.name} has no text when notes is {reading.notes!r}{dropping}. Change that."
        )
    layout = Layout(body + notes, a_line_each=reading.split == "lines")
    document = _assemble(
        layout, bundle.name, [file.name for file in bundle.files], language, reading
    )
    return replace(document, warnings=tuple(dict.fromkeys(warnings)), date=date), layout


def _is_wanted(note: Note, reading: Reading) -> bool:
    dropped = {kind.lstrip("#").lower() for kind in reading.drop_notes}
    return reading.notes != "omit" and dropped.isdisjoint({*note.kinds, (note.type or "").lower()})


def read_documents(bundle: Bundle, reading: Reading) -> list[Document]:
    """A document for each text of a `teiCorpus` or `group`; otherwise one."""
    members = members_of(bundle.files[0]) if len(bundle.files) == 1 else {}
    bundles = [replace(bundle, files=(file,)) for file in members.values()] or [bundle]
    return [read_document(member, reading) for member in bundles]


def from_sentences(
    sentences: Sequence[str | None], name: str = "text", language: str | None = None
) -> Document:
    """Sentence `i` of the document is `sentences[i]`, so a blank or None is an empty one."""
    block = read_list(sentences)
    if not any(passage.text for passage in block.passages):
        raise InputError(f"{name} has no text. Give at least one sentence.")
    layout = Layout([(0, block)], a_line_each=True)
    return _assemble(layout, name, [None], language_code(language), Reading(split="lines"))


def _assemble(
    layout: Layout, name: str, files: Sequence[str | None], language: str | None, reading: Reading
) -> Document:
    paragraphs = [p for p in layout.paragraphs if p.block.note or reading.notes != "only"]
    text = layout.text[paragraphs[0].start :]
    language = language or detect_language(text)
    splitter = Splitter(primary_language(language), reading.abbreviations, text)
    places = Places(layout, files, paragraphs[0])
    sentences: list[Sentence] = []
    turns: list[Sentence] = []
    for number, paragraph in enumerate(paragraphs):
        block = paragraph.block
        for passage, offset in zip(block.passages, paragraph.starts, strict=True):
            whole = passage.given or block.heading or reading.split == "lines"
            speaker = paragraph.speaker_length if offset == paragraph.start else 0
            spans = [(0, len(passage.text))] if whole else _split(passage.text, speaker, splitter)
            _check_lengths(passage.text, spans, name)
            if reading.unit == "clause" and not block.heading:
                spans = [clause for span in spans for clause in split_clauses(passage.text, *span)]
                passage = passage._replace(line=None)
            for start, end in spans:
                sentence = places.sentence(paragraph, number, passage, offset + start, offset + end)
                sentences.append(sentence)
                turns += places.turns(paragraph, passage, sentence)
    return Document(name, text, tuple(sentences), language, turns=tuple(turns))


def _split(text: str, speaker_length: int, splitter: Splitter) -> list[Span]:
    """A speaker's name is a sentence, as it is in an edition that sets it above the speech."""
    if not 0 < speaker_length < len(text):
        return splitter.split(text)
    speech = splitter.split(text[speaker_length:])
    return [(0, speaker_length), *((a + speaker_length, b + speaker_length) for a, b in speech)]


def _check_lengths(text: str, spans: Iterable[Span], name: str) -> None:
    for start, end in spans:
        if end - start > MAX_SENTENCE_CHARACTERS:
            raise InputError(
                f"{name} has a sentence of {end - start:,} characters, above the limit of "
                f"{MAX_SENTENCE_CHARACTERS:,}: {text[start : start + 40]!r}… Divide it with "
                "full stops or blank lines."
            )
