"""What HTML's elements, classes and roles say about a book's parts."""

import re

from aligner.core.document import Role
from aligner.text.markup import Element, local_name, text_of
from aligner.text.splitting.word_lists import words
from aligner.text.visibility import stress_of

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
    """A persona speaks only in a play's table."""
    declared = kinds - set(element.get("class", "").lower().split())
    # As a class, "index" names a site's first page, and a page's "toc" says that it has one.
    if "index" in declared:
        return "index"
    if local_name(element) in ("html", "body", "main", "article"):
        kinds = declared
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
