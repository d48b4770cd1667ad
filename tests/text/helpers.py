import io
import zipfile

from aligner.corpus.versions import version_at
from aligner.settings.sections import Reading
from aligner.text.bundle import Bundle, File, gather
from aligner.text.documents import read_document


def read(content, name="text.txt", language=None, **settings):
    data = content.encode() if isinstance(content, str) else content
    bundle = Bundle(name, (File(name, data),), language)
    return read_document(bundle, Reading(**settings))


def read_path(spec, root=None, **settings):
    return read_document(gather(version_at(spec), root and str(root)), Reading(**settings))


def tei(body, *, around="{}", header=""):
    text = around.format(f"<body>{body}</body>")
    return (
        '<TEI xmlns="http://www.tei-c.org/ns/1.0" xmlns:xi="http://www.w3.org/2001/XInclude">'
        f"<teiHeader><title>Kopf</title>{header}</teiHeader><text>{text}</text></TEI>"
    )


def read_tei(body, **settings):
    return read(tei(body), "text.xml", **settings)


def paragraphs(document):
    found = {}
    for sentence, text in zip(document.sentences, document.texts, strict=True):
        found.setdefault(sentence.paragraph, []).append(text)
    return list(found.values())


def headings(document):
    return [t for s, t in zip(document.sentences, document.texts, strict=True) if s.heading]


def archive(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as zipped:
        for name, content in files.items():
            zipped.writestr(name, content)
    return buffer.getvalue()


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)


def word(body, **parts):
    """A DOCX with this body, and further parts such as `styles`."""
    names = ["w", "m", "mc", "wp", "v", "r"]
    spaces = " ".join(f'xmlns:{name}="urn:{name}"' for name in names)
    parts = {"document": f"<w:body>{body}</w:body>"} | parts
    return archive(
        {f"word/{name}.xml": f"<w:{name} {spaces}>{xml}</w:{name}>" for name, xml in parts.items()}
    )


def book(files, manifest=None):
    """An EPUB whose spine lists the manifest's ids that start with `c`."""
    manifest = manifest or {f"c{n}": f'href="{name}"' for n, name in enumerate(files)}
    items = "".join(f'<item id="{key}" {rest}/>' for key, rest in manifest.items())
    spine = "".join(f'<itemref idref="{key}"/>' for key in manifest if key[0] == "c")
    package = f"<package>{items}<spine>{spine}</spine></package>"
    container = '<container><rootfile full-path="p.opf"/></container>'
    return archive({"META-INF/container.xml": container, "p.opf": package} | files)


def pdf(pages, catalogue=""):
    """A page is a list of (x, y from the top, text[, size[, font]]) in Courier, or in its
    italics with the font "I". "H" is Hebrew, reflected as by Tesseract. None is a scanned page."""

    def draw(x, y, text, size=10, font="F"):
        step, code = (-1, "cp1255") if font == "H" else (1, "cp1252")
        matrix = f"{step} 0 0 1 {x} {800 - y}"
        return f"BT /{font} {size} Tf {matrix} Tm <{text.encode(code).hex()}> Tj ET"

    picture = "q 600 0 0 800 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G ID a EI Q"
    font = "<</Type/Font/Subtype/Type1/BaseFont/Courier/Encoding/WinAnsiEncoding>>"
    letters = "".join(f"/uni{letter:04X}" for letter in range(0x5D0, 0x5EB))
    hebrew = font.replace("/WinAnsiEncoding", f"<</Differences[224{letters}]>>")
    fonts = f"/F {font}/I {font.replace('Courier', 'Courier-Oblique')}/H {hebrew}"
    kids = " ".join(f"{3 + 2 * n} 0 R" for n in range(len(pages)))
    objects = [
        f"<</Type/Catalog/Pages 2 0 R{catalogue}>>",
        f"<</Type/Pages/Kids[{kids}]/Count {len(pages)}/MediaBox[0 0 600 800]>>",
    ]
    for page in pages:
        content = picture if page is None else "\n".join(draw(*line) for line in page)
        resources = f"/Resources<</Font<<{fonts}>>>>"
        objects.append(f"<</Type/Page/Parent 2 0 R{resources}/Contents {len(objects) + 2} 0 R>>")
        objects.append(f"<</Length {len(content)}>>stream\n{content}\nendstream")
    body = "".join(f"{n} 0 obj\n{entry}\nendobj\n" for n, entry in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer<</Root 1 0 R>>\n%%EOF".encode()


def by_text(document, field):
    """That field of each sentence."""
    return {t: getattr(s, field) for s, t in zip(document.sentences, document.texts, strict=True)}
