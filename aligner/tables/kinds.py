"""What a link counts as: cut, added or rewritten, and the plain kinds of change that it holds."""

from collections.abc import Iterator

from aligner.core.alignment import Alignment, Link
from aligner.core.document import PARATEXT, Role

# From this degree of change, a link counts as rewritten.
REWRITTEN = 0.2

# The fields of `Link`, and columns of `links`, that say what changed in its words.
KINDS_OF_CHANGE = (
    "words_added",
    "words_dropped",
    "number_changed",
    "name_changed",
    "negation_changed",
    "spelling_only",
)
KINDS = ("unchanged", "cut", "added", "moved", "rewritten", "paratext", *KINDS_OF_CHANGE)


def role_of(alignment: Alignment, link: Link) -> Role:
    """That of its first sentence; but it is paratext only if all of its sentences are."""
    roles = [alignment.source.sentences[index].role for index in link.source]
    roles += [alignment.target.sentences[index].role for index in link.target]
    return next((role for role in roles if role not in PARATEXT), roles[0])


def kinds_of(link: Link, role: str | None, same_text: bool = False) -> Iterator[str]:
    """Those of `KINDS` that it is. Paratext is neither cut, added, moved nor rewritten."""
    if role in PARATEXT:
        yield "paratext"
    elif not link.matched:
        yield "cut" if link.source else "added"
    else:
        if link.moved:
            yield "moved"
        if (link.change or 0) >= REWRITTEN:
            yield "rewritten"
    if same_text and link.matched:
        yield "unchanged"
    yield from (kind for kind in KINDS_OF_CHANGE if getattr(link, kind))


def is_paratext(alignment: Alignment, link: Link) -> bool:
    return role_of(alignment, link) in PARATEXT


def is_cut(alignment: Alignment, link: Link) -> bool:
    return not link.target and _is("cut", alignment, link)


def is_added(alignment: Alignment, link: Link) -> bool:
    return not link.source and _is("added", alignment, link)


def is_moved(alignment: Alignment, link: Link) -> bool:
    return link.moved and _is("moved", alignment, link)


def is_rewritten(alignment: Alignment, link: Link) -> bool:
    return bool(link.change) and _is("rewritten", alignment, link)


def _is(kind: str, alignment: Alignment, link: Link) -> bool:
    return kind in kinds_of(link, role_of(alignment, link))
