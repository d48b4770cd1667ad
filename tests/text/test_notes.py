"""Notes and emphasis."""

from pathlib import Path

import pytest

from aligner.core.errors import InputError
from aligner.text.limits import MAX_DEPTH
from tests.text.helpers import book, pdf, read, read_path, read_tei, tei, word

ESSAY = str(Path(__file__).parent / "editions" / "essay.en.xml")


def notes(document):
    """Each note's number, type, the word at which it is called, and its text."""
    found = {}
    for sentence, text in zip(document.sentences, document.texts, strict=True):
        if sentence.role == "note":
            anchor = sentence.note_anchor
            called = None if anchor is None else ["", *document.text[:anchor].split()][-1]
            entry = found.setdefault(
                sentence.note, [sentence.note_number, sentence.note_type, called]
            )
            entry[3:] = [" ".join([*entry[3:], text])]
    return list(map(tuple, found.values()))


def stressed(document):
    return [document.text[a:b] for sentence in document.sentences for a, b in sentence.emphasis]


def test_an_annotated_essay():
    essay = read_path(ESSAY)
    assert [note[:3] for note in notes(essay)] == [
        ("1", "footnote", "away."),
        ("2", "footnote", "it,"),
        (None, "editorial", "side."),
        ("3", "endnote", "honest."),
    ]
    assert essay.sentences[-1].ref == "2, p. 4, n. 3"
    assert stressed(essay) == ["never", "note en bas de page", "thumb's"]


@pytest.mark.parametrize(
    ("dropped", "numbers"),
    [(["editorial"], ["1", "2", "3"]), (["#editor"], ["1", "2", "3"]), (["Footnote"], [None, "3"])],
)
def test_notes_are_left_out_by_type_or_author(dropped, numbers):
    assert [note[0] for note in notes(read_path(ESSAY, drop_notes=dropped))] == numbers


def test_notes_alone_keep_their_citations():
    alone = read_path(ESSAY, notes="only")
    assert (alone.sentences[0].start, alone.sentences[0].ref) == (0, "1, p. 3, n. 1")
    assert {note[2] for note in notes(alone)} == {None} and stressed(alone) == ["thumb's"]
    with pytest.raises(InputError, match="drop_notes"):
        read_path(ESSAY, notes="only", drop_notes=["footnote", "endnote", "editorial"])


def test_tei_notes_that_stand_apart():
    body = """<p>One<ptr target="#a"/> two <seg xml:id="s">three four</seg> five.<ref
        target="#c">7</ref> See note <ref target="#c">7</ref>.</p>"""
    back = """<back><div type="notes"><note xml:id="a" n="1">A</note><note target="#s">b</note>
        <note xml:id="c">C<note n="*">D</note></note><note>E</note></div></back>"""
    document = read(tei(body, around="{}" + back), "t.xml", matter="all")
    assert document.texts[:2] == ["One two three four five.", "See note 7."]
    assert [(number, called, text) for number, _, called, text in notes(document)] == [
        *[("1", "One", "A"), (None, "four", "b"), ("7", "five.", "C")],
        *[("*", "C", "D"), (None, None, "E")],
    ]


def test_a_note_that_opens_a_paragraph_belongs_to_it():
    document = read_tei('<p>One.</p><p><note place="margin">Gloss</note>Two.</p>')
    assert document.sentences[2].note_anchor == document.sentences[1].start


def run(content, own=""):
    return f"<w:r><w:rPr>{own}</w:rPr>{content}</w:r>"


def word_note(kind, key, text):
    return f'<w:{kind} w:id="{key}"><w:p>{run(f"<w:t>{text}</w:t>")}</w:p></w:{kind}>'


EPUB_TYPES = 'xmlns:epub="http://www.idpf.org/2007/ops"'
TWO_NOTES = {
    "t.md": "A *cat*[^x] sat.[^y]\n\n[^x]: Not a dog\n\n[^y]: or lay.",
    "t.html": """<p>A <i>cat</i><a class="footnote-ref" href="#a"><sup>1</sup></a> sat.<sup
        class="reference"><a href="#b">[2]</a></sup></p>
        <div class="footnotes"><p id="a">Not a dog</p><p id="b">or lay.</p></div>""",
    "exported.html": """<p>A <i>cat</i><a href="#_ftn1" name="_ftnref1">[1]</a> sat.<a
        href="#sdfootnote2sym"><sup>2</sup></a></p><div id="ftn1"><p><a href="#_ftnref1"
        name="_ftn1">[1]</a> Not a dog</p></div><div id="sdfootnote2"><p><a name="sdfootnote2sym"
        href="#sdfootnote2anc">2</a>or lay.</p></div>""",
    "t.epub": book(
        {
            "a/1.xhtml": f"""<html {EPUB_TYPES}><style>.c1 {{font-style: italic}}</style><p>A <span
                class="c1">cat</span><a epub:type="noteref" href="../n.xhtml#a">1</a> sat.<a
                epub:type="noteref" href="../n.xhtml#b">2</a></p></html>""",
            "n.xhtml": """<html><div><p id="a"><a href="a/1.xhtml#x">1</a>Not a dog</p>
                <p><a id="b"/>or lay.</p></div></html>""",
        }
    ),
    "t.docx": word(
        "<w:p>"
        + run("<w:t>A </w:t>")
        + run('<w:t>cat</w:t><w:footnoteReference w:id="7"/>', "<w:i/>")
        + run('<w:t> sat.</w:t><w:footnoteReference w:id="3"/>')
        + "</w:p>",
        footnotes=word_note("footnote", 3, "or lay.") + word_note("footnote", 7, "Not a dog"),
    ),
    "t.xml": tei(
        '<p>A <hi rendition="#r">cat</hi><note n="1" place="foot">Not a dog</note> sat.'
        '<note n="2" place="foot">or lay.</note></p>',
        header='<rendition xml:id="r">font-style: italic</rendition>',
    ),
}


@pytest.mark.parametrize("name", TWO_NOTES)
def test_one_note_never_runs_into_the_next(name):
    document = read(TWO_NOTES[name], name)
    assert document.texts[0] == "A cat sat." and stressed(document) == ["cat"]
    assert notes(document) == [
        ("1", "footnote", "cat", "Not a dog"),
        ("2", "footnote", "sat.", "or lay."),
    ]


def test_word_numbers_endnotes_by_themselves():
    calls = '<w:t>So.</w:t><w:endnoteReference w:id="1"/><w:footnoteReference w:id="1"/>'
    start = '<w:sectPr><w:footnotePr><w:numStart w:val="5"/></w:footnotePr></w:sectPr>'
    parts = {f"{kind}s": word_note(kind, 1, "Yes.") for kind in ("footnote", "endnote")}
    document = read(word(f"<w:p>{run(calls)}</w:p>{start}", **parts), "t.docx")
    assert [note[:2] for note in notes(document)] == [("i", "endnote"), ("5", "footnote")]


def test_footnotes_of_a_pdf():
    lines = ["The cat* sat on the mat all day,", "and the dog slept† beside it."]
    page = [(50, 100 + 12 * n, line) for n, line in enumerate(lines)]
    document = read(pdf([[*page, (50, 700, "* Not a dog", 8), (50, 710, "† or lay.", 8)]]), "t.pdf")
    assert notes(document) == [
        ("*", "footnote", "cat", "Not a dog"),
        ("†", "footnote", "slept", "or lay."),
    ]


def test_footnotes_and_italics_of_plain_text():
    text = """A _grey cat_[1] sat.[2] Its snake_case_name was ____.

[1] Not a dog.

[Footnote 2: Or lay.

Who knows?]

[3] is no note, since nothing calls it."""
    document = read(text)
    assert notes(document) == [
        ("1", "footnote", "cat_[1]", "[1] Not a dog."),
        ("2", "footnote", "sat.[2]", "[Footnote 2: Or lay. Who knows?]"),
    ]
    assert stressed(document) == ["grey cat"]
    assert read(text, notes="omit").texts[-1].startswith("[3]")


def test_emphasis_is_cut_at_sentences_and_survives_breaks():
    body = """<head rend="italic">Title</head><p>It is <hi rend="italic">un-<lb/>likely. Very
        <hi rend="roman">much</hi> so </hi>indeed, on the 1<hi rend="sup">st</hi>.</p>"""
    assert stressed(read_tei(body)) == ["unlikely.", "Very", "so"]


def test_deleted_italics_stress_nothing():
    assert stressed(read_tei("<p>It is <del><hi>not</hi></del> so.</p>")) == []


def test_italics_of_a_pdf():
    page = [(50, 100, "It is so, and"), (134, 100, "is so", 10, "I"), (170, 100, "still.")]
    document = read(pdf([page]), "t.pdf")
    assert (document.text, document.sentences[0].emphasis) == (
        "It is so, and is so still.",
        ((14, 19),),
    )


@pytest.mark.parametrize(
    "listed",
    [
        '<div class="footnote"><ol><li id="a"><p>One</p><p>More.</p></li>'
        '<li id="b">two</li></ol></div>',
        '<div class="footnotes"><div id="a"><p>One</p><p>More.</p></div><p id="b">two</p></div>',
        '<dl class="footnotes"><dt id="a"></dt><dd>One</dd><dd>More.</dd><dd id="b">two</dd></dl>',
        '<div class="footnotes"><p id="a">One</p><p>More.</p><p><a name="b"></a>two</p></div>',
        """<aside class="footnote" id="a"><p class="footnote">One</p><p class="footnote">More.</p>
        </aside><p class="footnote" id="b">two</p>""",
    ],
)
def test_a_note_of_several_paragraphs_in_html(listed):
    calls = '<p>So<a class="noteref" href="#a">1</a> far.<a class="noteref" href="#b">2</a></p>'
    found = notes(read(calls + listed, "t.html"))
    assert found == [("1", "footnote", "So", "One More."), ("2", "footnote", "far.", "two")]


def test_notes_within_notes_up_to_the_limit_of_nesting():
    depth = MAX_DEPTH - 5
    document = read("<p>So" + '<span class="footnote"><i></i>Yes, it is' * depth, "t.html")
    assert len(notes(document)) == depth
