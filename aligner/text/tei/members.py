"""The separate texts of a `teiCorpus` or a `group`."""

from collections.abc import Mapping
from copy import deepcopy
from functools import lru_cache
from typing import TypeVar

from lxml import etree

from aligner.core.errors import InputError
from aligner.text.dates import tei_date
from aligner.text.markup import XML_ID, XML_LANG, Element, descendants, local_name, parse_mending
from aligner.text.tei.includes import expand_includes

_Member = TypeVar("_Member")

_DECLARATIONS = (
    "langUsage",
    "listWit",
    "charDecl",
    "variantEncoding",
    "listTranspose",
    "refsDecl",
    "tagsDecl",
)


def find_members(root: Element) -> dict[str, Element]:
    """Each text by its xml:id, or else by its number. An ordinary file has one."""
    texts = (text for text in descendants(root, "text") if text.find("{*}body") is not None)
    members = {}
    for number, text in enumerate(texts, 1):
        owners = [text] if text is root else [text.getparent(), text]
        ids = (owner.get(XML_ID) for owner in owners if local_name(owner) in ("TEI", "text"))
        members[next((name for name in ids if name and name not in members), str(number))] = text
    return members


# A manifest names the members of its two files one after another.
@lru_cache(maxsize=2)
def split_members(
    location: str, data: bytes, includes: tuple[tuple[str, bytes], ...]
) -> tuple[dict[str, bytes], tuple[str, ...]]:
    """Each member as a file of its own, so that an edit to one leaves the others unchanged.

    The warnings of the whole file come with them.
    """
    root, warnings = parse_mending(data, location)
    warnings += expand_includes(root, location, dict(includes))
    return {name: standalone(text) for name, text in find_members(root).items()}, warnings


def pick_member(members: Mapping[str, _Member], wanted: str, location: str) -> _Member:
    """By its name, or else by its number."""
    numbered = {str(number): member for number, member in enumerate(members.values(), 1)}
    if (member := members.get(wanted, numbered.get(wanted))) is None:
        raise choose_a_member(members, location)
    return member


def choose_a_member(members: Mapping[str, object], location: str) -> InputError:
    return InputError(
        f"{location} holds {len(members)} texts: {', '.join(list(members)[:20])}. Name one, as in "
        f"{location}#member={next(iter(members), 1)}, or read them as one with #member=all."
    )


def standalone(text: Element) -> bytes:
    """With what reading needs from the headers above it."""
    root = etree.Element("TEI")
    header = etree.SubElement(root, "teiHeader")
    for ancestor in text.iterancestors():
        if XML_LANG in ancestor.attrib and XML_LANG not in root.attrib:
            root.set(XML_LANG, ancestor.get(XML_LANG))
        if local_name(ancestor[0]) == "teiHeader":
            header.extend(map(deepcopy, descendants(ancestor[0], *_DECLARATIONS)))
    owner = text.getparent()
    if owner is not None and local_name(owner) == "TEI" and (date := tei_date(owner)):
        etree.SubElement(etree.SubElement(header, "creation"), "date", when=date)
    root.append(deepcopy(text))
    return bytes(etree.tostring(root, encoding="utf-8"))
