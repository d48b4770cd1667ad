"""Apparatus, revisions, manuscripts and layout. ` / ` parts the sentences."""

import pytest

from tests.text.helpers import headings, read, read_path, read_tei, tei, write

B, FIRST = {"witness": "B"}, {"layer": "first"}
ENTRY = '<lem wit="#A">grey</lem><rdg wit="#B">brown</rdg>'
ANCHORED = 'The <anchor xml:id="a"/>grey<anchor xml:id="b"/> horse.'
ORDER = '<listTranspose><transpose xml:id="t"><ptr target="#b"/><ptr target="#a"/></transpose>'
SWAPPED = f'<p>A <seg xml:id="a">grey</seg> <seg xml:id="b">old</seg> horse.{ORDER}</listTranspose>'


def sentences(document):
    return " / ".join(document.texts)


@pytest.mark.parametrize(
    "markup",
    [
        f'<p>{ANCHORED}</p><listApp><head>A</head><app from="#a" to="#b">{ENTRY}</app></listApp>',
        f'<p>{ANCHORED}<app from="#a" to="#b">{ENTRY}</app></p>',
        f'<p>The <anchor xml:id="a"/>grey<app from="#a">{ENTRY}</app> horse.</p>',
        f'<p>The <w xml:id="a">grey</w> horse.</p><app from="#a" to="#a">{ENTRY}</app>',
        f'<p xml:id="a">The grey horse.</p><app from="#a">{ENTRY}</app>',
        f'<div n="2"><l n="1">The grey horse.</l></div><app loc="2.1">{ENTRY}</app>',
        f'<p n="1">The grey horse.</p>'
        f'<div type="apparatus"><p><app loc="1">{ENTRY}</app></p></div>',
        "<p>The <app><lem>grey</lem> <wit>A</wit> "
        "<rdg>brown</rdg> <wit>B, C</wit></app> horse.</p>",
    ],
)
def test_an_apparatus_gives_each_witness_once(markup):
    assert read_tei(markup).text == "The grey horse."
    assert read_tei(markup, **B).text == "The brown horse."


def test_a_reading_that_cannot_be_placed_is_reported():
    document = read_tei(f'<p>A horse.</p><listApp><app loc="9">{ENTRY}</app></listApp>', **B)
    assert document.text == "A horse." and "point at no words" in document.warnings[0]


@pytest.mark.parametrize(
    ("markup", "settings", "expected"),
    [
        ('<p>A.</p><p><app><rdg wit="#B"><witStart/></rdg></app>Then b.</p>', B, "Then b."),
        (
            '<p>One <app><rdg wit="#B"><lacunaStart/></rdg></app>two.</p><p>Three <gap/>'
            '<app><rdg wit="#B"><lacunaEnd/></rdg></app>four.</p>',
            B,
            "One four.",
        ),
        ('<p>A <app><lem wit="#A #B">b<witEnd wit="#A"/></lem></app> c.</p>', B, "A b c."),
        ('<p>A <app><lem>b</lem><rdg wit="#B"><witEnd/></rdg></app> c.</p>', {}, "A b c."),
        (SWAPPED + "</p>", {}, "A old grey horse."),
        (SWAPPED + "</p>", FIRST, "A grey old horse."),
        (SWAPPED + '<undo target="#t"/></p>', {}, "A grey old horse."),
        ('<p>A <del xml:id="d">b</del> c<undo target="#d"/></p>', {}, "A b c"),
        ('<p>A <add xml:id="d">b</add> c<undo target="#d"/></p>', {}, "A c"),
        ('<p>A <del xml:id="d">b</del> c<undo target="#d"/><redo target="#d"/></p>', {}, "A c"),
        ('<p>A <del>b <seg xml:id="d">c</seg></del> d<undo target="#d"/></p>', {}, "A c d"),
        ('<p>A <del><undo spanTo="#e"/>b<anchor xml:id="e"/> c</del> d</p>', {}, "A b d"),
        ("<p>A <del>b <restore>c</restore></del> d</p>", {}, "A c d"),
        ("<p>A <del><restore><del>b</del></restore></del> c</p>", {}, "A c"),
        ("<p>A <restore><subst><del>b</del><add>x</add></subst></restore> c</p>", {}, "A b c"),
        ('<p>A <del sID="d"/>b <hi>c<del eID="d"/> d</hi></p>', {}, "A d"),
        (
            '<p>A <del ana="start"/>b<del ana="end"/> <w ana="start"/>c<lb/>d<w ana="end"/></p>',
            {},
            "A cd",
        ),
        ("<p>I <mod>\n<del>a</del>\n<add>can</add>\n<add>go</add>\n</mod>.</p>", {}, "I can go."),
        ("<p>A <mod>very <del>x</del> old</mod> hat</p>", {}, "A very old hat"),
        ("<p>So<ellipsis><metamark>…</metamark><supplied>x</supplied></ellipsis></p>", {}, "So…"),
        ("<p>Ha<del>x<lb/>y</del>us</p>", {}, "Haus"),
        ("<p>私は<ruby>\n<rb>本</rb>\n<rt>ほん</rt>\n</ruby>を読む。</p>", {}, "私は本を読む。"),
        (
            '<p>In principio<gloss place="above">on fruman</gloss> erat.</p>',
            {},
            "In principio erat. / on fruman",
        ),
        ("<p><term>Rex</term> is <gloss>king</gloss>.</p>", {}, "Rex is king."),
        ('<l>A line<num type="lineNumber">5</num><seg rend="hidden">x</seg></l>', {}, "A line"),
        (
            "<l>Come(<stage>low</stage>), sit<stage>he sits</stage>.</l>",
            {},
            "Come(low), sit he sits.",
        ),
        ("<p>So <cit><quote>be it</quote><bibl>Job</bibl></cit>.</p>", {}, "So be it Job."),
        ('<p>Wis<g ref="char:EOLhyphen"/>dom</p>', {}, "Wisdom"),
        (
            '<p>A <anchor xml:id="m"/> hat.</p><add place="margin" corresp="#m">red</add>',
            {},
            "A red hat.",
        ),
        (
            '<p>A <metamark target="#m">^</metamark> hat.<add xml:id="m" place="top">red</add></p>',
            {},
            "A red hat.",
        ),
        (
            "<p>Wir sahen die kleine</p><pb/><fw>8</fw><p>Stadt.</p>",
            {},
            "Wir sahen die kleine Stadt.",
        ),
        ('<p>Beau</p><pb break="no"/><p>fort kam.</p>', {}, "Beaufort kam."),
        ("<p>Nord-</p><pb/><p>Amerika.</p>", {}, "Nord-Amerika."),
        ('<p part="I">Es kam Herr</p><pb/><p part="F">Kant.</p>', {}, "Es kam Herr Kant."),
        (
            '<p next="#b">Es kam Herr</p><table><cell>X</cell></table><p xml:id="b">Kant.</p>',
            {},
            "Es kam Herr Kant. / X",
        ),
        ('<l><s part="I">Es kam</s></l><l><s part="F">Kant.</s></l>', {}, "Es kam Kant."),
        ('<p><s xml:id="a">Es kam</s> <s prev="#a">Kant.</s></p>', {}, "Es kam Kant."),
        (
            '<sp><speaker>A</speaker><l part="I">Who</l></sp>'
            '<sp><speaker>B</speaker><l part="F">me?</l></sp>',
            {},
            "A / Who / B / me?",
        ),
        ("<p>Dear Sir,</p><p>I write.</p>", {}, "Dear Sir, / I write."),
        ("<p>Berlin, Mai 1848</p><pb/><p>Es regnet.</p>", {}, "Berlin, Mai 1848 / Es regnet."),
        ("<head>Caput</head><p>in principio.</p>", {}, "Caput / in principio."),
        ("<list><item>eins</item><item>zwei.</item></list>", {}, "eins / zwei."),
        ("<p>prima pars</p><p>secunda pars</p>", {}, "prima pars / secunda pars"),
    ],
)
def test_rules(markup, settings, expected):
    document = read_tei(markup, **settings)
    assert (sentences(document), document.warnings) == (expected, ())


def test_a_span_that_never_ends_keeps_its_text():
    document = read(tei('<p>One <delSpan spanTo="#z"/>two.</p><p>Three.</p>'), "folder/a.xml")
    assert document.texts == ["One two.", "Three."]
    assert document.warnings[0].startswith("a.xml has a span in line 1 that ends at #z")


def test_a_paragraph_a_sentence_joins_none():
    assert (
        len(read_tei('<p part="I">Es kam</p><p part="F">ein</p><p>alter Mann.</p>', split="lines"))
        == 3
    )


def test_members_and_includes_keep_their_warnings(tmp_path):
    files = {"a.xml": tei('<xi:include href="b.xml"/>'), "b.xml": "<p>Brot & Salz.</p>"}
    write(tmp_path, files | {"c.xml": f"<teiCorpus>{files['a.xml'] * 2}</teiCorpus>"})
    for name in ("a.xml", "c.xml#member=2"):
        document = read_path(f"{tmp_path}/{name}")
        assert document.text == "Brot & Salz."
        assert "includes b.xml, which is not well-formed" in document.warnings[0]


def test_glyphs():
    header = (
        '<charDecl><glyph xml:id="r"><mapping type="PUA">U+E000</mapping><mapping '
        'type="diplomatic">ꝛ</mapping><mapping type="standard">r</mapping></glyph><char xml:id="t">'
        '<unicodeProp name="Name" value="LATIN SMALL LETTER THORN"/></char></charDecl>'
    )
    file = tei(
        '<p><g ref="#t"/>o<g ref="#r"/>n <g ref="#r">x</g> <g ref="#no"/></p>', header=header
    )
    assert read(file, "a.xml").text == "þorn x \ufffd"
    assert read(file, "a.xml", spelling="diplomatic").text == "þoꝛn x \ufffd"
    assert "#no" in read(file, "a.xml").warnings[0]


def test_the_pages_of_a_manuscript():
    document = read(
        '<TEI><sourceDoc><surface><zone type="library"><line>4</line></zone><zone type="main">'
        '<milestone unit="tei:head" spanTo="#h"/><line>Two</line><anchor xml:id="h"/>'
        '<line>We met <metamark xml:id="m">X</metamark>, then saw</line></zone>'
        '<zone type="left_margin"><line>Check this</line></zone>'
        '<zone type="left_margin" corresp="#m"><line>at six</line></zone></surface>'
        '<surface><zone type="main"><line>Henry</line><milestone unit="tei:p"/>'
        "<line>He left.</line>"
        "</zone></surface></sourceDoc></TEI>",
        "a.xml",
    )
    assert sentences(document) == "Two / We met at six, then saw Henry / He left. / Check this"
    assert headings(document) == ["Two"]
