"""Sections, pages, lines and citations."""

import random
from pathlib import Path

import pytest

from aligner.settings.sections import Reading
from aligner.text.blocks import LINE_BREAK, NO_BREAK, PAGE_BREAK
from aligner.text.bundle import Bundle, File
from aligner.text.documents import from_sentences, read_document
from aligner.text.flow import Flow
from aligner.text.seams import Seam
from aligner.text.structure.labels import label_of
from tests.text.helpers import archive, book, by_text, pdf, read, read_path, read_tei, tei, word

EDITIONS = Path(__file__).parent / "editions"
PROSE = "The river rose in the night, and nobody could cross it."


def refs(document):
    return by_text(document, "ref")


def sections(document):
    return list(dict.fromkeys(sentence.section for sentence in document.sentences))


def test_a_play_is_cited_by_act_scene_and_line():
    play = read_path(str(EDITIONS / "play.en.xml"))
    cited = refs(play)
    assert cited["No oar of mine shall touch the flood tonight."] == "1.1.3"
    assert cited["You have a son?"] == cited["I had."] == "1.1.6"
    assert cited["Judge"] == cited["Who brought you over, when no boat could cross?"] == "2.1.1"
    assert (cited["On the river."], cited["He unties the boat."]) == ("1.2.0", "1.1.6")
    assert {section[-1] for section in sections(play)} == {"Act I", "Act II", "Scene 1", "Scene 2"}
    roles = by_text(play, "role")
    assert [roles[text] for text in ("Act I", "Judge", "Aside.", "Yes.")] == [
        *("heading", "speaker", "stage", "body")
    ]
    assert {sentence.file for sentence in play.sentences} == {"play.en.xml"}


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ('<div1 type="act" n="1"><div2 n="7"><l n="19">Here.</l></div2></div1>', "1.7.19"),
        ('<div n="1" type="act"><sp><ab><lb n="1.7.19"/>Here.</ab></sp></div>', "1.7.19"),
        ('<div n="3"><l>A</l><l>Here.</l><l>B</l><l n="105">C</l></div>', "3.103"),
        ('<div n="4"><pb n="9r"/><p><lb n="1"/>Go on.<lb/>Here.</p></div>', "4, p. 9r, l. 2"),
        ('<div n="1"><head>II. One</head></div><div n="1"><head>III. Two</head>'
         '<pb n="16"/><p>Here.</p></div>', "III, p. 16"),
        ('<div type="edition" n="urn:cts:x"><div type="textpart" subtype="book" n="2"><p>'
         '<milestone unit="chapter" n="5"/><milestone unit="section" n="1"/>So it is. '
         '<milestone unit="section" n="2"/>Here.</p></div></div>', "2.5.2"),
        ('<div type="chapter" n="3"><ab n="15">So.</ab><ab n="16">Here.</ab></div>', "3.16"),
        ('<div n="2"><p n="7">So.</p><p n="8">Here.</p></div>', "2 ¶ 8"),
        ('<div type="act"/><div type="act"><div type="scene"><l>Here.</l></div></div>', "2.1.1"),
        ("<div><head>Preface</head><p>So.</p><l>Here.</l></div>", "Preface ¶ 2"),
        ("<lg><head>Dusk</head><lg><l>So</l></lg><lg><l>Here.</l></lg></lg>", "Dusk, l. 2"),
        ('<pb n="1" ed="A"/><pb n="7" ed="B"/><p>So.<pb n="8" ed="B"/> Here.</p>', "p. 1"),
        ('<pb n="1"/><p>So. <del>No <pb n="2"/>no.</del> Here.</p>', "p. 2"),
        ('<pb/><fw type="pageNum">12</fw><p>Here.</p>', "p. 12"),
        ('<pb n="1"/><p>So.<note>It <pb n="2"/>goes on.</note> Here.</p>', "p. 1"),
        ("<p>Here.</p>", None),
    ],
)  # fmt: skip
def test_tei_citations(body, expected):
    assert refs(read_tei(body))["Here."] == expected


def test_a_page_may_begin_in_front_matter_that_is_not_read():
    text = tei("<p>Here.</p>", around='<front><p>Title</p><pb n="5"/></front>{}')
    assert [sentence.page for sentence in read(text, "t.xml").sentences] == ["5"]


def test_a_declared_citation_comes_first():
    header = """<refsDecl><citeStructure match="/TEI/text/body/div" use="@n">
        <citeStructure match="p" use="{}" delim=":"/></citeStructure></refsDecl>"""
    body = '<div n="Gen"><pb n="3"/><p>So.</p><p>Here.</p></div>'
    assert refs(read(tei(body, header=header.format("position()")), "t.xml"))["Here."] == "Gen:2"
    broken = read(tei(body, header=header.format("for $a in")), "t.xml")
    assert refs(broken)["Here."] == "Gen, p. 3" and "citeStructure" in broken.warnings[0]


def test_a_sentence_has_the_id_of_the_part_in_which_it_starts():
    body = """<p xml:id="a" part="I">One runs</p><pb/><p xml:id="b" part="F">on. Two.</p>
        <lg xml:id="g"><l xml:id="c">Three.</l><l xml:id="d">Four.</l></lg>"""
    ids = by_text(read_tei(body, verse="running"), "xml_id")
    assert ids == {"One runs on.": "a", "Two.": "b", "Three.": "c", "Four.": "d"}


def test_a_title_over_the_whole_text_is_no_level_and_a_caption_no_section():
    chapters = "".join(
        f"<div><head>{number}</head><list><head>Fees</head></list><p>{PROSE}</p></div>"
        for number in ("I.", "II.")
    )
    document = read_tei(f"<div><head>Rivers</head><p>{PROSE}</p>{chapters}</div>")
    assert sections(document) == [("Rivers",), ("I.",), ("II.",)]


@pytest.mark.parametrize(
    ("heading", "number"),
    [
        ("CHAPTER XIV.", "XIV"),
        ("Chapter Twenty-One: Home", "21"),
        ("BOOK THE THIRD", "3"),
        ("Zwölftes Capitel", "12"),
        ("Einundzwanzigstes Kapitel", "21"),
        ("3. Kapitel", "3"),
        ("CHAPITRE PREMIER", "1"),
        ("Capítulo segundo", "2"),
        ("Глава четвертая", "4"),
        ("ACTUS TERTIUS.", "3"),
        ("第二十三章 归来", "23"),
        ("الفصل الثاني", "2"),
        ("§ 12", "12"),
        ("2.3 Methods", "2.3"),
        ("b) Der Adel", "b"),
        ("I Am Born", None),
        ("A Part of It", None),
        ("Part of the Problem", None),
        ("J. S. Mill", None),
        ("1859.", None),
        ("I act.", None),
        ("I. Akt", "I"),
    ],
)
def test_the_number_in_a_heading(heading, number):
    label = label_of(heading)
    assert (label and label.number) == number


def test_plain_headings_nest_by_their_numbers():
    parts = [
        *(
            "PREFACE",
            "BOOK I.",
            "CHAPTER I.\nThe Flood",
            "A digression",
            "CHAPTER II.\n\nTHE FERRY",
        ),
        *("BOOK II.", "Chapter 1. Dry land at last.", "APPENDIX"),
    ]
    document = read("".join(f"{part}\n\n{PROSE}\n\n" for part in parts) + "THE END")
    assert sections(document) == [
        ("PREFACE",),
        ("BOOK I.",),
        ("BOOK I.", "CHAPTER I. The Flood"),
        ("BOOK I.", "CHAPTER I. The Flood", "A digression"),
        ("BOOK I.", "CHAPTER II. THE FERRY"),
        ("BOOK II.",),
        ("BOOK II.", "Chapter 1. Dry land at last."),
        ("APPENDIX",),
    ]
    cited = [
        s.ref for s, text in zip(document.sentences, document.texts, strict=True) if text == PROSE
    ]
    assert cited[2:5] == ["I.I ¶ 1", "I.I ¶ 2", "I.II ¶ 1"]


def test_what_only_looks_like_a_plain_heading_opens_no_section():
    lines = ["Chapter 3 shows why.", "1. Eggs", "2. Milk", "3. Flour", PROSE, "1859", PROSE]
    assert sections(read("\n\n".join([PROSE, *lines]))) == [()]


def test_a_speaker_in_plain_text_is_not_a_chapter():
    turns = "WIDOW.\nIs this the boat?\n\nFERRYMAN.\nIt was, till noon.\n\n" * 3
    scene = f"SCENE II. A river.\n\nEnter the Widow.\n\n{turns}JUDGE.\nStop there.\n\n[_Exeunt._]"
    play = read(f"ACT I\n\n{scene}")
    assert sections(play) == [("ACT I",), ("ACT I", "SCENE II. A river.")]
    roles = by_text(play, "role")
    assert {text for text in roles if roles[text] == "speaker"} == {"WIDOW.", "FERRYMAN.", "JUDGE."}
    assert {text for text in roles if roles[text] == "stage"} == {"Enter the Widow.", "[_Exeunt._]"}


@pytest.mark.parametrize(
    ("names", "title"),
    [
        (["WIDOW.", "FIRST MAN."], ""),
        (["MRS. GREY:", "FERRYMAN (rowing):"], ""),
        (["LA\u00a0VEUVE\u00a0:", "LE PASSEUR :"], ""),
        (["_Wid._", "Ferryman:"], "ACT I\n\n"),
    ],
)
def test_a_speaker_on_the_line_of_the_speech(names, title):
    speeches = "{} Is this the boat? It leaks.\n\n{} It was, till noon.\n\n".format(*names)
    play = read(f"{title}{speeches * 3}JUDGE: Stop there.\n\n[Exeunt.]")
    assert list(zip(play.texts, (s.role for s in play.sentences), strict=True))[-8:] == [
        *[(names[0], "speaker"), ("Is this the boat?", "body"), ("It leaks.", "body")],
        *[(names[1], "speaker"), ("It was, till noon.", "body")],
        *[("JUDGE:", "speaker"), ("Stop there.", "body"), ("[Exeunt.]", "stage")],
    ]


@pytest.mark.parametrize(
    "text",
    [
        "NOTE: It leaks.\n\nRow on.\n\nTIP: Bail it.\n\nRow on.\n\n" * 4,
        "Yes. It leaks.\n\nNo. It floats.\n\n" * 4,
        "ADLER. A bird.\n\nBIBER. A rodent.\n\nDACHS. A digger.\n\nELCH. A deer.\n\n",
    ],
)
def test_labels_and_short_answers_are_no_speakers(text):
    assert {sentence.role for sentence in read(text).sentences} == {"body"}


def test_a_speaker_that_is_marked_as_a_heading_is_no_section():
    turns = "### Widow\n\nIs this the boat?\n\n### Ferryman\n\nIt was.\n\n" * 3
    assert sections(read(f"# Act 1\n\n{turns}", "t.md")) == [("Act 1",)]
    assert len(sections(read(f"# Chapter 1\n\n{turns}", "t.md"))) == 3


def paragraph(text, style=None):
    own = f'<w:pPr><w:pStyle w:val="{style}"/></w:pPr>' if style else ""
    return f"<w:p>{own}<w:r><w:t>{text}</w:t></w:r></w:p>"


OUTLINE = [(1, "Rivers"), (2, "1. Flood"), (0, PROSE), (3, "Causes"), (0, "Here."), (2, "2. Ebb")]
HTML = "".join(f"<h{n}>{text}</h{n}>" if n else f"<p>{text}</p>" for n, text in OUTLINE)
FORMATS = {
    "t.html": HTML,
    "t.epub": book({"a.xhtml": f"<html>{HTML}</html>"}),
    "t.md": "\n\n".join(f"{'#' * n} {text}" for n, text in OUTLINE),
    "t.docx": word("".join(paragraph(text, n and f"Heading{n}") for n, text in OUTLINE)),
    "t.pdf": pdf(
        [[(50, 100 + 50 * y, text, 24 - 4 * n if n else 10) for y, (n, text) in enumerate(OUTLINE)]]
    ),
}


@pytest.mark.parametrize("name", FORMATS)
def test_headings_nest_by_their_levels(name):
    document = read(FORMATS[name], name)
    assert by_text(document, "section")["Here."] == ("1. Flood", "Causes")
    assert refs(document)["Here."] == ("1, p. 1" if name == "t.pdf" else "1 ¶ 2")


def test_pages_and_lines_in_html():
    page = """<p>So.<span epub:type="pagebreak" title="iv"/> Four.
        <span class="pagenum">[Pg 5]</span>Five.</p><h2>Canto 2</h2>
        <div class="poem"><p>One line<br/>Two lines
        <span class="lnum">10</span><br/>Three</p></div>"""
    document = read(f'<html xmlns:epub="http://www.idpf.org/2007/ops">{page}</html>', "t.xhtml")
    assert [sentence.page for sentence in document.sentences[:3]] == [None, "iv", "5"]
    assert [sentence.ref for sentence in document.sentences[-3:]] == ["2.9", "2.10", "2.11"]


@pytest.mark.parametrize(("count", "pages"), [(2, ["1", "2"]), (3, [None, None])])
def test_words_pages_count_only_if_they_add_up(count, pages):
    body = paragraph("So.") + "<w:p><w:r><w:lastRenderedPageBreak/><w:t>Here.</w:t></w:r></w:p>"
    files = {
        "word/document.xml": f'<w:document xmlns:w="urn:w"><w:body>{body}</w:body></w:document>',
        "docProps/app.xml": f"<Properties><Pages>{count}</Pages></Properties>",
    }
    assert [sentence.page for sentence in read(archive(files), "t.docx").sentences] == pages


def test_line_numbers_in_a_pdf():
    rows = [(80, 100 + 12 * n, f"This is the line that has place {n + 1}.") for n in range(11)]
    document = read(pdf([[*rows, (50, 148, "5"), (50, 208, "10")]]), "t.pdf")
    assert refs(document)["This is the line that has place 7."] == "p. 1, l. 7"


def test_subtitles_are_cited_by_time():
    cues = "1\n01:02:03,000 --> 01:02:04,000\nIt runs\n\n2\n01:02:04,000 --> 01:02:05,000\n"
    cues += "on. <i>Go</i> now."
    document = read(cues, "t.srt")
    assert refs(document) == {"It runs on.": "1:02:03", "Go now.": "1:02:04"}
    assert [document.text[a:b] for a, b in document.sentences[1].emphasis] == ["Go"]


def read_files(files):
    files = tuple(File(f"/edition/{name}", text.encode()) for name, text in files.items())
    return read_document(Bundle("t", files), Reading())


def test_several_files():
    one = tei('<div n="4"><pb n="7"/><p>One.<note n="1">Note.</note></p></div>')
    two = tei('<div n="5"><p>Two.</p><pb n="8"/><p>Three.</p></div>')
    document = read_files({"a.xml": one, "b.xml": two, "c.txt": "Four."})
    assert [(sentence.file, sentence.ref) for sentence in document.sentences] == [
        ("a.xml", "4, p. 7"),
        ("b.xml", "5, p. 7"),
        ("b.xml", "5, p. 8"),
        ("c.txt", "c ¶ 1"),
        ("a.xml", "4, p. 7, n. 1"),
    ]


def test_a_file_may_open_with_the_rest_of_a_chapter():
    one, two = tei('<div n="4"><p>One.</p></div>'), tei('<p>Two.</p><div n="5"><p>Three.</p></div>')
    assert list(refs(read_files({"a.xml": one, "b.xml": two})).values()) == [
        "4 ¶ 1",
        "4 ¶ 2",
        "5 ¶ 1",
    ]
    titled = read_files({"a.txt": f"CHAPTER 1\n\n{PROSE}", "b.txt": f"THE FERRY\n\n{PROSE}"})
    assert sections(titled) == [("CHAPTER 1",), ("THE FERRY",)]


def test_volumes_that_number_alike_are_told_apart():
    document = read_files({f"vol{n}.md": f"# Chapter 1\n\nText {n}." for n in (1, 2)})
    assert refs(document)["Text 2."] == "vol2, 1 ¶ 1"


def test_a_text_that_is_no_file_has_no_file():
    given = read_document(Bundle.of_text("Here."), Reading())
    assert given.sentences[0].file is from_sentences(["Here."]).sentences[0].file is None


@pytest.mark.parametrize("seed", range(20))
def test_a_mark_stays_with_its_word(seed):
    rng, flow = random.Random(seed), Flow(Reading())
    between = [
        " ",
        "\n ",
        "-",
        "- ",
        " -- ",
        "\u00ad",
        "\xa0",
        f"-{LINE_BREAK}",
        NO_BREAK,
        PAGE_BREAK,
    ]
    for number in range(200):
        flow.mark("page", number)
        flow.write(f"w{number}x" + "".join(rng.choices([*between, ". "], k=rng.randrange(3))))
        if rng.random() < 0.2:
            flow.end_block(rng.choice(list(Seam)))
    passages = [passage for block in flow.finish() for passage in block.passages]
    found = [(p.text[mark.offset :], mark.value) for p in passages for mark in p.marks]
    assert len(found) == 200 and all(text.startswith(f"w{number}x") for text, number in found)
