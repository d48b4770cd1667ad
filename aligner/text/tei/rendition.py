"""Which TEI elements are set in italics, or stressed in a like way."""

import re
from collections.abc import Mapping

from aligner.text.markup import Element, local_name, text_of
from aligner.text.tei.spans import pointers
from aligner.text.visibility import stress_of

# With the Deutsches Textarchiv's letters, which a file need not declare.
_STRESSED = re.compile(
    r"(?i)\b(?:i|it|ital\w*|kursiv|b|bold|u|underl\w*|g|spaced\w*|gesperrt|em)\b"
)
_PLAIN = re.compile(r"(?i)\b(?:roman|rom|upright|normal|recte)\b")


def stress(element: Element, ids: Mapping[str, Element]) -> bool | None:
    """None if it is set like the text around it."""
    names = pointers(element, "rendition")
    declared = [text_of(ids[name]) for name in names if name in ids]
    by_style = stress_of(";".join([element.get("style", ""), element.get("rend", ""), *declared]))
    if by_style is not None:
        return by_style
    words = " ".join([element.get("rend", ""), *names])
    if _STRESSED.search(words):
        return True
    if _PLAIN.search(words):
        return False
    is_bare = not words and "style" not in element.attrib
    return local_name(element) == "emph" or (local_name(element) == "hi" and is_bare) or None
