"""A version's files to one document."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import replace

from aligner.core.alignment import Span
from aligner.core.document import Document, Sentence
from aligner.core.errors import InputError
from aligner.core.locations import bare
from aligner.settings.sections import Reading
from aligner.text.blocks import Block
from aligner.text.bundle import Bundle, members_of
from aligner.text.language import detect_language, language_code, primary_language
from aligner.text.limits import MAX_SENTENCE_CHARACTERS
from aligner.text.readers.formats import read_content
from aligner.text.readers.plain import read_list
from aligner.text.splitting.clauses import split_clauses
from aligner.text.splitting.sentences import Splitter


def read_document(bundle: Bundle, reading: Reading) -> Document:
    body: list[Block] = []
    notes: list[Block] = []
    warnings: list[str] = []
    language = language_code(bundle.language)
    for file in bundle.files:
        last_line = body[-1].passages[-1].line if body else None
        content = read_content(file, reading, 0 if last_line is None else last_line + 1)
        if not content.blocks:
            raise InputError(f"{file.location} has no text. Check that it is the file you meant.")
        body += [block for block in content.blocks if not block.note]
        notes += [block for block in content.blocks if block.note]
        language = language or language_code(content.language)
        warnings += [f"{os.path.basename(bare(file.location))} {w}" for w in content.warnings]
    blocks = {"after": body + notes, "omit": body, "only": notes}[reading.notes]
    if not blocks:
        raise InputError(f"{bundle.name} has no text when notes is {reading.notes!r}. Change that.")
    document = _assemble(blocks, bundle.name, language, reading)
    return replace(document, warnings=tuple(dict.fromkeys(warnings)))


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
    return _assemble([block], name, language_code(language), Reading(split="lines"))


def _assemble(blocks: list[Block], name: str, language: str | None, reading: Reading) -> Document:
    text, starts = _lay_out(blocks, a_line_each=reading.split == "lines")
    language = language or detect_language(text)
    splitter = Splitter(primary_language(language), reading.abbreviations, text)
    sentences: list[Sentence] = []
    pages: list[tuple[int, str]] = []
    for paragraph, block in enumerate(blocks):
        for passage, offset in zip(block.passages, starts[paragraph], strict=True):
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
            for start, label in passage.pages:
                if not pages or pages[-1][1] != label:
                    pages.append((offset + start, label))
    return Document(name, text, tuple(sentences), language, pages=tuple(pages))


def _lay_out(blocks: list[Block], *, a_line_each: bool) -> tuple[str, list[list[int]]]:
    """The whole text, and where each passage of each block starts in it."""
    pieces: list[str] = []
    starts: list[list[int]] = []
    offset = 0
    for block in blocks:
        starts.append([])
        for number, passage in enumerate(block.passages, 1):
            if number == len(block.passages):
                gap = "\n\n"
            else:
                gap = "\n" if a_line_each else Document.space_after(passage.text)
            starts[-1].append(offset)
            pieces += passage.text, gap
            offset += len(passage.text) + len(gap)
    return "".join(pieces[:-1]), starts


def _check_lengths(text: str, spans: Iterable[Span], name: str) -> None:
    for start, end in spans:
        if end - start > MAX_SENTENCE_CHARACTERS:
            raise InputError(
                f"{name} has a sentence of {end - start:,} characters, above the limit of "
                f"{MAX_SENTENCE_CHARACTERS:,}: {text[start : start + 40]!r}… Divide it with "
                "full stops or blank lines."
            )
