"""OPUS's XCES and InterText: a file of links, and a file of sentences for each side."""

from collections.abc import Mapping, Sequence
from typing import Any

from lxml import etree

from aligner.core.alignment import Link
from aligner.export.markup import add, serialise, special_role
from aligner.export.selection import Selection, plain
from aligner.tables import DOUBTFUL
from aligner.tables.numbering import own_ids, paragraphs_of, positions

# The id of each sentence, by side.
Ids = Mapping[str, Sequence[str]]


def write_xces(selection: Selection) -> dict[str, bytes]:
    ids = {
        side: own_ids(document) or [f"s{index + 1}" for index in range(len(document))]
        for side, document in selection.documents.items()
    }
    root = etree.Element("cesAlign", version="1.0")
    group = add(root, "linkGrp", targType="s", **_document_names(selection))
    for number, link in selection.links():
        add(
            group,
            "link",
            id=f"link{number}",
            xtargets=";".join(_sides(link, ids)),
            certainty=f"{link.score:.4f}",
            moved="true" if link.moved else None,
            corrected="true" if link.corrected else None,
        )
    return _files(selection, root, "document", ids)


def write_intertext(selection: Selection) -> dict[str, bytes]:
    ids = {
        side: own_ids(document) or [f"{p}:{s}" for p, s in positions(document)]
        for side, document in selection.documents.items()
    }
    root = etree.Element("linkGrp", _document_names(selection))
    for link in selection.alignment.links:
        if selection.keeps(link):
            parts, status = [link], "man" if link.corrected else "auto"
        else:
            # InterText shows only what is in a link, so an unsure one is undone, not left out.
            parts, status = link.undone(), "plain"
        out_of_order = link.moved or len(link.pieces()) > 1
        for part in parts:
            add(
                root,
                "link",
                # The side of toDoc comes first, unlike in XCES.
                type=f"{len(part.target)}-{len(part.source)}",
                xtargets=";".join(reversed(_sides(part, ids))),
                status=status,
                mark="1" if out_of_order or link.score < DOUBTFUL else None,
            )
    return _files(selection, root, "text", ids)


def _document_names(selection: Selection) -> dict[str, str]:
    source, target = (plain(selection.file_of(side)) for side in selection.documents)
    return {"fromDoc": source, "toDoc": target}


def _sides(link: Link, ids: Ids) -> list[str]:
    sides = (("source", link.source), ("target", link.target))
    return [" ".join(ids[side][index] for index in indices) for side, indices in sides]


def _files(selection: Selection, links: Any, root_tag: str, ids: Ids) -> dict[str, bytes]:
    files = {selection.file: serialise(links)}
    for side, document in selection.documents.items():
        root, taken = etree.Element(root_tag), set(ids[side])
        for number, indices in enumerate(paragraphs_of(document), 1):
            paragraph = add(root, "p", id=None if str(number) in taken else str(number))
            for index in indices:
                sentence = document.sentences[index]
                cited = {"ref": sentence.ref, "role": special_role(sentence)}
                add(paragraph, "s", document.texts[index], id=ids[side][index], **cited)
        files[selection.file_of(side)] = serialise(root)
    return files
