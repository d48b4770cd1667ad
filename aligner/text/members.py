"""The separate texts of a `teiCorpus` or a `group`."""

from aligner.core.errors import InputError
from aligner.text.markup import XML_ID, Element, children, descendants, local_name


def find_members(root: Element) -> dict[str, Element]:
    """Each text by its xml:id, or else by its number. An ordinary file has one."""
    texts = [text for text in descendants(root, "text") if _holds_text(text)]
    members = {}
    for number, text in enumerate(texts, 1):
        parent = text.getparent()
        owner = parent if parent is not None and local_name(parent) == "TEI" else text
        name = owner.get(XML_ID) or text.get(XML_ID) or str(number)
        members[name if name not in members else str(number)] = text
    return members


def choose_member(root: Element, wanted: str | None, name: str) -> Element:
    members = find_members(root)
    if wanted == "all" or (wanted is None and len(members) < 2):
        return next(iter(members.values())) if len(members) == 1 else root
    choices = {str(number): text for number, text in enumerate(members.values(), 1)} | members
    if wanted not in choices:
        raise InputError(
            f"{name} holds {len(members)} texts: {', '.join(list(members)[:20])}. Name one, as in "
            f"{name}#member={next(iter(members), 1)}, or read them as one with #member=all."
        )
    return choices[wanted]


def _holds_text(text: Element) -> bool:
    return next(children(text, "body"), None) is not None
