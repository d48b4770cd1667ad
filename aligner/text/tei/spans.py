"""Stretches of text that TEI marks by their two ends, since they cross other elements."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from lxml import etree

from aligner.text.limits import MAX_DEPTH
from aligner.text.markup import XML_ID, Element, local_name
from aligner.text.tei.origins import move_text

# What is no part of the chosen text is given this tag, which the walk passes over.
UNREAD = "unread"
# These stand for text without holding any.
_SIGNS = {"gap", "g", "w", "pc", "ellipsis"}


class Point(NamedTuple):
    """The start or the end of an element."""

    event: str
    element: Element


Span = tuple[Point, Point]


def whole(first: Element, last: Element | None = None) -> Span:
    return Point("start", first), Point("end", first if last is None else last)


def id_of(element: Element) -> str | None:
    return element.get(XML_ID) or element.get("id")


def pointers(element: Element, *attributes: str) -> list[str]:
    values = " ".join(element.get(attribute, "") for attribute in attributes)
    return [pointer.rpartition("#")[2] for pointer in values.split()]


def index_ids(root: Element) -> dict[str, Element]:
    return {str(name): name.getparent() for name in reversed(root.xpath("//@xml:id | //@id"))}


def pointed_at(element: Element, ids: Mapping[str, Element], *attributes: str) -> list[Element]:
    return [ids[name] for name in pointers(element, *attributes) if name in ids]


def find_ends(root: Element) -> dict[Element, Element]:
    """For each element that opens a span, the later one that closes it."""
    ends: dict[Element, Element] = {}
    if not root.xpath("boolean(//@spanTo | //@sID | //@ana[. = 'start'] | //@to)"):
        return ends
    waiting: defaultdict[object, list[Element]] = defaultdict(list)
    for element in root.iter():
        for name in filter(None, (id_of(element), *pointers(element, "anchor"))):
            ends.update(dict.fromkeys(waiting.pop(name, ()), element))
        if names := pointers(element, "spanTo" if "spanTo" in element.attrib else "to"):
            waiting[names[0]].append(element)
        elif is_marker(element):
            pair = waiting[element.tag, element.get("sID") or element.get("eID")]
            if "sID" in element.attrib or element.get("ana") == "start":
                pair += [element] if len(pair) < MAX_DEPTH else []
            elif pair:
                ends[pair.pop()] = element
    return ends


def is_marker(element: Element) -> bool:
    """Collation tools flatten an element into two empty ones: `<del sID="a"/>…<del eID="a"/>`."""
    paired = element.get("ana") in ("start", "end") or not {"sID", "eID"}.isdisjoint(element.attrib)
    return paired and not len(element) and not element.text


def raise_markers(ends: dict[Element, Element]) -> None:
    """Make an element again of each pair of markers that has one parent."""
    for start, end in list(ends.items()):
        if is_marker(start) and start.getparent() is end.getparent():
            move_text(start, "tail", start, "text")
            while (sibling := start.getnext()) is not None and sibling is not end:
                start.append(sibling)
            end.tag = "anchor"
            del ends[start]


def erase(root: Element, spans: Iterable[Span], spared: Iterable[Span] = ()) -> None:
    """Empty these spans in one pass. Each spared span cancels one of those around it."""
    opening: defaultdict[Point, list[tuple[Point, int]]] = defaultdict(list)
    for weight, group in ((1, spans), (-1, spared)):
        for start, end in group:
            opening[start].append((end, weight))
    if not opening:
        return
    closing: Counter[Point] = Counter()
    depth = 0
    for point in _points(root):
        for end, weight in opening.get(point, ()):
            closing[end] += weight
            depth += weight
        depth -= closing.pop(point, 0)
        if depth > 0:
            _blank(point)


def _points(root: Element) -> Iterator[Point]:
    return map(Point._make, etree.iterwalk(root, events=("start", "end")))


def _blank(point: Point) -> None:
    element = point.element
    if point.event == "end":
        element.tail = None
    else:
        element.text = None
        if local_name(element) in _SIGNS:
            element.tag = "seg"
