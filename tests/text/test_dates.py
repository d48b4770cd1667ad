import pytest

from aligner.settings.sections import Reading
from aligner.text.bundle import Bundle, File
from aligner.text.documents import read_documents
from tests.text.helpers import archive, read, read_path, tei

PUBLISHED = '<publicationStmt><date when="2021-04-09"/></publicationStmt>'
PRINTED = "<sourceDesc><bibl>Leipzig, <date>im Mai 1897</date></bibl></sourceDesc>"
SENT = '<correspAction type="sent"><date when="1946-08-17"/></correspAction>'


@pytest.mark.parametrize(
    ("header", "date"),
    [
        (PUBLISHED, None),
        (PUBLISHED + PRINTED, "1897"),
        (PRINTED + '<creation><date notBefore="1890-03" notAfter="1891"/></creation>', "1890-03"),
        (PRINTED + SENT, "1946-08-17"),
        ('<sourceDesc><bibl type="digitalSource"><date>2011</date></bibl></sourceDesc>', None),
        ('<creation><date when="-0400"/></creation>', None),
    ],
)
def test_tei_gives_the_date_of_its_text_and_not_of_the_file(header, date):
    assert read(tei("<p>Es regnet.</p>", header=header), "a.xml").date == date


def test_each_text_of_a_corpus_has_its_own_date():
    members = "".join(tei("<p>Es regnet.</p>", header=header) for header in (SENT, PRINTED, ""))
    file = File("a.xml", f"<teiCorpus>{members}</teiCorpus>".encode())
    documents = read_documents(Bundle("a", (file,)), Reading())
    assert [document.date for document in documents] == ["1946-08-17", "1897", None]


def epub(metadata):
    package = f'<package>{metadata}<item id="c" href="c.xhtml"/><itemref idref="c"/></package>'
    container = '<container><rootfile full-path="p.opf"/></container>'
    page = "<html><body><p>It rains.</p></body></html>"
    return archive({"META-INF/container.xml": container, "p.opf": package, "c.xhtml": page})


def docx(properties):
    text = "<document><body><p><r><t>It rains.</t></r></p></body></document>"
    return archive({"word/document.xml": text, "docProps/core.xml": properties})


@pytest.mark.parametrize(
    ("name", "content", "date"),
    [
        ("a.epub", epub("<date>2004-01-02</date><date>1958</date>"), "1958"),
        ("a.epub", epub('<date event="modification">2004</date>'), None),
        ("a.epub", epub("<identifier>www.gutenberg.org/1</identifier><date>1998</date>"), None),
        # That is the day of its transcription, or of its template.
        ("a.docx", docx("<core><created>2019-05-06T07:08:00Z</created></core>"), None),
        ("a.html", '<meta name="DC.date" content="1963-02"><p>It rains.</p>', "1963-02"),
        ("a.md", "---\ntitle: In 1900\ndate: 1943-01-31\n---\nIt rains.", "1943-01-31"),
        ("a.md", "date: 1943\n\nIt rains.", None),
    ],
    ids=lambda value: "" if isinstance(value, bytes) else None,
)
def test_other_formats_give_the_date_in_their_metadata(name, content, date):
    assert read(content, name).date == date


def test_real_editions(shared):
    dates = {"manifesto.1848.de.xml": "1848", "eltec-deu060.plain.de.xml": "1897"}
    dates["frankenstein-chapter1.1818.en.xml"] = None
    assert {name: read_path(shared / "texts" / name).date for name in dates} == dates
