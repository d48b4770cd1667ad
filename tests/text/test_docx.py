import pytest

from tests.text.helpers import archive, headings, read, word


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
