"""The properties that a Word paragraph or run has, from its styles and of its own."""

import re

from aligner.core.document import Role
from aligner.text.blocks import CAPTION
from aligner.text.markup import Element, children, descendants, local_name

Properties = dict[str, Element]

# Word keeps the English names of its own styles in every language.
_HEADING = re.compile(r"(?i)heading ?(\d)|(title)|subtitle")
_ROLES: dict[Role, re.Pattern[str]] = {
    "contents": re.compile(r"(?i)(?:toc|contents) ?(?:\d|heading)|table of figures"),
    "index": re.compile(r"(?i)index ?(?:\d|heading)"),
    "speaker": re.compile(r"(?i)speaker|character(?: name)?"),
    "stage": re.compile(r"(?i)stage ?directions?|parenthetical"),
}


def attribute(element: Element | None, name: str = "val") -> str | None:
    """In the element's own namespace, which differs between Strict and Transitional files."""
    if element is None:
        return None
    return element.get(element.tag.removesuffix(local_name(element)) + name, element.get(name))


def child(element: Element | None, name: str) -> Element | None:
    return None if element is None else next(children(element, name), None)


def is_on(switch: Element | None) -> bool:
    return switch is not None and attribute(switch) not in ("0", "false", "off")


def own_properties(holder: Element | None) -> Properties:
    """With `numId` and `ilvl` apart, since a style may give one and inherit the other."""
    own = {} if holder is None else {local_name(entry): entry for entry in holder}
    return own | own_properties(own["numPr"]) if "numPr" in own else own


def style_name(own: Properties) -> str:
    return attribute(own.get("name")) or attribute(own.get("pStyle", own.get("rStyle"))) or ""


def heading_level(paragraph: Properties) -> int | None:
    """None for a paragraph that is no heading. The document's title has level 0."""
    outline = attribute(paragraph.get("outlineLvl"))
    if named := _HEADING.fullmatch(style_name(paragraph)):
        return int(named[1]) if named[1] else 0 if named[2] else CAPTION
    return None if outline in (None, "9") else int(outline) + 1 if outline.isdecimal() else 1


def role_of(paragraph: Properties) -> Role | None:
    name = style_name(paragraph)
    return next((role for role, style in _ROLES.items() if name and style.fullmatch(name)), None)


def is_stressed(run: Properties) -> bool:
    underlined = "u" in run and attribute(run["u"]) != "none" and style_name(run) != "Hyperlink"
    return is_on(run.get("i")) or is_on(run.get("b")) or underlined


class Styles:
    def __init__(self, root: Element | None) -> None:
        styles = [] if root is None else descendants(root, "style")
        self._styles = {attribute(style, "styleId"): style for style in styles}
        self._resolved: dict[str | None, Properties] = {None: {}}

    def properties(self, element: Element) -> Properties:
        """Of a `p` or an `r`. A paragraph's include those that its style gives to its runs."""
        kind = local_name(element)
        own = own_properties(child(element, f"{kind}Pr"))
        return self._of_style(attribute(own.get(f"{kind}Style"))) | own

    def _of_style(self, name: str | None) -> Properties:
        if name not in self._resolved:
            # A style may be based on itself.
            self._resolved[name] = {}
            if (style := self._styles.get(name)) is not None:
                self._resolved[name] = (
                    self._of_style(attribute(child(style, "basedOn")))
                    | own_properties(child(style, "pPr"))
                    | own_properties(child(style, "rPr"))
                    | {"name": child(style, "name")}
                )
        return self._resolved[name]
