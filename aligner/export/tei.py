"""TEI stand-off links, with a copy of both texts in which every sentence has an id."""

from typing import Any
from urllib.parse import quote

from lxml import etree

from aligner.core import VERSION
from aligner.core.alignment import Link
from aligner.core.document import Document, Version
from aligner.core.locations import name_of, split_selector, without_folders
from aligner.export.markup import add, serialise
from aligner.export.selection import Selection
from aligner.tables.numbering import paragraphs_of

_TEI = "http://www.tei-c.org/ns/1.0"


def write_tei(selection: Selection) -> dict[str, bytes]:
    root = etree.Element(f"{{{_TEI}}}TEI", nsmap={None: _TEI})
    _add_header(root, selection)
    if links := list(selection.links()):
        _add_links(add(root, "standOff"), links)
    group = add(add(root, "text"), "group")
    _add_text(group, "source", selection.alignment.source, selection.pair.source)
    _add_text(group, "target", selection.alignment.target, selection.pair.target)
    return {selection.file: serialise(root)}


def _add_header(root: Any, selection: Selection) -> None:
    description = add(add(root, "teiHeader"), "fileDesc")
    titles = add(description, "titleStmt")
    add(titles, "title", f"Alignment of {selection.pair.id}")
    for key, did, who in (
        ("aligner", "Automatic alignment", f"aligner {VERSION}"),
        ("editor", "Confirmed and corrected links", "The editor"),
    ):
        statement = add(titles, "respStmt", xml_id=key)
        add(statement, "resp", did)
        add(statement, "name", who)
    signature = without_folders(selection.alignment.signature)
    add(add(description, "publicationStmt"), "p", f"Settings: {signature}")
    sources = add(description, "sourceDesc")
    for side, version in (("source", selection.pair.source), ("target", selection.pair.target)):
        add(sources, "bibl", ", ".join(_file_names(version)) or version.name, type=side)


def _file_names(version: Version) -> list[str]:
    return [name_of(split_selector(file)[0]) for file in version.files]


def _add_links(stand_off: Any, links: list[tuple[int, Link]]) -> None:
    """A link has two targets, one a side; several sentences are joined to make one."""
    matched = add(stand_off, "linkGrp", type="alignment", targFunc="source target")
    unmatched = add(stand_off, "linkGrp", type="unmatched")
    for number, link in links:
        ends = []
        for side, indices in (("source", link.source), ("target", link.target)):
            pointers = [f"#{side}.s{index + 1}" for index in indices]
            if len(pointers) > 1:
                key = f"link{number}.{side}"
                add(stand_off, "join", xml_id=key, target=" ".join(pointers), result="s")
                pointers = [f"#{key}"]
            ends += pointers
        add(
            *((matched, "link") if link.matched else (unmatched, "ptr")),
            xml_id=f"link{number}",
            target=" ".join(ends),
            type=_type(link),
            cert=f"{min(max(link.score, 0), 1):.4f}",
            resp="#editor" if link.corrected else "#aligner",
        )
    for group in (matched, unmatched):
        if len(group) == 0:
            stand_off.remove(group)


def _type(link: Link) -> str | None:
    if link.matched:
        return "moved" if link.moved else None
    return "cut" if link.source else "added"


def _add_text(group: Any, side: str, document: Document, version: Version) -> None:
    body = add(add(group, "text", xml_id=side, xml_lang=document.language or "und"), "body")
    # Of several files, it is not known which one holds an id.
    file = quote(_file_names(version)[0]) if len(version.files) == 1 else None
    for indices in paragraphs_of(document):
        heading = document.sentences[indices[0]].heading
        block = add(body, "ab", type="heading") if heading else add(body, "p")
        for index in indices:
            own = document.sentences[index].xml_id
            add(
                block,
                "s",
                document.texts[index],
                xml_id=f"{side}.s{index + 1}",
                n=own,
                corresp=f"{file}#{own}" if file and own else None,
            )
