"""What HTML's elements, classes and roles say about a book's parts."""

import re

from aligner.core.document import Role
from aligner.text.markup import Element, local_name, text_of
from aligner.text.splitting.word_lists import words
from aligner.text.visibility import note_number, stress_of

_STRESSED = words("i em cite dfn var b strong u")
_STRESSING_CLASSES = words("i it italic italics ital gesperrt spaced emph emphasis")
_ROLES: dict[str, Role] = {
    **dict.fromkeys(words("toc toc-brief loi lot table-of-contents"), "contents"),
    **dict.fromkeys(words("colophon imprint imprimatur copyright-page"), "boilerplate"),
    **dict.fromkeys(words("pg-boilerplate pgheader transnote"), "boilerplate"),
    **dict.fromkeys(words("speaker persona"), "speaker"),
    **dict.fromkeys(words("stage-direction stage-directions stagedir stagedirection"), "stage"),
}
_PAGE_LABEL = re.compile(r"(?i)\W*(?:(?:page|seite|pag|pg|p|s)[\W_]*)?(\d+[a-z]?|[ivxlc]+)\W*")


def stress(element: Element, name: str, kinds: set[str]) -> bool | None:
    """None if it is set like the text around it."""
    if (style := element.get("style")) and (styled := stress_of(style)) is not None:
        return styled
    return name in _STRESSED or not _STRESSING_CLASSES.isdisjoint(kinds) or None


def role(element: Element, kinds: set[str]) -> Role | None:
    """As a class, "index" names a site's first page. A persona speaks only in a play's table."""
    if "index" in kinds - set(element.get("class", "").lower().split()):
        return "index"
    if "persona" in kinds and local_name(element) != "td":
        return None
    return next((_ROLES[kind] for kind in sorted(kinds) if kind in _ROLES), None)


def level(heading: Element) -> int | None:
    names = (re.fullmatch("(?i)h([1-6])", local_name(element)) for element in heading.iter())
    return next((int(name[1]) for name in names if name), None)


def page_label(mark: Element) -> str | None:
    names = (e.get(key, "") for key in ("title", "aria-label", "id", "name") for e in mark.iter())
    labels = map(_PAGE_LABEL.fullmatch, (text_of(mark), *names))
    return next((label[1] for label in labels if label), None)


def own_number(note: Element) -> str | None:
    """One that stands at its start, in brackets, before a stop, or in an element of its own."""
    first = "".join(text_of(note).split(maxsplit=1)[:1])
    is_set_off = not first.isalnum() or (len(note) and not (note.text or "").strip())
    number = note_number(first) if is_set_off else None
    return number if number and (first.startswith("[") or not number.isalpha()) else None


def lists_notes(element: Element) -> bool:
    """Some converters give the class of one note to the list of them all."""
    return local_name(element) in ("ol", "ul") or element.find("{*}ol/{*}li[@id]") is not None
