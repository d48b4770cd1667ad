"""What a TEI note says of itself, and the pointers that call it from elsewhere."""

import re
from collections.abc import Mapping

from aligner.text.blocks import Call, Note
from aligner.text.markup import Element, children, descendants, lies_in, local_name, text_of
from aligner.text.tei.moves import is_marginal
from aligner.text.tei.numbering import DIVISIONS
from aligner.text.tei.spans import id_of, pointed_at
from aligner.text.visibility import note_number

_PLACES = {"foot": "footnote", "bottom": "footnote", "end": "endnote"}
_LISTS = re.compile(r"(?i)(?:foot|end)?notes|commentary|annotations")


def describe_note(element: Element) -> Note:
    name, place = local_name(element), element.get("place", "")
    kind = _PLACES.get(place) or ("margin" if is_marginal(element) else place)
    if name in ("figure", "gloss"):
        kind = name
    group = next(element.iterancestors("{*}noteGrp"), element)
    own, subtype, resp = (element.get(k, group.get(k, "")) for k in ("type", "subtype", "resp"))
    labels = (text_of(label) for label in children(element, "label") if label is element[0])
    number = element.get("n", "").strip() or note_number(next(labels, ""))
    kinds = frozenset(f"{own} {subtype} {resp} {kind}".replace("#", "").lower().split())
    return Note(number, own or kind or None, kinds, [id_of(element), element])


def stands_apart(note: Element) -> bool:
    """It is in a list of notes, so its own place says nothing about what it annotates."""
    holders = note.iterancestors("{*}div", "{*}div1", "{*}div2", "{*}list")
    listed = any(_LISTS.fullmatch(holder.get("type", "")) for holder in holders)
    listed |= lies_in(note, "listApp") or local_name(note.getparent()) == "back"
    return listed and not lies_in(note, "note")


def opens_its_parent(note: Element) -> bool:
    """Whether it stands before the text of a paragraph or a division, and so annotates that."""
    parent, previous = note.getparent(), note.getprevious()
    is_first = previous is None or (local_name(previous) == "pb" and previous.getprevious() is None)
    before = (parent.text or "") + ("" if previous is None else previous.tail or "")
    is_block = local_name(parent) in ("p", "l", "ab", "head", "body", "lg", *DIVISIONS)
    return is_first and is_block and not before.strip()


def find_calls(root: Element, ids: Mapping[str, Element]) -> dict[Element, list[Call]]:
    """For each element, the notes that are called at its end."""
    calls: dict[Element, list[Call]] = {}
    for pointer in descendants(root, "ref", "ptr", "anchor"):
        for note in pointed_at(pointer, ids, "target", "corresp"):
            if local_name(note) == "note" and not _is_cross_reference(pointer, note):
                number = note_number(text_of(pointer)) or pointer.get("n")
                calls.setdefault(pointer, []).append(Call(id_of(note), number))
    for note in descendants(root, "note"):
        targets = pointed_at(note, ids, "targetEnd") or pointed_at(note, ids, "target", "corresp")
        for target in [e for e in targets if local_name(e) != "note"][-1:]:
            number = note_number(text_of(target)) if local_name(target) == "ref" else None
            calls.setdefault(target, []).append(Call(note, number))
    return calls


def _is_cross_reference(pointer: Element, note: Element) -> bool:
    """As "see note 3" is, to a note that stands where it is called."""
    in_line = local_name(note.getparent()) in ("p", "l", "s", "ab", "head")
    return in_line and note.getparent() is not pointer.getparent()


def is_note_mark(pointer: Element) -> bool:
    """Whether a call's text is a mere number, set close to its word or above the line."""
    if local_name(pointer) != "ref" or not note_number(text_of(pointer)):
        return False
    previous = pointer.getprevious()
    before = pointer.getparent().text if previous is None else previous.tail
    looks = " ".join(e.get(k, "") for e in pointer.iter() for k in ("rend", "rendition", "type"))
    return not (before or "")[-1:].isspace() or bool(re.search("(?i)sup|note", looks))
