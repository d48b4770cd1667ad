"""From a PDF's bytes to its paragraphs and notes."""

import re
import threading
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from itertools import pairwise
from typing import NamedTuple

import pypdfium2

from aligner.core.errors import InputError
from aligner.text.blocks import Content, LineNumber, Note
from aligner.text.hyphens import compound_test
from aligner.text.limits import MAX_PAGES, MAX_UNPACKED_BYTES
from aligner.text.pdf import notes
from aligner.text.pdf.columns import find_columns, rows_of
from aligner.text.pdf.lines import Line, TextPage
from aligner.text.pdf.margins import remove_running_heads, split_marginalia
from aligner.text.pdf.paragraphs import Column, paragraphs
from aligner.text.structure.lines import count_on

# PDFium must not be entered by two threads at once.
_PDFIUM = threading.Lock()
_UNREADABLE = re.compile("[\0-\x08\x0e-\x1f\ue000-\uf8ff\ufffd]")
# Arabic and Hebrew letters that only ever end a word.
_FORWARDS, _BACKWARDS = re.compile(r"[ةىךםןףץ](?<=\w.)\b"), re.compile(r"[ةىךםןףץ](?<=\s.)\w")
_RUN_OCR = "Run OCR on it first, for example with OCRmyPDF."


class _Page(NamedTuple):
    lines: list[Line]
    label: str
    is_picture: bool


def read_pdf(data: bytes, name: str) -> Content:
    try:
        with _PDFIUM, closing(pypdfium2.PdfDocument(data)) as document:
            pages = list(_pages(document, name))
    except pypdfium2.PdfiumError as error:
        raise InputError(
            f"{name} cannot be opened as a PDF ({str(error).rstrip('.')}). "
            "Save it again, without a password."
        ) from None
    lines = [[line for line in page.lines if not line.askew] for page in pages]
    size, leading = _usual_type(lines)
    labels = _labels(pages, remove_running_heads(lines, size, leading))
    warnings = _check_text_layer(pages, lines, name)
    body, footnotes, asides = _divide(lines, labels, size, leading)
    is_compound = compound_test([e.text for c in (*body, *footnotes) for e in c.lines])
    blocks = [*paragraphs(body, size, leading, is_compound)]
    turned = list(_askew(pages, labels))
    for stream, kind in ((footnotes, "footnote"), (asides, "margin"), (turned, "margin")):
        blocks += paragraphs(stream, size, leading, is_compound, note_type=kind)
    return Content(blocks, None, warnings)


def _pages(document: pypdfium2.PdfDocument, name: str) -> Iterator[_Page]:
    room = MAX_UNPACKED_BYTES
    for number in range(len(document)):
        with closing(document[number]) as page, closing(page.get_textpage()) as text:
            if len(document) > MAX_PAGES or (room := room - text.count_chars()) < 0:
                raise InputError(
                    f"{name} is past the limit of {MAX_PAGES:,} pages or "
                    f"{MAX_UNPACKED_BYTES >> 20} MiB of text. Divide it into several files."
                )
            lines = TextPage(text).lines()
            images = page.get_objects([pypdfium2.raw.FPDF_PAGEOBJ_IMAGE])
            is_picture = len(lines) < 5 and next(images, None) is not None
        yield _Page(lines, document.get_page_label(number), is_picture)


def _usual_type(pages: list[list[Line]]) -> tuple[float, float]:
    """The size of the text, and the distance between its lines."""
    sizes: Counter[float] = Counter()
    for lines in pages:
        for line in lines:
            sizes[round(line.size, 1)] += len(line.text)
    size = max(sizes, key=sizes.__getitem__, default=0) or 10.0
    # Notes may fill more of the pages than the text does.
    size = max([size, *(s for s in sizes if s < 1.4 * size and 3 * sizes[s] > sizes[size])])
    gaps = sorted(
        gap
        for lines in pages
        for above, line in pairwise(lines)
        if abs(line.size - size) < 0.05 * size
        and abs(above.size - size) < 0.05 * size
        and 0.8 * size < (gap := line.baseline - above.baseline) < 3 * size
    )
    return size, gaps[len(gaps) // 4] if gaps else 1.2 * size


def _labels(pages: list[_Page], printed: dict[int, str]) -> list[str]:
    """The file's own labels, else the numbers on the pages, counted on where one has none."""
    offsets = {n: int(number) - n for n, number in printed.items() if number.isdecimal()}
    offset = next(iter(offsets.values()), 1)
    labels = []
    for n, page in enumerate(pages):
        offset = offsets.get(n, offset)
        counted = str(n + offset) if n + offset > 0 else f"[{n + 1}]"
        labels.append(page.label or printed.get(n) or counted)
    return labels


def _check_text_layer(pages: list[_Page], lines: list[list[Line]], name: str) -> tuple[str, ...]:
    """Returns the warnings."""
    text = "".join(line.text for page in lines for line in page)
    scanned = [n + 1 for n, page in enumerate(pages) if page.is_picture and not lines[n]]
    if not text or len(scanned) > sum(map(bool, lines)):
        raise InputError(f"{name} has no text layer on most pages, as with a scan. {_RUN_OCR}")
    unreadable = len(_UNREADABLE.findall(text))
    if 5 * unreadable > len(text):
        raise InputError(f"{name} has fonts that do not say which letters they show. {_RUN_OCR}")
    if len(_BACKWARDS.findall(text)) > max(2, len(_FORWARDS.findall(text)) / 3):
        raise InputError(f"{name} has a text layer whose words run backwards. {_RUN_OCR}")
    listed = ", ".join(map(str, scanned[:10])) + ", …" * (len(scanned) > 10)
    warning = f"has pictures but no text on its pages {listed}. If they show text, run OCR on it."
    return (warning,) if scanned else ()


def _divide(
    pages: list[list[Line]], labels: list[str], size: float, leading: float
) -> tuple[list[Column], list[Column], list[Column]]:
    """The columns of the text, of its footnotes, and of the notes in its margins."""
    body: list[Column] = []
    footnotes: list[Column] = []
    asides: list[Column] = []
    usual = notes.Type(size, leading, notes.usual_size(pages))
    last_note: Line | None = None
    for page, label in zip(pages, labels, strict=True):
        lines, beside, numbers = split_marginalia(page, size)
        asides += [Column(rows_of(beside), label)] if beside else []
        columns = list(find_columns(lines))
        calls = notes.calls_in([row for rows in columns for row in rows])
        has_text = any(abs(line.size - size) < 0.05 * size for line in lines)
        texts, earlier = [], len(footnotes)
        for rows in columns:
            start = (
                notes.first_note(rows, calls, usual, last_note)
                if has_text or last_note
                else len(rows)
            )
            texts.append(rows[:start])
            if rows[start:]:
                footnotes.append(_notes(rows[start:], calls, label))
                last_note = rows[-1]
        last_note = last_note if len(footnotes) > earlier else None
        opened = {n.number or "": n for c in footnotes[earlier:] for n in c.openings.values()}
        for rows in filter(None, texts):
            called = dict(notes.without_calls(row, opened) for row in rows) if opened else {}
            rows = list(called) or rows
            counted = _line_numbers(rows, numbers) if len(columns) == 1 else {}
            body.append(Column(rows, label, len(columns) > 1, calls=called, numbers=counted))
    return body, footnotes, asides


def _notes(rows: list[Line], calls: set[str], label: str) -> Column:
    lines, openings = [], {}
    for row in rows:
        is_called = (mark := notes.opening_mark(row)) in calls
        lines.append(notes.without_mark(row) if is_called else row)
        if is_called:
            openings[lines[-1]] = Note(mark, "footnote")
    return Column(lines, label, openings=openings)


def _line_numbers(rows: list[Line], numbers: list[Line]) -> dict[Line, LineNumber]:
    printed = [
        next((n.text for n in numbers if abs(n.baseline - row.baseline) < row.size / 2), None)
        for row in rows
    ]
    counted = zip(rows, count_on(printed), strict=True) if numbers else ()
    return {row: LineNumber(number, of_page=True) for row, number in counted if number}


def _askew(pages: list[_Page], labels: list[str]) -> Iterator[Column]:
    """What recurs on most pages is a watermark. The rest is read as notes."""
    seen = Counter(text for page in pages for text in {e.text for e in page.lines if e.askew})
    for page, label in zip(pages, labels, strict=True):
        lines = [e for e in page.lines if e.askew and seen[e.text] <= max(1, len(pages) // 2)]
        if lines:
            yield Column(lines, label, openings={line: Note(None, "margin") for line in lines})
