"""HTML and EPUB. ` / ` parts the sentences."""

import pytest

from tests.text.helpers import book, read


@pytest.mark.parametrize("name", ["a.html", "a.xhtml"])
@pytest.mark.parametrize(
    ("markup", "expected"),
    [
        ('<p><img alt="W"/>inter came.</p>', "Winter came."),
        (
            '<p>Der Flu<span><img alt="ß"/></span> und <img alt="λόγος"/>.</p>',
            "Der Fluß und λόγος.",
        ),
        ('<p><img alt="A grey horse"/>It ran.</p><p><img alt="Map"/></p>', "It ran."),
        ('<div><img class="drop-cap" alt="T"/></div><p>THE end.</p>', "THE end."),
        ('<div class="dropcap">W</div>\n<p>\ninter came.</p>', "Winter came."),
        ('<h1><img alt="Chapter One"/></h1>', "Chapter One"),
        ('<p>A <span style="display: none">x</span><b class="sr-only">y</b>b</p>', "A b"),
        (
            '<style>.x, i.y {display:none}</style><p>A <b class="x">x</b><b class="y">b</b></p>',
            "A b",
        ),
        ('<style>.x {display:none} p .x {display:inline}</style><p class="x">A</p>', "A"),
        ('<style>@media print {.x {display:none}}</style><p class="x">A</p>', "A"),
        ('<p>A<span class="linenum">5</span> <span class="ln">word</span></p>', "A word"),
        ('<p>See <a role="doc-noteref">Paris</a><a role="doc-noteref">1</a>.</p>', "See Paris."),
        ('<p>We saw old</p><div class="pagenum">[Pg 8]</div><p>Tom.</p>', "We saw old Tom."),
        ("<nav><a>Home</a></nav><p>Text.</p>", "Text."),
        (
            "<p>So <math><semantics><mfrac>\n<mn>1</mn> <mn>2</mn></mfrac>"
            "<annotation>x</annotation></semantics></math>.</p>",
            "So 1/2.",
        ),
        ("<svg><title>x</title><text>One</text><text>two.</text></svg>", "One two."),
        (
            "<p>The boats lie still<br/>And no one calls.</p>",
            "The boats lie still / And no one calls.",
        ),
        (
            '<p class="stanza">boats lie still,<br/>no one calls.</p>',
            "boats lie still, / no one calls.",
        ),
        ("<p>Das ist ein<br/>Haus am<br/>See.</p>", "Das ist ein Haus am See."),
        ("<p>It was late when<br/>we came home.</p>", "It was late when we came home."),
        ("<ul><li><p>eins</p></li><li><p>zwei.</p></li></ul>", "eins / zwei."),
        ('<p>It <span class="sidenote">Rain</span>fell.</p>', "It fell. / Rain"),
    ],
)
def test_what_a_browser_shows(name, markup, expected):
    document = read(f"<html><body>{markup}</body></html>", name)
    assert (" / ".join(document.texts), document.warnings) == (expected, ())


def test_verse_can_run_on():
    page = "<p>The boats lie still<br>And no one calls.</p>"
    assert len(read(page, "a.html", verse="running")) == 1


def test_ill_formed_xhtml_is_read_with_a_warning():
    page = "<html><head><title/><script src='a'/></head><body><p>A<br>b &own; <![CDATA[<c>]]>."
    for document in (read(page, "a.xhtml"), read(book({"a.xhtml": page}), "a.epub")):
        assert document.text == "A b &own; <c>."
        assert "not well-formed" in document.warnings[0]


def test_the_spine_of_a_book():
    files = {
        "nav.xhtml": "<html><h1>Contents</h1><nav><p>One</p></nav></html>",
        "One.xhtml": '<html><link rel="stylesheet" href="a.css"/>'
        '<p>It <b class="x">x</b>was</p></html>',
        "a.css": ".x { display: none }",
        "two.xml": "<dtbook><p>late.</p><pagenum>3</pagenum></dtbook>",
        "three.svg": "<svg><text>Three.</text></svg>",
        "four.xhtml": "<html><p>Four.</p></html>",
        "five.txt": "Five.",
        "six.pdf": "",
    }
    manifest = {
        "c0": 'href="nav.xhtml" properties="nav"',
        "c1": 'href="one.xhtml#top"',
        "c2": 'href="two.xml" media-type="application/x-dtbook+xml"',
        "c3": 'href="three.svg" media-type="image/svg+xml"',
        "c4": 'href="four.png" media-type="image/png" fallback="text"',
        "text": 'href="four.xhtml"',
        "c5": 'href="five.txt" media-type="text/plain"',
        "c6": 'href="six.pdf" media-type="application/pdf"',
        "c7": 'href="gone.xhtml"',
    }
    document = read(book(files, manifest), "a.epub")
    assert document.texts == ["It was late.", "Three.", "Four.", "Five."]
    assert len(document.warnings) == 2
    assert "six.pdf" in document.warnings[0] and "gone.xhtml" in document.warnings[1]
