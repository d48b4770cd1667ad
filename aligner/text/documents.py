"""A version's files to one document."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from aligner.core.alignment import Span
from aligner.core.document import Document, Sentence
from aligner.core.errors import InputError
from aligner.settings.sections import Reading
from aligner.text.blocks import Block, Passage, squeeze
from aligner.text.bundle import Bundle, members_of
from aligner.text.language import detect_language, language_code, primary_language
from aligner.text.limits import MAX_SENTENCE_CHARACTERS
from aligner.text.readers.formats import read_content
from aligner.text.splitting.clauses import split_clauses
from aligner.text.splitting.sentences import Splitter


def read_document(bundle: Bundle, reading: Reading) -> Document:
    body: list[Block] = []
    notes: list[Block] = []
    language = language_code(bundle.language)
    for file in bundle.files:
        last_line = body[-1].passages[-1].line if body else None
        content = read_content(file, reading, 0 if last_line is None else last_line + 1)
        if not content.blocks:
            raise InputError(f"{file.location} has no text. Check that it is the file you meant.")
        body += [block for block in content.blocks if not block.note]
        notes += [block for block in content.blocks if block.note]
        language = language or language_code(content.language)
    blocks = {"after": body + notes, "omit": body, "only": notes}[reading.notes]
    if not blocks:
        raise InputError(f"{bundle.name} has no text when notes is {reading.notes!r}. Change that.")
    return _assemble(blocks, bundle.name, language, reading)


def read_documents(bundle: Bundle, reading: Reading) -> list[Document]:
    """A document for each text of a `teiCorpus` or `group`; otherwise one."""
    members = members_of(bundle.files[0]) if len(bundle.files) == 1 else {}
    bundles = [replace(bundle, files=(file,)) for file in members.values()] or [bundle]
    return [read_document(member, reading) for member in bundles]


def from_sentences(
    sentences: Sequence[str], name: str = "text", language: str | None = None
) -> Document:
    """Sentence `i` of the document is `sentences[i]`, so none may be blank."""
    passages = tuple(Passage(squeeze(sentence), given=True) for sentence in sentences)
    if not passages:
        raise InputError(f"{name} has no text. Give at least one sentence.")
    for index, passage in enumerate(passages):
        if not passage.text:
            raise InputError(f"Sentence {index} of {name} is blank. Remove it from the list.")
    return _assemble([Block(passages)], name, language_code(language), Reading(split="lines"))


def _assemble(blocks: list[Block], name: str, language: str | None, reading: Reading) -> Document:
    separator = "\n" if reading.split == "lines" else " "
    text = "\n\n".join(separator.join(part.text for part in block.passages) for block in blocks)
    language = language or detect_language(text)
    splitter = Splitter(primary_language(language), reading.abbreviations)
    sentences = []
    offset = 0
    for paragraph, block in enumerate(blocks):
        for passage in block.passages:
            whole = passage.given or block.heading or reading.split == "lines"
            spans = [(0, len(passage.text))] if whole else splitter.split(passage.text)
            _check_lengths(passage.text, spans, name)
            line = passage.line
            if reading.unit == "clause" and not block.heading:
                spans = [clause for span in spans for clause in split_clauses(passage.text, *span)]
                line = None
            sentences += [
                Sentence(
                    offset + start, offset + end, paragraph, block.heading, passage.xml_id, line
                )
                for start, end in spans
            ]
            offset += len(passage.text) + 1
        offset += 1
    return Document(name, text, tuple(sentences), language)


def _check_lengths(text: str, spans: Iterable[Span], name: str) -> None:
    for start, end in spans:
        if end - start > MAX_SENTENCE_CHARACTERS:
            raise InputError(
                f"{name} has a sentence of {end - start:,} characters, above the limit of "
                f"{MAX_SENTENCE_CHARACTERS:,}: {text[start : start + 40]!r}… Divide it with "
                "full stops or blank lines."
            )
