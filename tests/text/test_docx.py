import pytest

from tests.text.helpers import archive, by_text, headings, read, word


def run(text, properties=""):
    return f"<w:r><w:rPr>{properties}</w:rPr><w:t>{text}</w:t></w:r>"


def field(code, result=None):
    mark = '<w:r><w:fldChar w:fldCharType="{}"/></w:r>'.format
    shown = "" if result is None else mark("separate") + result
    return mark("begin") + code + shown + mark("end")


def code(text):
    return f"<w:r><w:instrText>{text}</w:instrText></w:r>"


def math(name, **parts):
    inside = "".join(f"<m:{k}><m:r><m:t>{v}</m:t></m:r></m:{k}>" for k, v in parts.items())
    return f"<m:oMath><m:{name}>{inside}</m:{name}></m:oMath>"


STYLES = """<w:style w:styleId="Secret"><w:rPr><w:vanish/></w:rPr></w:style>
<w:style w:styleId="Heir"><w:basedOn w:val="Secret"/></w:style>
<w:style w:styleId="berschrift1"><w:name w:val="heading 1"/></w:style>"""
BOX = f"<w:txbxContent><w:p>{run('Box')}</w:p></w:txbxContent>"


@pytest.mark.parametrize(
    ("markup", "expected"),
    [
        (field(code("REF a"), run("b")), "A b c"),
        (field(code("IF ") + field(code("PAGE"), run("7")), run("b")), "A b c"),
        (field(code("XE index")), "A c"),
        (field(code(r"EQ \* jc2 \o\ad(\s\up 9(ほん),本)")), "A 本 c"),
        ('<w:r><w:fldChar w:fldCharType="begin"/></w:r></w:p><w:p>', "A\n\nc"),
        (
            f"<w:sdt><w:sdtContent><w:dir><w:new>{run('b')}</w:new></w:dir></w:sdtContent></w:sdt>",
            "A b c",
        ),
        (f"<w:moveFrom>{run('x')}</w:moveFrom><w:moveTo>{run('b')}</w:moveTo>", "A b c"),
        (run("x", '<w:rStyle w:val="Heir"/>') + run("b", '<w:vanish w:val="0"/>'), "A b c"),
        (run("b", "<w:webHidden/>"), "A b c"),
        (
            '<w:r><w:sym w:font="Symbol" w:char="F061"/><w:noBreakHyphen/><w:t>b</w:t></w:r>',
            "A α‑b c",
        ),
        ("<w:r><w:t>b</w:t><w:tab/><w:t>b</w:t><w:softHyphen/><w:t>b</w:t></w:r>", "A b bb c"),
        (math("f", num=1, den=2), "A 1/2 c"),
        (math("d", e="x") + math("sSup", e="y", sup=2), "A (x)y2 c"),
        (
            '<w:r><wp:inline><wp:docPr descr="þ"/><wp:posOffset>9</wp:posOffset></wp:inline></w:r>',
            "A þ c",
        ),
        ('<w:r><wp:inline><wp:docPr descr="A grey horse"/></wp:inline></w:r>', "A c"),
        (
            f"<w:r><mc:AlternateContent><mc:Choice>{BOX}</mc:Choice>"
            f"<mc:Fallback>{BOX}</mc:Fallback></mc:AlternateContent></w:r>",
            "A c\n\nBox",
        ),
    ],
)
def test_what_word_shows_in_a_paragraph(markup, expected):
    body = f"<w:p>{run('A ')}{markup}{run(' c')}</w:p>"
    assert read(word(body, styles=STYLES), "a.docx").text == expected


def test_paragraphs_and_rows():
    body = f"""<w:p><w:pPr><w:pStyle w:val="berschrift1"/></w:pPr>{run("Titel")}</w:p>
    <w:p><w:pPr><w:rPr><w:del/></w:rPr></w:pPr>{run("Es kam ")}</w:p><w:p>{run("Kant.")}</w:p>
    <w:tbl><w:tr><w:trPr><w:del/></w:trPr><w:tc><w:p>{run("Fort")}</w:p></w:tc></w:tr></w:tbl>
    <w:p>{run("Wir sahen die klei-")}</w:p><w:p>{run("ne Stadt.")}</w:p>
    <w:p>{run("Nimm")}</w:p><w:p><w:pPr><w:numPr/></w:pPr>{run("etwas Salz.")}</w:p>
    <w:p>{run("Der Mond geht auf,")}<w:r><w:br/></w:r>{run("Die Sterne stehn.")}</w:p>"""
    document = read(word(body, styles=STYLES), "a.docx")
    assert document.texts == [
        *["Titel", "Es kam Kant.", "Wir sahen die kleine Stadt.", "Nimm", "etwas Salz."],
        *["Der Mond geht auf,", "Die Sterne stehn."],
    ]
    assert headings(document) == ["Titel"]


def test_a_note_with_a_mark_of_its_own():
    call = '<w:r><w:endnoteReference w:customMarkFollows="1" w:id="2"/><w:t>*</w:t></w:r>'
    mark = run("*", '<w:rStyle w:val="EndnoteReference"/>')
    note = f'<w:endnote w:id="2"><w:p>{mark}{run(" Notiz.")}</w:p></w:endnote>'
    file = word(f"<w:p>{run('Es')}{call}{run(' geht.')}</w:p>", endnotes=note)
    assert read(file, "a.docx").texts == ["Es geht.", "Notiz."]


def test_embedded_files():
    chunks = {
        "a.html": "<p>Eins.</p>",
        "b.docx": word(f"<w:p>{run('Zwei.')}</w:p>"),
        "c.rtf": r"{\rtf1}",
    }
    links = "".join(f'<Relationship Id="{name}" Target="{name}"/>' for name in chunks)
    body = "".join(f'<altChunk id="{name}"/>' for name in chunks)
    files = chunks | {
        "document.xml": f"<d>{body}</d>",
        "_rels/document.xml.rels": f"<r>{links}</r>",
    }
    document = read(archive({f"word/{name}": data for name, data in files.items()}), "a.docx")
    assert document.texts == ["Eins.", "Zwei."]
    assert "c.rtf that was not read" in document.warnings[0]


def level(number, style, label, more=""):
    settings = f'<w:start w:val="1"/><w:numFmt w:val="{style}"/><w:lvlText w:val="{label}"/>'
    return f'<w:lvl w:ilvl="{number}">{settings}{more}</w:lvl>'


def numbered(text, style="Normal", key=None, depth=0):
    own = f'<w:numPr><w:ilvl w:val="{depth}"/><w:numId w:val="{key}"/></w:numPr>'
    properties = f'<w:pStyle w:val="{style}"/>{"" if key is None else own}'
    return f"<w:p><w:pPr>{properties}</w:pPr>{run(text)}</w:p>"


NUMBERED_STYLES = """
<w:style w:styleId="Heading1"><w:name w:val="heading 1"/>
  <w:pPr><w:numPr><w:numId w:val="1"/></w:numPr></w:pPr></w:style>
<w:style w:styleId="Heading2"><w:name w:val="heading 2"/><w:basedOn w:val="Heading1"/>
  <w:pPr><w:numPr><w:ilvl w:val="1"/></w:numPr></w:pPr></w:style>"""
NUMBERING = f"""
<w:abstractNum w:abstractNumId="7"><w:styleLink w:val="Outline"/>
  {level(0, "upperRoman", "Chapter %1")}{level(1, "decimal", "%1.%2", "<w:isLgl/>")}</w:abstractNum>
<w:abstractNum w:abstractNumId="8"><w:numStyleLink w:val="Outline"/></w:abstractNum>
<w:abstractNum w:abstractNumId="9">{level(0, "bullet", "•")}</w:abstractNum>
<w:num w:numId="1"><w:abstractNumId w:val="8"/></w:num>
<w:num w:numId="2"><w:abstractNumId w:val="7"/>
  <w:lvlOverride w:ilvl="0"><w:startOverride w:val="9"/></w:lvlOverride></w:num>
<w:num w:numId="3"><w:abstractNumId w:val="9"/></w:num>"""


def test_headings_have_the_numbers_that_word_prints():
    body = [
        *(numbered("Preface", "Heading1", key=0), numbered("So.")),
        *(numbered("Flood", "Heading1"), numbered("Rain", "Heading2")),
        *(numbered("A clause.", key=1, depth=1), numbered("Snow", "Heading2"), numbered("Go.")),
        *(numbered("", "Heading1"), numbered("Here."), numbered("Mud", "Heading2")),
        *(numbered("Ebb", "Heading1", key=2), numbered("Sand", "Heading1", key=2)),
        numbered("Index", "Heading1", key=3),
    ]
    document = read(word("".join(body), styles=NUMBERED_STYLES, numbering=NUMBERING), "a.docx")
    assert headings(document) == [
        *["Preface", "Chapter I Flood", "1.1 Rain", "1.3 Snow", "Chapter II", "2.1 Mud"],
        *["Chapter IX Ebb", "Chapter X Sand", "Index"],
    ]
    assert by_text(document, "ref")["Here."] == "II ¶ 1"


def test_smartart_and_the_titles_of_a_chart_follow_their_paragraph():
    words = "<p><r><t>{}</t></r></p>".format
    drawings = '<relIds r:dm="art" r:lo="layout"/><chart r:id="graph"/>'
    links = '<Relationship Id="art" Target="data.xml"/><Relationship Id="graph" Target="c.xml"/>'
    files = {
        "document.xml": f'<d xmlns:r="urn:r"><p><r><t>See.</t>{drawings}</r></p>{words("So.")}</d>',
        "_rels/document.xml.rels": f"<r>{links}</r>",
        "data.xml": f"<m><pt><t>{words('Rain')}</t></pt><pt><t>{words('Flood')}</t></pt></m>",
        "c.xml": f"<c><title><tx><rich>{words('Levels')}</rich></tx></title><v>3.5</v></c>",
    }
    document = read(archive({f"word/{name}": data for name, data in files.items()}), "a.docx")
    assert document.texts == ["See.", "Rain", "Flood", "Levels", "So."]


@pytest.mark.parametrize(("pages", "numbers"), [(2, ["1", "2", "1"]), (5, [None] * 3)])
def test_notes_are_counted_anew_on_each_page_if_the_pages_are_known(pages, numbers):
    call = '<r><t>So.</t><footnoteReference id="{}"/></r>'.format
    body = f"<p>{call(1)}{call(2)}</p><p><r><lastRenderedPageBreak/></r>{call(3)}</p>"
    notes = "".join(f'<footnote id="{n}"><p><r><t>Note.</t></r></p></footnote>' for n in (1, 2, 3))
    files = {
        "word/document.xml": f"<document><body>{body}</body></document>",
        "word/footnotes.xml": f"<footnotes>{notes}</footnotes>",
        "word/settings.xml": '<s><footnotePr><numRestart val="eachPage"/></footnotePr></s>',
        "docProps/app.xml": f"<Properties><Pages>{pages}</Pages></Properties>",
    }
    assert [note.note_number for note in read(archive(files), "a.docx").sentences[-3:]] == numbers
