"""Puts text where it is read, when the file has it where it stands on the page."""

from collections.abc import Mapping, Sequence

from lxml import etree

from aligner.text.markup import Element, children, descendants, lies_in, local_name, text_of
from aligner.text.seams import is_closed
from aligner.text.tei.origins import move_text
from aligner.text.tei.spans import id_of, pointed_at

_FRAGMENTS = ("p", "ab", "l", "s", "head", "item", "cell")
_BETWEEN_FRAGMENTS = ("pb", "cb", "lb", "fw", "note", "figure", "milestone", "anchor")
_MARGINS = ("margin", "top", "bottom", "foot", "opposite", "overleaf", "left", "right", "end")
_NOT_INSERTION = ("transposition", "deletion", "used")


def is_marginal(element: Element) -> bool:
    if local_name(element) == "zone":
        return "margin" in f"{element.get('type')} {element.get('place')}".lower()
    return any(side in element.get("place", "") for side in _MARGINS)


def place_additions(root: Element, ids: Mapping[str, Element]) -> None:
    """An addition or zone goes to the mark that it points at, or that points at it."""
    marks = ("anchor", "metamark", "ptr", "milestone")
    places = {
        addition: mark
        for mark in descendants(root, *marks)
        for addition in pointed_at(mark, ids, "target", "corresp")
    } | {
        addition: mark
        for addition in descendants(root, "zone", "add")
        for mark in pointed_at(addition, ids, "corresp", "target")[:1]
        if local_name(mark) in marks
    }
    latest: dict[Element, Element] = {}
    for addition, mark in places.items():
        name = local_name(addition)
        movable = name == "zone" or (name == "add" and is_marginal(addition))
        if not movable or lies_in(addition, "facsimile") or mark.get("function") in _NOT_INSERTION:
            continue
        if addition not in mark.iterancestors() and not lies_in(mark, "teiHeader", "standOff"):
            _leave_anchor(addition)
            put_after(latest.get(mark, mark), addition)
            latest[mark] = addition
            if name == "zone":
                addition.tag = "seg"


def transpose(root: Element, orders: Sequence[Sequence[Element]]) -> None:
    """The elements of each order take each other's places, so that they are read in it."""
    position = {element: n for n, element in enumerate(root.iter())} if orders else {}
    for order in orders:
        members = set(order)
        nested = any(members.intersection(element.iterancestors()) for element in order)
        if len(members) == len(order) and not nested and root not in members:
            places = [
                (position[e], _leave_anchor(e)) for e in sorted(order, key=position.__getitem__)
            ]
            for (number, place), element in zip(places, order, strict=True):
                put_after(place, element)
                position[element] = number


def join_fragments(root: Element) -> None:
    """The parts of a paragraph, line or sentence, by `part`, `next` or `prev`, become one."""
    marked = root.xpath("//*[@next or @prev or @part]")
    if not any(local_name(element) in _FRAGMENTS for element in marked):
        return
    firsts: dict[object, Element] = {}
    # For each first part, its latest one and where that stood.
    latest: dict[Element, tuple[Element, Element]] = {}
    for element in list(descendants(root, *_FRAGMENTS)):
        kind = local_name(element), lies_in(element, "note")
        earlier = element.get("prev", "").lstrip("#")
        first = firsts.pop(("after", earlier), firsts.pop(("before", id_of(element)), None))
        if first is None and element.get("part") in ("M", "F", "Y"):
            first = firsts.pop(kind, None)
        if first is not None and _continues(element, first, *latest.get(first, (first, first))):
            latest[first] = element, _append(first, element)
        else:
            first = element
        if name := id_of(element):
            firsts["after", name] = first
        if following := element.get("next"):
            firsts["before", following.lstrip("#")] = first
        if element.get("part") in ("I", "M", "Y"):
            firsts[kind] = first


def _continues(element: Element, first: Element, last: Element, place: Element) -> bool:
    """A line that two speakers share stays with each, and so does what follows a quotation."""
    speech, first_speech = (next(e.iterancestors("{*}sp"), None) for e in (element, first))
    new_speaker = speech is not None and (
        next(children(speech, "speaker"), None) is not None
        or (first_speech is not None and speech.get("who") != first_speech.get("who"))
    )
    if (speech is not first_speech and new_speaker) or first in element.iterancestors():
        return False
    if local_name(element) == "s":
        return True
    unfinished = not is_closed(text_of(last).rstrip())
    return unfinished or _only_breaks_between(place, element)


def _only_breaks_between(first: Element, second: Element) -> bool:
    for sibling in second.itersiblings(preceding=True):
        if sibling is first or local_name(sibling) not in _BETWEEN_FRAGMENTS:
            return sibling is first
    return False


def _append(first: Element, fragment: Element) -> Element:
    """Returns the anchor that stays in its place."""
    before = fragment.getprevious()
    undivided = before is not None and before.get("break") == "no"
    place = _leave_anchor(fragment)
    etree.SubElement(first, "lb", {"break": "no"} if undivided else {})
    fragment.tag = "seg"
    fragment.set("type", "fragment")
    first.append(fragment)
    return place


def put_after(mark: Element, element: Element) -> None:
    move_text(mark, "tail", element, "tail")
    mark.addnext(element)


def _leave_anchor(element: Element) -> Element:
    """Take the element out, without the text that follows it."""
    anchor = etree.Element("anchor")
    move_text(element, "tail", anchor, "tail")
    element.getparent().replace(element, anchor)
    return anchor
