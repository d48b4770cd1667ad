"""TEI stand-off links, with a copy of both texts in which every sentence has an id."""

from typing import Any
from urllib.parse import quote

from lxml import etree

from aligner.core import VERSION
from aligner.core.alignment import Link
from aligner.core.document import Version
from aligner.core.locations import name_of, split_selector, without_folders
from aligner.export.markup import add, serialise, special_role
from aligner.export.selection import Selection
from aligner.tables.kinds import is_paratext
from aligner.tables.numbering import paragraphs_of

_TEI = "http://www.tei-c.org/ns/1.0"


def write_tei(selection: Selection) -> dict[str, bytes]:
    root = with_header(selection)
    if any(selection.links()):
        add_links(add(root, "standOff"), selection)
    group = add(add(root, "text"), "group")
    for side, document in selection.documents.items():
        text = add(group, "text", xml_id=side, xml_lang=document.language or "und")
        add_copy(add(text, "body"), side, selection)
    return {selection.file: serialise(root)}


def sentence_id(side: str, index: int) -> str:
    return f"{side}.s{index + 1}"


def with_header(selection: Selection) -> Any:
    """The root of a file of links."""
    root = etree.Element(f"{{{_TEI}}}TEI", nsmap={None: _TEI})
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
    return root


def _file_names(version: Version) -> list[str]:
    return [name_of(split_selector(file)[0]) for file in version.files]


def add_links(stand_off: Any, selection: Selection) -> None:
    """A link has two targets, one a side; several sentences are joined to make one."""
    matched = add(stand_off, "linkGrp", type="alignment", targFunc="source target")
    unmatched = add(stand_off, "linkGrp", type="unmatched")
    for number, link in selection.links():
        ends = []
        for side, indices in (("source", link.source), ("target", link.target)):
            pointers = [f"#{sentence_id(side, index)}" for index in indices]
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
            subtype="paratext"
            if not link.matched and is_paratext(selection.alignment, link)
            else None,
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


def add_copy(body: Any, side: str, selection: Selection) -> None:
    """One side's text, a paragraph and a sentence at a time."""
    document, names = selection.documents[side], _file_names(getattr(selection.pair, side))
    for indices in paragraphs_of(document):
        heading = document.sentences[indices[0]].heading
        block = add(body, "ab", type="heading") if heading else add(body, "p")
        for index in indices:
            sentence = document.sentences[index]
            own, file = sentence.xml_id, names[0] if len(names) == 1 else sentence.file
            add(
                block,
                "s",
                document.texts[index],
                xml_id=sentence_id(side, index),
                n=sentence.ref or own,
                type=special_role(sentence),
                corresp=f"{quote(file)}#{own}" if file and own else None,
            )
