"""Chooses the reader for a file. Each imports its libraries only when it is needed."""

import re
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING

import msgspec

from aligner.core.errors import InputError
from aligner.core.files import decode_text
from aligner.settings.sections import Reading
from aligner.text.blocks import Content
from aligner.text.bundle import XML_SUFFIXES, File
from aligner.text.readers.plain import read_lines, read_list, read_running

if TYPE_CHECKING:
    from aligner.text.markup import Element

_SAVE_AS_DOCX = "Open it in a word processor and save it as DOCX."
_EXTRACT = "Export it as a PDF with a text layer, or as plain text."
_UNSUPPORTED = {".djvu": _EXTRACT} | dict.fromkeys(
    (".doc", ".odt", ".rtf", ".pages"), _SAVE_AS_DOCX
)
_TABLES = {".parquet": "Parquet", ".json": "JSON"} | dict.fromkeys(
    (".jsonl", ".ndjson"), "JSON Lines"
)
_SIGNATURES = {
    b"%PDF-": ".pdf",
    b"{\\rtf": ".rtf",
    b"\xd0\xcf\x11\xe0": ".doc",
    b"<?xml": ".xml",
    b"<TEI": ".xml",
    b"<!DOCTYPE TEI": ".xml",
    b"<!DOCTYPE html": ".html",
    b"PAR1\x15": ".parquet",
}
_SUBTITLES = re.compile(r"\s*(?:WEBVTT\b|\d+\s+[\d:,.]{8,} *--> *\d)")
_JSON_LINE = re.compile(r'\s*\{\s*"[^"\n]*"\s*:.*\}[ \t]*(?:\n|$)')
_TEI_ELEMENTS = ("TEI", "teiCorpus", "text", "p", "s", "l", "ab", "sourceDoc", "surface", "zone")
_MARKDOWN = {".md", ".markdown"}
_SELECTABLE = ("member", "witness", "layer", "spelling", "verse", "matter")


def read_content(file: File, reading: Reading, first_line: int = 0) -> Content:
    if file.is_list:
        return Content([read_list(msgspec.json.decode(file.data))])
    suffix = _true_suffix(file)
    if suffix in _UNSUPPORTED:
        kind = suffix[1:].upper()
        raise InputError(f"{file.location}: {kind} cannot be read. {_UNSUPPORTED[suffix]}")
    if suffix in _TABLES:
        raise _not_one_text(file, suffix)
    if file.selection and suffix not in XML_SUFFIXES:
        raise InputError(f"{file.location} is not TEI, so it takes no #selector. Remove that.")
    if suffix in _READERS and not (reading.split == "lines" and suffix in _MARKDOWN):
        return _READERS[suffix](file, reading) if file.data.strip() else Content([])
    text = decode_text(file.data, file.location)
    if _JSON_LINE.match(text):
        raise _not_one_text(file, ".jsonl")
    if reading.split == "lines":
        return Content(read_lines(text, first_line))
    return _read_subtitles(file, reading) if _SUBTITLES.match(text) else Content(read_running(text))


def is_tei(file: File) -> bool:
    from aligner.text.markup import local_name, parse_xml
    from aligner.text.readers.html import parse_xhtml

    suffix = _true_suffix(file)
    if file.is_list or suffix not in (*XML_SUFFIXES, ".xhtml") or not file.data.strip():
        return False
    if suffix == ".xhtml":
        return local_name(parse_xhtml(file.data, file.location)[0]) == "TEI"
    return local_name(parse_xml(file.data, file.location)) != "html"


def _not_one_text(file: File, suffix: str) -> InputError:
    return InputError(
        f"{file.location} holds records ({_TABLES[suffix]}), not one text. "
        "Give it to `aligner run` as the corpus, with a row a document or a row a pair."
    )


def _true_suffix(file: File) -> str:
    """A file that is not named as markup may still prove not to be plain text."""
    if file.suffix in _READERS:
        return file.suffix
    start = file.data[:20].removeprefix(b"\xef\xbb\xbf")
    return next((kind for mark, kind in _SIGNATURES.items() if start.startswith(mark)), file.suffix)


def _read_xml(file: File, reading: Reading) -> Content:
    from aligner.text import markup

    root, warnings = markup.parse_mending(file.data, file.location)
    if markup.local_name(root) == "html":
        return _read_xhtml(file, reading)
    return read_tei_tree(root, file, reading).warned(warnings)


def read_tei_tree(root: "Element", file: File, reading: Reading) -> Content:
    from aligner.text.markup import descendants
    from aligner.text.tei import includes, members
    from aligner.text.tei.reader import read_tei

    if next(descendants(root, *_TEI_ELEMENTS), None) is None:
        raise InputError(
            f"{file.location} is XML, but neither TEI nor XHTML. Convert it to one of them."
        )
    warnings = file.warnings + includes.expand_includes(root, file.location, file.includes)
    texts = members.find_members(root)
    if len(texts) > 1 and file.selection.get("member") != "all":
        raise members.choose_a_member(texts, file.location)
    content = read_tei(root, select(reading, file.selection, file.location), file.location)
    return content.warned(warnings)


def select(reading: Reading, selection: Mapping[str, str], name: str) -> Reading:
    """The settings, with those that a selector gives for one file."""
    given = {key: value for key, value in selection.items() if key != "member"}
    if unknown := given.keys() - set(_SELECTABLE):
        raise InputError(
            f"{name} has the selector {min(unknown)}. Choose from {', '.join(_SELECTABLE)}."
        )
    try:
        return msgspec.convert(msgspec.structs.asdict(reading) | given, Reading)
    except msgspec.ValidationError as error:
        raise InputError(f"The selector of {name} is wrong: {error}.") from None


def _read_html(file: File, reading: Reading) -> Content:
    from aligner.text.readers.html import parse_html, read_html

    return read_html(parse_html(decode_text(file.data, file.location), file.location), reading)


def _read_xhtml(file: File, reading: Reading) -> Content:
    from aligner.text.markup import local_name
    from aligner.text.readers.html import parse_xhtml, read_html

    root, warnings = parse_xhtml(file.data, file.location)
    holds_tei = local_name(root) == "TEI"
    return (read_tei_tree(root, file, reading) if holds_tei else read_html(root, reading)).warned(
        warnings
    )


def _read_markdown(file: File, reading: Reading) -> Content:
    from aligner.text.readers.markdown import read_markdown

    return read_markdown(decode_text(file.data, file.location), file.location, reading)


def _read_docx(file: File, reading: Reading) -> Content:
    from aligner.text.readers.docx import read_docx

    return read_docx(file.data, file.location, reading)


def _read_epub(file: File, reading: Reading) -> Content:
    from aligner.text.readers.epub import read_epub

    return read_epub(file.data, file.location, reading)


def _read_pdf(file: File, reading: Reading) -> Content:
    from aligner.text.pdf.reader import read_pdf

    return read_pdf(file.data, file.location)


def _read_subtitles(file: File, reading: Reading) -> Content:
    from aligner.text.readers.subtitles import read_subtitles

    return read_subtitles(decode_text(file.data, file.location), file.location, reading)


_READERS: dict[str, Callable[[File, Reading], Content]] = {
    **dict.fromkeys(XML_SUFFIXES, _read_xml),
    **dict.fromkeys([".srt", ".vtt"], _read_subtitles),
    ".xhtml": _read_xhtml,
    ".pdf": _read_pdf,
    **dict.fromkeys([".html", ".htm"], _read_html),
    **dict.fromkeys(_MARKDOWN, _read_markdown),
    ".docx": _read_docx,
    ".epub": _read_epub,
}

# What a folder corpus takes for a version. An unsupported one fails with its remedy.
DOCUMENT_SUFFIXES = {".txt", ".text", *_READERS, *_UNSUPPORTED}
