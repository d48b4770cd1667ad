"""TMX 1.4b, for translation memories."""

from lxml import etree

from aligner.core import VERSION
from aligner.export.markup import add, serialise
from aligner.export.selection import Selection


def write_tmx(selection: Selection) -> dict[str, bytes]:
    source, target = (side.language or "und" for side in selection.documents.values())
    if source == target:
        # Readers tell the sides apart by their language alone.
        target += "-x-target"
    root = etree.Element("tmx", version="1.4")
    header = add(
        root,
        "header",
        creationtool="aligner",
        creationtoolversion=VERSION,
        segtype="sentence",
        o_tmf="aligner",
        adminlang="en",
        srclang=source,
        datatype="plaintext",
    )
    add(header, "prop", selection.alignment.signature, type="x-signature")
    body = add(root, "body")
    for number, link in selection.links():
        if not link.matched:
            continue
        unit = add(body, "tu", tuid=str(number))
        add(unit, "prop", f"{link.score:.4f}", type="x-score")
        for name, holds in (("x-moved", link.moved), ("x-corrected", link.corrected)):
            if holds:
                add(unit, "prop", "true", type=name)
        for language, text in zip((source, target), selection.texts(link), strict=True):
            add(add(unit, "tuv", xml_lang=language), "seg", text)
    return {selection.file: serialise(root)}
