import pickle

import pytest

from aligner.core.errors import InputError
from aligner.corpus.versions import version_at
from aligner.settings.sections import Reading
from aligner.text.bundle import gather
from aligner.text.documents import read_document
from tests.text.helpers import headings, paragraphs, read, read_path, read_tei, tei, write

CHOICES = (
    "<choice>\n <sic>Ain</sic>\n <corr>Ein</corr>\n</choice> "
    "T<choice> <orig>h</orig> <reg/> </choice>ier "
    "<choice><abbr>u.</abbr><expan>und</expan></choice> <sic>ain</sic> Hu<ex>nd</ex><am>~</am>"
)
APPARATUS = (
    'Es <app><lem wit="#A">regnet</lem> <rdg wit="#B #C">schneit <app><rdg wit="#B">sehr</rdg>'
    '<rdg wit="#C">kaum</rdg></app></rdg><rdgGrp wit="#D"><rdg>taut</rdg></rdgGrp></app> '
    '<app><lem>heute</lem><rdg wit="#B"/></app> hier.'
)
LAYERS = (
    "Ein <subst> <del>Hund</del> <add>Kater</add> </subst> <mod><del>bellt</del><add>ruht</add>"
    '</mod><delSpan spanTo="#z"/> laut <hi>und</hi> lang<anchor xml:id="z"/> da'
    '<addSpan spanTo="#y"/> drüben<anchor xml:id="y"/>.'
)


@pytest.mark.parametrize(
    ("markup", "settings", "expected"),
    [
        (CHOICES, {}, "Ein Tier und ain Hund"),
        (CHOICES, {"spelling": "diplomatic"}, "Ain Thier u. ain Hu~"),
        (APPARATUS, {}, "Es regnet heute hier."),
        (APPARATUS, {"witness": "B"}, "Es schneit sehr hier."),
        (APPARATUS, {"witness": "#C"}, "Es schneit kaum heute hier."),
        (APPARATUS, {"witness": "D"}, "Es taut heute hier."),
        (
            '<app><rdg wit="#A">a</rdg><rdg wit="#B">b</rdg></app> '
            '<app><rdg wit="#B">b</rdg><rdg wit="#A">a</rdg></app>',
            {},
            "a a",
        ),
        ("Ohne Apparat.", {"witness": "B"}, "Ohne Apparat."),
        (LAYERS, {}, "Ein Kater ruht da drüben."),
        (LAYERS, {"layer": "first"}, "Ein Hund bellt laut und lang da."),
        ("Es <restore><del>bleibt</del></restore>.", {}, "Es bleibt."),
        ("Ha<mdel>x</mdel>us", {"drop": ("mdel",)}, "Haus"),
        ("A <fw>7</fw>b <metamark>^</metamark>c <!-- x -->d <?pi x?>e", {}, "A b c d e"),
        ("A <figure><figDesc>Bild</figDesc></figure> b", {}, "A b"),
        ("a<lb/>b<milestone/>c <pb/>d,<cb/>e", {}, "a b c d, e"),
        ("Beau<pb/>fort und Beau<cb/>fort", {}, "Beaufort und Beaufort"),
        ('Beau \n <lb break="no"/>\n fort', {}, "Beaufort"),
        ("Wissen-<lb/>\nschaft, Frei¬<lb/>\n<fw>heit</fw> <pb/>heit", {}, "Wissenschaft, Freiheit"),
        ("Nord-<lb/>Amerika, Süd¬<lb/>Afrika", {}, "Nord-Amerika, Süd-Afrika"),
        ("1848-<lb/>49, 19-<lb/>jährig", {}, "1848-49, 19-jährig"),
        ("Ein-<lb/>und Aus-<pb/> oder Zugang", {}, "Ein- und Aus- oder Zugang"),
        ("Wis\u00adsen\u00ad<lb/>schaft", {}, "Wissenschaft"),
        ("Gruͤ-<lb/>ße, Wiſ⸗<lb/>ſen", {}, "Gruͤße, Wiſſen"),
        ("<hi>W</hi>ir <persName>Ka<seg>nt</seg></persName>ianer", {}, "Wir Kantianer"),
        (
            "A <gap><desc>Fleck</desc></gap> <unclear>b</unclear> <supplied>c</supplied>",
            {},
            "A […] b c",
        ),
        ("Gut&mdash;oder nicht &amp; &lt;b&gt;.", {}, "Gut—oder nicht & <b>."),
        ("<![CDATA[a &mdash; b]]>", {}, "a &mdash; b"),
        ("下雨<lb/>了，\n  我们走。", {}, "下雨了，我们走。"),
    ],
)
def test_reading_rules(markup, settings, expected):
    assert read_tei(f"<p>{markup}</p>", **settings).text == expected


@pytest.mark.parametrize("between", ["", "\n   "])
def test_tokens_get_their_spaces(between):
    def tokens(text):
        return between.join(f"<w>{t}</w>" if t.isalpha() else f"<pc>{t}</pc>" for t in text.split())

    first = tokens("» Ja , gut ! « sagte er ( leise ) .")
    body = f'<p><s>{first}</s><s><w join="right">zu</w>{between}<w>m</w><note>Eine Notiz</note>'
    body += '<w>Haus</w><gap/><w>da</w><w join="left">hin</w></s></p>'
    assert read_tei(body).texts == [
        "»Ja, gut!« sagte er (leise).",
        "zum Haus […] dahin",
        "Eine Notiz",
    ]


def test_a_file_with_spaces_between_tokens_keeps_them():
    body = "<p><w>We</w> <w>can</w><w>not</w> <w>go</w> <w>on</w> <pc>!</pc></p>"
    assert read_tei(body).text == "We cannot go on !"


def test_given_sentences_and_ids():
    document = read_tei(
        '<p xml:id="p1">»<s xml:id="s1">Eins. Zwei.</s>« »<s>Drei</s>« '
        "Vier. <seg>Fünf. Sechs.</seg></p>"
    )
    assert document.texts == ["»Eins. Zwei.«", "»Drei«", "Vier.", "Fünf.", "Sechs."]
    assert [sentence.xml_id for sentence in document.sentences] == ["s1", *["p1"] * 4]


def test_the_sentence_files_of_opus_and_intertext():
    document = read('<text><p id="1"><s id="1:1">A. B.</s><s id="1:2">C</s></p></text>', "a.xml")
    assert [sentence.xml_id for sentence in document.sentences] == ["1:1", "1:2"]


def test_blocks_and_headings():
    document = read_tei(
        "<head>I. Teil. Anfang</head><sp><speaker>Chor</speaker><lg><l>Es geht</l><l>so fort</l>"
        "</lg></sp><list><item>a</item><item>b</item></list><row><cell>c</cell><cell>d</cell></row>"
    )
    assert document.texts == ["I. Teil. Anfang", "Chor", "Es geht", "so fort", *"abcd"]
    assert headings(document) == ["I. Teil. Anfang", "Chor"]


def test_a_stage_direction_is_a_block_only_between_blocks():
    body = "<stage>Nacht</stage><stage>Regen</stage><p>Er <stage>leise</stage> spricht.</p>"
    assert read_tei(body).texts == ["Nacht", "Regen", "Er leise spricht."]


def test_verse_can_run_on():
    stanza = "<lg><l>Es geht</l><l>so fort. Und</l><l>endet.</l></lg>"
    assert paragraphs(read_tei(stanza, verse="running")) == [["Es geht so fort.", "Und endet."]]


def test_notes_are_their_own_stream():
    body = (
        '<p>Es reg<note xml:id="a" next="#b">Das Wet-</note>net.<note>Kurz.</note></p>'
        '<p>Ende<note xml:id="b" prev="#a">ter war schlecht.</note>.</p>'
    )
    text, notes = ["Es regnet.", "Ende."], ["Das Wetter war schlecht.", "Kurz."]
    assert read_tei(body).texts == text + notes
    assert read_tei(body, notes="omit").texts == text
    assert read_tei(body, notes="only").texts == notes


def test_front_and_back_matter():
    file = tei("<p>Mitte</p>", around="<front><p>Vorn</p></front>{}<back><p>Hinten</p></back>")
    assert read(file, "a.xml").texts == ["Mitte"]
    assert read(file, "a.xml", matter="all").texts == ["Vorn", "Mitte", "Hinten"]


def test_language_comes_from_the_manifest_then_the_markup():
    file = tei("<p>Ja.</p>", header='<langUsage><language ident="deu"/></langUsage>')
    assert read(file, "a.xml").language == "de"
    assert read(file.replace("<text>", '<text xml:lang="nl-BE">'), "a.xml").language == "nl-BE"
    assert read(file, "a.xml", language="da").language == "da"


@pytest.mark.parametrize(
    "file",
    [
        f"<teiCorpus>{tei('<p>Eins.</p>')}{tei('<p>Zwei.</p>')}</teiCorpus>",
        "<TEI><text><group><text><body><p>Eins.</p></body></text>"
        "<text><body><p>Zwei.</p></body></text></group></text></TEI>",
    ],
)
def test_members_are_documents_of_their_own(tmp_path, file):
    write(tmp_path, {"a.xml": file, "edited.xml": file.replace("Eins", "Neu")})
    assert read_path(f"{tmp_path}/a.xml#member=2").texts == ["Zwei."]
    assert read_path(f"{tmp_path}/a.xml#member=all").texts == ["Eins.", "Zwei."]
    for selector in ("", "#member=3"):
        with pytest.raises(InputError, match=r"holds 2 texts.*a\.xml#member=1"):
            read_path(f"{tmp_path}/a.xml{selector}")
    bundles = [gather(version_at(f"{tmp_path}/{name}.xml#member=2")) for name in ("a", "edited")]
    assert bundles[0].digest == bundles[1].digest


def test_a_transcription_is_read_where_there_is_no_text():
    source = "<sourceDoc><zone><line>Es reg-</line><line>net.</line></zone></sourceDoc>"
    assert read(f"<TEI>{source}</TEI>", "a.xml").texts == ["Es regnet."]
    assert read(f"<TEI>{source}<text><p>Regen.</p></text></TEI>", "a.xml").texts == ["Regen."]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "iso-8859-1"])
def test_declared_encodings_and_entities(encoding):
    file = (
        f'<?xml version="1.0" encoding="{encoding}"?>'
        '<!DOCTYPE TEI SYSTEM "absent.dtd" [<!ENTITY para "<hi>Absatz</hi>">]>'
    )
    document = read((file + tei("<p>Größe&ndash;&para;</p>")).encode(encoding), "a.xml")
    assert document.text == "Größe–Absatz"


@pytest.mark.parametrize(
    ("file", "message"),
    [
        (tei("\n<p>&eigen;</p>"), r"a\.xml.*eigen.*line 2"),
        ('<!DOCTYPE TEI SYSTEM "absent.dtd">' + tei("\n<p>&eigen;</p>"), r"a\.xml.*eigen.*line 2"),
        (tei("<p>Offen</div>"), r"a\.xml.*mismatch.*line 1"),
        ("<settings><key>1</key></settings>", "neither TEI nor XHTML"),
        (tei(""), r"a\.xml has no text"),
    ],
)
def test_faults_name_the_file_and_the_cause(file, message):
    with pytest.raises(InputError, match=message):
        read(file, "a.xml")


def test_an_unknown_witness_lists_the_known():
    with pytest.raises(InputError, match=r"no witness X\. Choose from A, B, C, D"):
        read_tei(f"<p>{APPARATUS}</p>", witness="X")


def test_external_entities_are_never_read(tmp_path):
    write(tmp_path, {"other.txt": "Fremd"})
    doctype = f'<!DOCTYPE TEI [<!ENTITY other SYSTEM "{tmp_path}/other.txt">]>'
    with pytest.raises(InputError, match="external entities are never read"):
        read(doctype + tei("<p>a &other;</p>"), "a.xml")


def test_a_selector_chooses_for_one_file(tmp_path):
    write(tmp_path, {"a.xml": tei(f"<p>{APPARATUS}</p>")})
    assert read_path(f"{tmp_path}/a.xml#witness=D", witness="B").text == "Es taut heute hier."
    digests = {gather(version_at(f"{tmp_path}/a.xml#witness={w}")).digest for w in "AB"}
    assert len(digests) == 2


def test_includes_travel_in_the_bundle_and_change_its_digest(tmp_path):
    main = (
        '<xi:include href="../parts/one.xml"/><p>Zwei <xi:include href="w.txt" parse="text"/>.</p>'
        '<xi:include href="gone.xml"><xi:fallback><p>Ersatz.</p></xi:fallback></xi:include>'
    )
    one = '<div xmlns:xi="http://www.w3.org/2001/XInclude">'
    one += '<xi:include href="p.xml" xpointer="b"/></div>'
    write(tmp_path, {"work/a.xml": tei(main), "work/w.txt": "Wörter", "parts/one.xml": one})
    write(tmp_path, {"parts/p.xml": '<div><p>Nein.</p><p xml:id="b">Eins.</p></div>'})
    version = version_at(tmp_path / "work/a.xml")
    bundle = pickle.loads(pickle.dumps(gather(version, str(tmp_path))))
    write(tmp_path, {"work/w.txt": "Worte"})
    assert read_document(bundle, Reading()).texts == ["Eins.", "Zwei Wörter.", "Ersatz."]
    assert gather(version, str(tmp_path)).digest != bundle.digest


@pytest.mark.parametrize(
    "href", ["../other.xml", "{}/other.xml", "file://{}/other.xml", "link.xml"]
)
def test_includes_stay_inside_the_corpus(tmp_path, href):
    include = f'<xi:include href="{href.format(tmp_path)}"/>'
    write(tmp_path, {"other.xml": "<p>Fremd.</p>", "corpus/a.xml": tei(include)})
    (tmp_path / "corpus/link.xml").symlink_to(tmp_path / "other.xml")
    with pytest.raises(InputError, match="outside the corpus folder"):
        read_path(tmp_path / "corpus/a.xml")


def test_a_file_that_includes_itself(tmp_path):
    write(tmp_path, {"a.xml": tei('<p>a</p><xi:include href="a.xml"/>')})
    with pytest.raises(InputError, match="includes itself"):
        read_path(tmp_path / "a.xml")


def test_a_reading_goes_to_the_line_of_its_own_poem_or_is_reported():
    entry = '<listApp><app loc="1"><lem>moon</lem><rdg wit="#B">sun</rdg></app></listApp>'
    lines = ["The moon rose.", *["It was dark."] * 10, "The moon set."]
    poems = "</div><div>".join(f'<l n="1">{line}</l>' for line in lines)
    assert read_tei(f"<div>{poems}{entry}</div>", witness="B").texts == [
        *lines[:-1],
        "The sun set.",
    ]
    unplaced = read_tei(f"<div>{poems}</div>{entry}", witness="B")
    assert unplaced.texts == lines and "point at no words" in unplaced.warnings[0]
