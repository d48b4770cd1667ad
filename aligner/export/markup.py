"""What the XML formats share."""

import re
from importlib.metadata import version
from typing import Any

from lxml import etree

from aligner.export.selection import plain

XML = "{http://www.w3.org/XML/1998/namespace}"
VERSION = version("aligner")

_LANGUAGE_TAG = re.compile(r"[A-Za-z]{2,8}(-[A-Za-z0-9]{1,8})*")


def add(parent: Any, tag: str, text: str | None = None, /, **attributes: str | None) -> Any:
    """A child in its parent's namespace. `xml_id` is xml:id; None leaves an attribute out."""
    namespace, brace, _ = parent.tag.rpartition("}")
    child = etree.SubElement(parent, namespace + brace + tag)
    for name, value in attributes.items():
        if value is not None:
            child.set(name.replace("xml_", XML).replace("_", "-"), plain(value))
    child.text = text and plain(text)
    return child


def language_tag(language: str | None) -> str:
    tag = (language or "").replace("_", "-")
    return tag if _LANGUAGE_TAG.fullmatch(tag) else "und"


def serialise(root: Any) -> bytes:
    return etree.tostring(root, encoding="UTF-8", xml_declaration=True, pretty_print=True)
