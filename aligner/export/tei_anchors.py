"""The edition's own TEI files with anchors added, and a stand-off file of links between them."""

import logging
import os
from collections.abc import Mapping
from typing import Any
from urllib.parse import quote

from aligner.core.errors import UsageError
from aligner.export.markup import add, serialise, special_role
from aligner.export.originals import Original
from aligner.export.selection import Selection
from aligner.export.tei import add_copy, add_links, sentence_id, with_header

log = logging.getLogger(__name__)


def write_tei_anchors(selection: Selection) -> dict[str, bytes]:
    """The links stand in the body, and not in `standOff`, which P5 has had only since 4.0."""
    assert selection.originals
    names, documents = selection.originals.names, selection.documents
    originals = selection.originals.take(selection.pair.id, list(documents.values()))
    root = with_header(selection)
    body = add(add(root, "text"), "body")
    add_links(add(body, "div", type="links"), selection)
    files: dict[str, bytes] = {}
    for (side, document), original in zip(documents.items(), originals, strict=True):
        division = add(body, "div", type=side, xml_lang=document.language or "und")
        if original is None:
            add_copy(division, side, selection)
        else:
            _add_spans(add(division, "spanGrp"), side, original, names)
            files |= {names[location]: data for location, data in original.files.items()}
    if selection.file.casefold() in map(str.casefold, files):
        raise UsageError(
            f"{selection.file} is the name of one of the edition's files, whose copy goes beside "
            "the links. Give the links another name."
        )
    return {selection.file: serialise(root)} | files


def _add_spans(group: Any, side: str, original: Original, names: Mapping[str, str]) -> None:
    addresses = {location: quote(os.fsencode(names[location])) for location in original.files}
    document = original.document
    if inexact := sum(not one.exact for one in original.ranges):
        log.warning(
            "%s: the anchors of %d of %d sentences enclose more or less than the sentence. "
            "Their spans hold its text.",
            document.name,
            inexact,
            len(document),
        )
    for index, (start, end, exact) in enumerate(original.ranges):
        sentence = document.sentences[index]
        add(
            group,
            "span",
            # A reader cannot take it from between its anchors.
            None if exact else document.texts[index],
            xml_id=sentence_id(side, index),
            n=sentence.ref,
            type=special_role(sentence),
            **{"from": f"{addresses[start.file]}#{start.id}"},
            to=f"{addresses[end.file]}#{end.id}",
        )
