import codecs
import random
import re
from pathlib import Path

import pytest
from lxml import etree

from aligner.core.errors import InputError
from aligner.corpus.versions import version_at
from aligner.settings.sections import Reading
from aligner.text.bundle import Bundle, File, gather
from aligner.text.documents import read_document
from aligner.text.markup import XML_ID, local_name, parse_xml
from aligner.text.tei.anchors import add_anchors, is_tei
from tests.text.helpers import read, tei, write

ANCHOR = r'<(?:\w+:)?anchor xml:id="[\w.-]+-s\d+-(?:start|end)[-\d]*"/>'


def anchored(content, encoding="utf-8", **settings):
    """The file with anchors, its document and its ranges. Nothing else may have changed."""
    data = content.encode(encoding)
    bundle, reading = Bundle("t", (File("t.xml", data),)), Reading(**settings)
    result = add_anchors([(bundle, reading)])
    written = result.files["t.xml"]
    assert result.documents == [read_document(bundle, reading)]
    for anchor in (anchor for found in result.ranges[0] for anchor in found[:2]):
        pattern = rf'<(?:\w+:)?anchor xml:id="{anchor.id}"/>'
        (tag,) = re.findall(pattern, written.decode(encoding))
        written = written.replace(tag.encode(encoding), b"")
    assert written == data
    return result.files["t.xml"], result.documents[0], result.ranges[0]


def shown(body, **settings):
    """The body, with each anchor as a bracket."""
    text = anchored(tei(body), **settings)[0].decode()
    text = re.sub(ANCHOR, lambda tag: "⟦" if "-start" in tag[0] else "⟧", text)
    return text.partition("<body>")[2].partition("</body>")[0]


def between(data, found, in_note, **settings):
    """What is read between two anchors, once each is replaced by a letter of its own."""
    root = parse_xml(data, "t.xml")
    for anchor in root.iter("{*}anchor"):
        anchor.text = {found.start.id: "Ѫ", found.end.id: "Ѭ"}.get(anchor.get(XML_ID))
    notes = "only" if in_note else "omit"
    text = read(etree.tostring(root), "t.xml", notes=notes, **settings).text
    return re.search("(?s)Ѫ(.*)Ѭ", text)[1]


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("<p>One is here. Two is\r\n there.</p>", "<p>⟦One is here.⟧ ⟦Two is\r\n there.⟧</p>"),
        ("<p>&#x201C;Go.&rdquo; It&amp;</p>", "<p>⟦&#x201C;Go.&rdquo;⟧ ⟦It&amp;⟧</p>"),
        ("<p><!-- a. <b> -->Go<?x y?> on.</p>", "<p><!-- a. <b> -->⟦Go<?x y?> on.⟧</p>"),
        ('<p n="a>b">- Yes, I sa-<lb/>id--</p>', '<p n="a>b">⟦- Yes, I sa-<lb/>id--⟧</p>'),
        (
            "<p><choice><sic>Teh</sic><corr>The</corr></choice> end <gap/></p>",
            "<p>⟦<choice><sic>Teh</sic><corr>The</corr></choice> end <gap/>⟧</p>",
        ),
        (
            "<p>A <app><lem>cat sat. The</lem><rdg>big</rdg></app> dog ran.</p>",
            "<p>⟦A <app><lem>cat sat.⟧ ⟦The</lem><rdg>big</rdg></app> dog ran.⟧</p>",
        ),
        (
            "<p><del>No. </del>We<note>See it.</note> go.<note>Why</note></p>",
            "<p><del>No. </del>⟦We<note>⟦See it.⟧</note> go.⟧<note>⟦Why⟧</note></p>",
        ),
        ("<p><w>Go</w><w>on</w><pc>.</pc></p>", "<p>⟦<w>Go</w><w>on</w><pc>.</pc>⟧</p>"),
        ("<p>See <idno>A 1.</idno></p>", "<p>⟦See <idno>A 1.</idno>⟧</p>"),
        (
            '<p>So <formula><hi xmlns="urn:m">x</hi></formula></p>',
            '<p>⟦So <formula><hi xmlns="urn:m">x</hi></formula>⟧</p>',
        ),
        ("<p>This & that < 3\x02.</p>", "<p>⟦This & that < 3\x02.⟧</p>"),
        ("<p>It runs</p><pb/><p>on. Yes.</p>", "<p>⟦It runs</p><pb/><p>on.⟧ ⟦Yes.⟧</p>"),
    ],
)
def test_where_anchors_stand(body, expected):
    assert shown(body) == expected


@pytest.mark.parametrize(
    ("encoding", "declared", "mark"),
    [
        ("utf-8", "UTF-8", "\ufeff"),
        ("utf-16-le", "UTF-16", "\ufeff"),
        ("utf-16-be", "UTF-16", "\ufeff"),
        ("cp1252", "windows-1252", ""),
        ("latin-1", "ISO-8859-1", ""),
        ("gb18030", "GB18030", ""),
    ],
)
def test_any_encoding(encoding, declared, mark):
    prolog = f'{mark}<?xml version="1.1" encoding="{declared}"?>\r\n'
    data, document, ranges = anchored(prolog + tei("<p>Größe zählt.\r\nÄrger auch.</p>"), encoding)
    assert [between(data, found, False) for found in ranges] == document.texts
    assert data.startswith(codecs.encode(mark, encoding))


def test_entities_and_cdata_are_never_cut():
    prolog = '<!DOCTYPE TEI [<!-- ]> --><!ENTITY a "<hi>Big</hi> &b;"><!ENTITY b "one. Then">]>'
    body = "<p>It is a &a; it ends. <![CDATA[We <go>.]]></p><p><![CDATA[He sat. She ran.]]></p>"
    data, document, ranges = anchored(prolog + tei(body))
    assert document.texts[:3] == ["It is a Big one.", "Then it ends.", "We <go>."]
    assert [found.exact for found in ranges] == [False, False, True, False, False]
    for found, text in zip(ranges, document.texts, strict=True):
        assert text in between(data, found, False)


def test_a_prefix_is_kept_and_an_id_is_never_taken_twice():
    text = '<t:TEI xmlns:t="urn:t"><t:text><t:p xml:id="t-s1-start">Go.</t:p></t:text></t:TEI>'
    data, _, (found,) = anchored(text)
    assert f'<t:anchor xml:id="{found.start.id}"/>Go.' in data.decode()
    assert found.start.id == "t-s1-start-2"


def test_text_that_is_read_out_of_its_place_is_not_called_exact():
    body = """<p>The cat<anchor xml:id="m"/> sat. It slept.</p><p>Two dogs ran.</p>
        <p><add place="margin" corresp="#m"> and I</add></p>
        <listApp><app loc="x"><lem>hens</lem><rdg wit="#B">geese</rdg></app></listApp>
        <p xml:id="x">We keep hens here. They lay.</p>"""
    data, document, ranges = anchored(tei(body), witness="B")
    inexact = [text for text, found in zip(document.texts, ranges, strict=True) if not found.exact]
    assert inexact == ["The cat and I sat.", "We keep geese here."]
    assert re.sub(ANCHOR, "|", data.decode()).count("|We keep hens here.| |They lay.|") == 1


def test_versions_that_share_files(tmp_path):
    member = '<TEI xml:id="{}"><text><body><p>{}</p>{}</body></text></TEI>'
    include = '<include xmlns="http://www.w3.org/2001/XInclude" href="parts/b.xml"/>'
    members = member.format("a", "<del>No. </del>It is.", "") + member.format("b", "Go.", include)
    files = {"c.xml": f"<teiCorpus>{members}</teiCorpus>", "parts/b.xml": "<div><p>On.</p></div>"}
    write(tmp_path, files)
    selectors = ["member=a", "member=a&layer=first", "member=2"]
    bundles = [gather(version_at(f"{tmp_path}/c.xml#{selector}")) for selector in selectors]
    result = add_anchors([(bundle, Reading()) for bundle in bundles])
    assert result.documents == [read_document(bundle, Reading()) for bundle in bundles]
    for name, original in files.items():
        assert re.sub(ANCHOR, "", result.files[str(tmp_path / name)].decode()) == original
    anchors = [anchor for ranges in result.ranges for found in ranges for anchor in found[:2]]
    assert len({anchor.id for anchor in anchors}) == 10
    assert all(anchor.id.encode() in result.files[anchor.file] for anchor in anchors)
    assert Path(result.ranges[2][1].start.file).name == "b.xml"
    assert add_anchors([(bundles[2], Reading())]).ranges[0] == result.ranges[2]


def test_only_tei_is_taken():
    page = File("page.xml", b"<html><p>Go.</p></html>")
    assert not is_tei(page) and not is_tei(File("a.txt", b"Go."))
    with pytest.raises(InputError, match=r"page\.xml is not TEI"):
        add_anchors([(Bundle("t", (page,)), Reading())])


def random_phrase(rng, depth=0):
    def inner():
        return random_phrase(rng, depth + 1)

    word = rng.choice(["house", "river", "Größe", "well-known", "l&#xE4;uft", "a&amp;b", "𝔞bc"])
    plain = [word, word, f"{word}. Then", f"{word}? &ldquo;So", f"{word} --", f"{word}!\r\n- Yes"]
    marked = [
        lambda: f"<hi>{inner()} {inner()}</hi>",
        lambda: f"<choice>\n<sic>x. Y</sic>\n<corr>{inner()}</corr></choice>",
        lambda: f'<app><lem wit="#A">{inner()}</lem> <rdg wit="#B">{inner()}</rdg></app>',
        lambda: f"<subst><del>{inner()}</del><add>{inner()}</add></subst>",
        lambda: f"{inner()}<note>Note {word}. More</note>",
        lambda: f'ri-<lb/>\n<pb n="2"/><fw>Head.</fw>ver <!-- No. --> {inner()}',
        lambda: f'ri\n<lb break="no"/>ver <gap/> <![CDATA[<{rng.randrange(9)}>]]>',
        lambda: f'<del sID="d"/>{word}<del eID="d"/> {inner()}',
    ]
    return rng.choice(plain) if depth > 1 or rng.random() < 0.5 else rng.choice(marked)()


@pytest.mark.parametrize("seed", range(30))
def test_the_text_between_its_anchors_reads_as_the_sentence(seed):
    rng = random.Random(seed)
    blocks = [
        f"<{name}>{' '.join(random_phrase(rng) for _ in range(rng.randrange(1, 6)))}</{name}>"
        for name in rng.choices(["p", "p", "head", "l", "ab"], k=4)
    ]
    settings = rng.choice([{}, {"layer": "first"}, {"spelling": "diplomatic"}, {"unit": "clause"}])
    data, document, ranges = anchored(tei("\n".join(blocks)), **settings)
    for sentence, text, found in zip(document.sentences, document.texts, ranges, strict=True):
        again = between(data, found, sentence.role == "note", **settings)
        assert found.exact and again.split() == text.split()
    parents = {local_name(a.getparent()) for a in parse_xml(data, "t.xml").iter("{*}anchor")}
    assert parents.isdisjoint({"choice", "app", "body", "fw"})
