"""Decisions as a page makes them, for texts in which nothing repeats."""

from itertools import count

from aligner.core.alignment import Link
from aligner.core.correction import Correction, Quote

_IDS = count()


def quote(texts, run):
    before, after = " ".join(texts[: run[0]]), " ".join(texts[run[-1] + 1 :])
    return Quote(before=before[-48:], text="\n".join(texts[n] for n in run), after=after[:48])


def quotes(texts, indices):
    return tuple(quote(texts, piece.source) for piece in Link(tuple(indices), (0,)).pieces())


def decision(kind="link", source=(), target=(), replaces=(), author="A"):
    """A side is its quotes, or the text of one."""
    sides = ((Quote(text=side),) if isinstance(side, str) else side for side in (source, target))
    ids = tuple(one.id for one in replaces)
    return Correction(*sides, kind, f"d{next(_IDS):06}", ids, author, "2027-01-02T03:04:05Z")
