"""What a link counts as: cut, added or rewritten, and the plain kinds of change that it holds."""

import polars as pl

from aligner.core.alignment import Alignment, Link
from aligner.core.document import PARATEXT, Role

# From this degree of change, a link counts as rewritten.
REWRITTEN = 0.35

# The fields of `Link`, and columns of `links`, that say what changed in its words.
KINDS_OF_CHANGE = (
    "words_added",
    "words_dropped",
    "number_changed",
    "name_changed",
    "negation_changed",
    "spelling_only",
)

# For the table `links`. Its `role` is null in outputs from before roles were told.
IN_PARATEXT = pl.col("role").is_in(sorted(PARATEXT)).fill_null(False)


def role_of(alignment: Alignment, link: Link) -> Role:
    """That of its first sentence; but it is paratext only if all of its sentences are."""
    roles = [alignment.source.sentences[index].role for index in link.source]
    roles += [alignment.target.sentences[index].role for index in link.target]
    return next((role for role in roles if role not in PARATEXT), roles[0])


def is_paratext(alignment: Alignment, link: Link) -> bool:
    return role_of(alignment, link) in PARATEXT


def is_cut(alignment: Alignment, link: Link) -> bool:
    return not link.target and not is_paratext(alignment, link)


def is_added(alignment: Alignment, link: Link) -> bool:
    return not link.source and not is_paratext(alignment, link)


def is_moved(alignment: Alignment, link: Link) -> bool:
    return link.moved and not is_paratext(alignment, link)


def is_rewritten(alignment: Alignment, link: Link) -> bool:
    return link.matched and (link.change or 0) >= REWRITTEN and not is_paratext(alignment, link)
