"""Parses XML with no network, no external entities and a bounded depth."""

import codecs
import re
from collections.abc import Iterator
from html.entities import html5
from typing import Any

from lxml import etree

from aligner.core.errors import InputError
from aligner.text.limits import MAX_DEPTH

# lxml ships no types.
Element = Any

XML = "{http://www.w3.org/XML/1998/namespace}"
XML_ID, XML_LANG = f"{XML}id", f"{XML}lang"

_ENTITY = re.compile(rb"<!\[CDATA\[.*?(?:\]\]>|\Z)|&(\w+;)", re.DOTALL)
_DECLARED = re.compile(rb"<!ENTITY\s+(\w+)\s+[\"']")
_TOO_DEEP = etree.XPath("boolean(" + "/".join("*" * MAX_DEPTH) + ")")


def parse_xml(data: bytes, name: str) -> Element:
    wide = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    parser = etree.XMLParser(
        encoding="utf-8" if wide else None,
        resolve_entities="internal",
        no_network=True,
        remove_comments=True,
        remove_pis=True,
        collect_ids=False,
    )
    try:
        narrow = data.decode("utf-16").encode() if wide else data
        root = etree.fromstring(_spell_out_entities(narrow), parser)
    except (etree.XMLSyntaxError, UnicodeDecodeError) as error:
        raise _explain(error, name) from None
    check_depth(root, name)
    return root


def check_depth(root: Element, name: str) -> None:
    if _TOO_DEEP(root):
        raise too_deep(name)


def too_deep(name: str) -> InputError:
    return InputError(
        f"{name} nests elements deeper than the limit of {MAX_DEPTH}. Look for unclosed tags."
    )


def local_name(element: Element) -> str:
    return element.tag.rpartition("}")[2]


def children(element: Element, *names: str) -> Iterator[Element]:
    return element.iterchildren(*(f"{{*}}{name}" for name in names))


def descendants(element: Element, *names: str) -> Iterator[Element]:
    return element.iter(*(f"{{*}}{name}" for name in names))


def _spell_out_entities(data: bytes) -> bytes:
    """Standard entities, which the file would take from a DTD that is never fetched."""
    own = {name + b";" for name in _DECLARED.findall(data)}

    def spell_out(match: re.Match[bytes]) -> bytes:
        characters = match[1] and match[1] not in own and html5.get(match[1].decode())
        return b"".join(b"&#%d;" % ord(c) for c in characters) if characters else match[0]

    return _ENTITY.sub(spell_out, data)


def _explain(error: Exception, name: str) -> InputError:
    cause = getattr(error, "msg", str(error))
    if "Excessive depth" in cause:
        return too_deep(name)
    if "not defined" in cause and "Entity" in cause:
        remedy = "Declare its text in the file itself; external entities are never read."
    else:
        remedy = "Correct the file there."
    return InputError(f"{name} cannot be read as XML: {cause}. {remedy}")
