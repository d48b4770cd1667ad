"""Write one book in every format, and read each in a new process.

Prints the processor time of `aligner sentences`, and the share of the book's sentences that came
back letter for letter. PDFs are printed by LibreOffice and Chromium, where those are installed.
"""

import argparse
import io
import json
import resource
import shutil
import subprocess
import sys
import tempfile
import textwrap
import zipfile
from collections import Counter
from collections.abc import Iterator
from html import escape
from pathlib import Path

from aligner.corpus.versions import version_at
from aligner.settings.sections import Reading
from aligner.tables.numbering import paragraphs_of
from aligner.text.bundle import gather
from aligner.text.documents import read_document

# Each paragraph, and whether it is a heading.
Book = list[tuple[str, bool]]

# Name: columns, paper in centimetres, justified, first lines indented.
LAYOUTS = {"book": (1, (14.8, 21.0), True, True), "columns": (2, (21.0, 29.7), True, True)}
LAYOUTS["ragged"] = 1, (21.0, 29.7), False, False


def html(book: Book, language: str = "en", style: str = "") -> str:
    body = "\n".join("<{0}>{1}</{0}>".format("h2" if h else "p", escape(text)) for text, h in book)
    head = f'<head><meta charset="utf-8"/><title>Book</title><style>{style}</style></head>'
    return f'<html lang="{language}">{head}<body><main>{body}</main></body></html>'


def epub(book: Book) -> bytes:
    chapters = {f"{n}.xhtml": html(book[n : n + 50]) for n in range(0, len(book), 50)}
    listing = "".join(f'<item id="{n}" href="{n}"/><itemref idref="{n}"/>' for n in chapters)
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("META-INF/container.xml", '<rootfile full-path="book.opf"/>')
        archive.writestr("book.opf", f"<package>{listing}</package>")
        for name, page in chapters.items():
            archive.writestr(name, page)
    return buffer.getvalue()


def docx(book: Book, layout: str = "book") -> bytes:
    """In runs of a few words, as a much edited file has them, with running heads."""
    from docx import Document
    from docx.enum.text import WD_ALIGN_PARAGRAPH
    from docx.oxml import OxmlElement
    from docx.oxml.ns import qn
    from docx.shared import Cm, Pt

    columns, paper, justified, indented = LAYOUTS[layout]
    document = Document()
    document.settings.odd_and_even_pages_header_footer = True
    section, form = document.sections[0], document.styles["Normal"].paragraph_format
    section.page_width, section.page_height = map(Cm, paper)
    section.left_margin = section.right_margin = Cm(2)
    section._sectPr.find(qn("w:cols")).set(qn("w:num"), str(columns))
    form.alignment = WD_ALIGN_PARAGRAPH.JUSTIFY if justified else WD_ALIGN_PARAGRAPH.LEFT
    form.first_line_indent, form.space_after = (Cm(0.5), Pt(0)) if indented else (Cm(0), Pt(8))
    form.line_spacing = 1
    document.styles["Normal"].font.name = "Liberation Serif"
    if justified:
        document.settings.element.append(OxmlElement("w:autoHyphenation"))
    for head, title in ((section.header, "Collected Works"), (section.even_page_header, "Volume")):
        head.paragraphs[0].text = f"{title} of the Author\t"
        head.paragraphs[0]._p.append(OxmlElement("w:fldSimple", {qn("w:instr"): "PAGE"}))
    for text, heading in book:
        paragraph = document.add_paragraph(style="Heading 2" if heading else None)
        for start in range(0, len(text), 80):
            paragraph.add_run(text[start : start + 80])
    document.save(buffer := io.BytesIO())
    return buffer.getvalue()


def subtitles(book: Book, separator: str) -> str:
    def time(second: int) -> str:
        return f"{second // 3600:02}:{second // 60 % 60:02}:{second % 60:02}{separator}000"

    cues: list[str] = []
    second = 0
    for text, _ in book:
        lines = textwrap.wrap(text, 42, break_on_hyphens=False)
        for n in range(0, len(lines), 2):
            timing = f"{time(second)} --> {time(second := second + 3)}"
            cues.append("\n".join([str(len(cues) + 1), timing, *lines[n : n + 2]]))
        second += 5
    return "\n\n".join(cues)


def print_with_libreoffice(book: Book, layout: str, folder: Path) -> Path:
    source = folder / f"libreoffice-{layout}.docx"
    source.write_bytes(docx(book, layout))
    profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"
    command = ["soffice", profile, "--headless", "--convert-to", "pdf", "--outdir", str(folder)]
    subprocess.run([*command, source], check=True, capture_output=True)
    return source.with_suffix(".pdf")


def print_with_chromium(book: Book, layout: str, folder: Path) -> Path:
    columns, (width, height), justified, indented = LAYOUTS[layout]
    style = f"""
        @page {{ size: {width}cm {height}cm; margin: 2cm;
            @top-center {{ content: {json.dumps(book[0][0][:30], ensure_ascii=False)} }}
            @bottom-right {{ content: "Page " counter(page) " of " counter(pages) }} }}
        main {{ columns: {columns if columns > 1 else "auto"}; font: 11pt/1.3 serif; }}
        p {{ text-align: {"justify" if justified else "left"};
            {"margin: 0; text-indent: 1em" if indented else ""} }}"""
    return print_page(html(book, style=style), folder / f"chromium-{layout}.pdf")


def print_page(page: str, target: Path) -> Path:
    source, folder = target.with_suffix(".html"), target.parent
    source.write_text(page, "utf-8")
    options = "--headless --no-sandbox --no-pdf-header-footer --disable-background-networking"
    paths = f"--user-data-dir={folder / 'chromium'}", f"--print-to-pdf={target}", source.as_uri()
    subprocess.run(["chromium", *options.split(), *paths], check=True, capture_output=True)
    return target


def write_formats(book: Book, folder: Path) -> Iterator[Path]:
    wrapped = (textwrap.fill(text, 72, break_on_hyphens=False) for text, _ in book)
    tei = "".join("<{0}>{1}</{0}>".format("head" if h else "p", escape(t)) for t, h in book)
    contents: dict[str, str | bytes] = {
        "txt": "\n\n".join(wrapped),
        "xml": f"<TEI><text><body>{tei}</body></text></TEI>",
        "html": html(book),
        "md": "\n\n".join("## " * heading + text for text, heading in book),
        "epub": epub(book),
        "docx": docx(book),
        "srt": subtitles(book, ","),
        "vtt": "WEBVTT\n\n" + subtitles(book, "."),
    }
    for suffix, content in contents.items():
        path = folder / f"book.{suffix}"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        yield path
    for program, printer in ("soffice", print_with_libreoffice), ("chromium", print_with_chromium):
        if shutil.which(program):
            yield from (printer(book, layout, folder) for layout in LAYOUTS)


def read_book(path: Path) -> tuple[Book, list[str]]:
    document = read_document(gather(version_at(path)), Reading())
    book = [
        (document.passage(indices), document.sentences[indices[0]].heading)
        for indices in paragraphs_of(document)
    ]
    return book, document.texts


def share_found(expected: list[str], found: list[str]) -> float:
    """A PDF does not tell a no-break space from another."""
    wanted, got = (Counter(" ".join(text.split()) for text in side) for side in (expected, found))
    return (wanted & got).total() / len(expected)


def measure(path: Path) -> tuple[float, list[str]]:
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    output = subprocess.check_output([sys.executable, "-m", "aligner", "sentences", path])
    seconds = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before
    return seconds, output.decode().splitlines()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("book", type=Path)
    parser.add_argument("--times", type=int, default=1, help="repeat the book, to see growth")
    parser.add_argument("--keep", type=Path, help="a folder in which the files stay")
    arguments = parser.parse_args()
    book, expected = read_book(arguments.book)
    book, expected = book * arguments.times, expected * arguments.times
    print(f"{len(expected):,} sentences, {sum(map(len, expected)):,} characters")
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(arguments.keep or scratch).resolve()
        folder.mkdir(parents=True, exist_ok=True)
        for path in write_formats(book, folder):
            seconds, found = min(measure(path) for _ in range(3))
            print(f"{path.name:<26}{seconds:6.2f} s{share_found(expected, found):9.2%}", flush=True)


if __name__ == "__main__":
    main()
