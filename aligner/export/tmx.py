"""TMX 1.4b, for translation memories."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import Any

from lxml import etree

from aligner.core import VERSION
from aligner.core.locations import without_folders
from aligner.export.cleaning import UNKNOWN_LANGUAGE, Unit
from aligner.export.markup import add, serialise
from aligner.export.selection import Selection
from aligner.tables.references import references_of


def write_tmx(selection: Selection) -> dict[str, bytes]:
    source, target = (side.language or UNKNOWN_LANGUAGE for side in selection.documents.values())
    root = _root(source)
    add(root[0], "prop", without_folders(selection.alignment.signature), type="x-signature")
    body = add(root, "body")
    for number, link in selection.links():
        if link.matched:
            sides = source, target, *selection.texts(link)
            cited = references_of(selection.alignment, link)
            marks = link.score, link.moved, link.corrected
            place = cited.source_ref, cited.target_ref, cited.role
            unit = Unit(selection.pair.id, number, *sides, *marks, *place)
            _fill(add(body, "tu", tuid=str(number)), unit)
    return {selection.file: serialise(root)}


def corpus_tmx(batches: Iterable[Sequence[Unit]], sources: Collection[str]) -> Iterator[bytes]:
    """The file in pieces. `sources` are the languages of the units' sources."""
    root = _root(min(sources) if len(sources) == 1 else "*all*")
    add(root, "body")
    start, _, end = serialise(root).partition(b"<body/>")
    yield start + b"<body>\n"
    for unit in (unit for units in batches for unit in units):
        element = etree.Element("tu", srclang=unit.source_lang)
        add(element, "prop", unit.pair, type="x-pair")
        add(element, "prop", str(unit.link), type="x-link")
        _fill(element, unit)
        yield b"    %b\n" % etree.tostring(element, encoding="UTF-8")
    yield b"  </body>" + end


def _root(source_language: str) -> Any:
    root = etree.Element("tmx", version="1.4")
    add(
        root,
        "header",
        creationtool="aligner",
        creationtoolversion=VERSION,
        segtype="sentence",
        o_tmf="aligner",
        adminlang="en",
        srclang=source_language,
        datatype="plaintext",
    )
    return root


def _fill(element: Any, unit: Unit) -> None:
    add(element, "prop", f"{unit.score:.4f}", type="x-score")
    for name, holds in (("x-moved", unit.moved), ("x-corrected", unit.corrected)):
        if holds:
            add(element, "prop", "true", type=name)
    if unit.role not in (None, "body"):
        add(element, "prop", unit.role, type="x-role")
    # Readers tell the sides apart by their language alone.
    mark = "-x-target" if unit.source_lang == unit.target_lang else ""
    for language, ref, text in (
        (unit.source_lang, unit.source_ref, unit.source_text),
        (unit.target_lang + mark, unit.target_ref, unit.target_text),
    ):
        variant = add(element, "tuv", xml_lang=language)
        if ref:
            add(variant, "prop", ref, type="x-ref")
        add(variant, "seg", text)
