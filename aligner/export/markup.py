"""What the XML formats share."""

from typing import Any

from lxml import etree

from aligner.core.document import Sentence
from aligner.export.selection import plain
from aligner.text.markup import XML


def add(parent: Any, tag: str, text: str | None = None, /, **attributes: str | None) -> Any:
    """A child in its parent's namespace. `xml_id` is xml:id; None leaves an attribute out."""
    namespace, brace, _ = parent.tag.rpartition("}")
    child = etree.SubElement(parent, namespace + brace + tag)
    for name, value in attributes.items():
        if value is not None:
            child.set(name.replace("xml_", XML).replace("_", "-"), plain(value))
    child.text = text and plain(text)
    return child


def special_role(sentence: Sentence) -> str | None:
    return None if sentence.role == "body" else sentence.role


def serialise(root: Any) -> bytes:
    return etree.tostring(root, encoding="UTF-8", xml_declaration=True, pretty_print=True)
