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
