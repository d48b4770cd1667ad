import io
import zipfile

import docx
import pytest
from docx.oxml import parse_xml

from aligner.core.errors import InputError
from tests.text.helpers import archive, headings, paragraphs, read

WORD = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
EXPECTED = [["Der Titel"], ["Es regnet sehr.", "Wir bleiben."], ["Eins"], ["Zwei"], ["Eine Notiz."]]
PAGE = """<html xmlns="http://www.w3.org/1999/xhtml" xmlns:epub="http://www.idpf.org/2007/ops"
lang="de"><head><title>Kopf</title><style>p {}</style></head><body><h1>Der Titel</h1>
<p>Es <b>reg</b>net<a epub:type="noteref" href="#n">1</a><br/>sehr. <script>x()</script>Wir
<del>gehen</del><ins>bleiben</ins>.</p><aside epub:type="footnote" id="n"><p>Eine Notiz.</p></aside>
<p hidden="">Versteckt</p><table><tr><td>Eins</td><td>Zwei</td></tr></table></body></html>"""
MARKDOWN = """---
title: Kopf
---
# Der Titel

Es **reg**net[^1]
[sehr](other.md). Wir bleiben.

- Eins
- Zwei

[^1]: Eine Notiz.
"""


def word_file():
    document = docx.Document()
    document.add_heading("Der Titel", 0)
    paragraph = document.add_paragraph("Es ")
    paragraph.add_run("reg").bold = True
    paragraph.add_run("net")
    for markup in (
        f'<w:r {WORD}><w:footnoteReference w:id="1"/><w:br/><w:t>sehr. Wir </w:t></w:r>',
        f"<w:del {WORD}><w:r><w:delText>gehen.</w:delText></w:r></w:del>",
        f"<w:ins {WORD}><w:r><w:t>bleiben.</w:t></w:r></w:ins>",
    ):
        paragraph._p.append(parse_xml(markup))
    for cell, text in zip(document.add_table(1, 2).rows[0].cells, ["Eins", "Zwei"], strict=True):
        cell.text = text
    document.save(buffer := io.BytesIO())
    with zipfile.ZipFile(buffer, "a") as package:
        note = '<w:footnote w:id="1"><w:p><w:r><w:t>Eine Notiz.</w:t></w:r></w:p></w:footnote>'
        package.writestr("word/footnotes.xml", f"<w:footnotes {WORD}>{note}</w:footnotes>")
    return buffer.getvalue()


def epub(**more):
    items = '<item id="b" href="b.xhtml"/><item id="a" href="z%20a.xhtml"/>'
    spine = '<itemref idref="a"/><itemref idref="b"/>'
    first, rest = PAGE.split("<table>")
    files = {
        "META-INF/container.xml": '<container><rootfile full-path="book/p.opf"/></container>',
        "book/p.opf": f"<package><language>de</language>{items}<spine>{spine}</spine></package>",
        "book/b.xhtml": f"<html><body><table>{rest}",
        "book/z a.xhtml": f"{first}</body></html>",
    }
    return archive(files | more)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.html", lambda: PAGE),
        ("a.XHTML", lambda: PAGE),
        ("a.xml", lambda: PAGE),
        ("a.md", lambda: MARKDOWN),
        ("a.docx", word_file),
        ("a.epub", epub),
    ],
)
def test_every_format_gives_what_a_reader_sees(name, content):
    document = read(content(), name)
    assert paragraphs(document) == EXPECTED
    assert headings(document) == ["Der Titel"]
    assert read(content(), name, notes="only").texts == ["Eine Notiz."]


def test_old_html():
    page = "<P>Größe&nbsp;zählt<p>Eins<br><br>Zwei<pre>Ein langer\nsatz.\n\nEnde.</pre><li>Drei"
    assert read(page.encode("cp1252"), "a.htm").texts == [
        *["Größe\xa0zählt", "Eins", "Zwei", "Ein langer satz.", "Ende.", "Drei"]
    ]


def test_text_after_the_end_of_a_page_is_kept():
    page = "<html><body><p>Eins.</p></body></html><html><body><p>Zwei.</p></body></html>"
    assert read(page, "a.html").texts == ["Eins.", "Zwei."]


def test_markdown_loses_no_text():
    text = "1848. Ein Jahr.\n\nDas <unleserlich> Wort.\n\n[^a]: Ohne Verweis.\n"
    assert read(text, "a.md").texts == [
        "1848.",
        "Ein Jahr.",
        "Das <unleserlich> Wort.",
        "Ohne Verweis.",
    ]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.pdf", b"%PDF-1.7", "cannot be opened as a PDF"),
        ("a.txt", b"%PDF-1.7", "cannot be opened as a PDF"),
        ("a.parquet", b"PAR1", r"holds records \(Parquet\), not one text"),
        ("a.txt", b"PAR1\x15\x04", "holds records"),
        ("a.jsonl", b'{"text": "Eins."}', r"holds records \(JSON Lines\)"),
        ("a.txt", b'\xef\xbb\xbf{"text": "Eins."}\r\n{"text": "Zwei."}', "holds records"),
        ("a.srt", b"Just some text.", "has no subtitles"),
        ("a.doc", b"\xd0\xcf\x11\xe0", "save it as DOCX"),
        ("a.txt", rb"{\rtf1 Text}", "save it as DOCX"),
        ("a.png", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + bytes(range(256)), "not text"),
        ("a.docx", b"Text", "cannot be opened as a Word document"),
        ("a.docx", archive({"a": "b"}), "cannot be opened as a Word document"),
        ("a.epub", archive({"a": "b"}), "cannot be opened as an EPUB"),
    ],
    ids=range(13),
)
def test_an_unreadable_file_gets_a_remedy(name, content, message):
    with pytest.raises(InputError, match=f"{name}.*{message}"):
        read(content, name)


def test_a_copy_protected_book():
    locked = '<encryption><CipherReference URI="book/b.xhtml"/></encryption>'
    with pytest.raises(InputError, match="copy-protected"):
        read(epub(**{"META-INF/encryption.xml": locked}), "a.epub")
