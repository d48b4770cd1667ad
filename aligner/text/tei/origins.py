"""Lets the text of a tree be traced to its file, however the tree is cut and rearranged.

A file is a row of atoms: its elements, and its characters that are not blank. `stamp` writes
their numbers into attributes. In a tree without stamps, nothing here has any effect.
"""

import re
from typing import Literal, NamedTuple

from lxml import etree

from aligner.text.blocks import BLANK
from aligner.text.markup import Element

Slot = Literal["text", "tail"]

# A control character in a file is read as a space.
SOLID = re.compile(f"[^{BLANK}\1-\37]")
_BLANK = re.compile(f"[{BLANK.replace(' ', '')}\1-\37]")
_ELEMENT, _BORROWED = "atom-of-element", "atom-borrowed"
_STAMPS = {"text": "atom-of-text", "tail": "atom-of-tail"}


class Origin(NamedTuple):
    atom: int
    # 1 where each character is an atom, and 0 where all stand for one, as "[…]" does for a gap.
    step: int
    # The file has this text somewhere else.
    borrowed: bool = False


def count_solid(text: str | None) -> int:
    return len(text) - text.count(" ") - len(_BLANK.findall(text)) if text else 0


def stamp(root: Element, atom: int = 0) -> int:
    """Numbers the atoms from this one on, and returns the next number."""
    for event, element in etree.iterwalk(root, events=("start", "end")):
        slot: Slot = "text" if event == "start" else "tail"
        if event == "start":
            element.set(_ELEMENT, str(atom))
            atom += 1
        if count := count_solid(getattr(element, slot)):
            element.set(_STAMPS[slot], str(atom))
            atom += count
    return atom


def is_stamped(root: Element) -> bool:
    return any(_ELEMENT in element.attrib for element in (root, *root[-1:]))


def origin_of(element: Element, slot: Slot | None) -> Origin:
    """Of its text or its tail, or of what is written in its place."""
    if slot and (atom := element.get(_STAMPS[slot])):
        return Origin(int(atom), 1)
    return Origin(int(element.get(_ELEMENT)), 0, _BORROWED in element.attrib)


def move_text(source: Element, slot: Slot, target: Element, into: Slot, start: int = 0) -> None:
    """Takes what follows `start` from the one, and gives it to the other."""
    text = getattr(source, slot) or ""
    setattr(target, into, text[start:] or None)
    setattr(source, slot, text[:start] or None)
    if atom := source.get(_STAMPS[slot]):
        target.set(_STAMPS[into], str(int(atom) + count_solid(text[:start])))


def lend_place(place: Element, copy: Element) -> None:
    """The copy's text will be traced to the place at which it is read."""
    if atom := place.get(_ELEMENT, place.get(_STAMPS["text"])):
        etree.strip_attributes(copy, *_STAMPS.values())
        for element in copy.iter():
            element.attrib.update({_ELEMENT: atom, _BORROWED: ""})
