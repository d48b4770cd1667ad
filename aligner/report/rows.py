"""The rows of a pair's page, in an order in which each column reads as its text does."""

from collections import Counter, deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from markupsafe import Markup

from aligner.core.alignment import Alignment, Link
from aligner.report.column import Column
from aligner.report.words import Mark, link_marks
from aligner.tables import DOUBTFUL

# From this degree of change, a link counts as rewritten.
REWRITTEN = 0.35


@dataclass
class Row:
    # Class names, on which the style, the filters and the keys all act.
    kinds: list[str]
    cells: list[Markup]
    opens_paragraph: bool
    link: Link | None = None
    # It goes on with the cut, insertion or move of the row above.
    continues: bool = False


def pair_rows(alignment: Alignment, source: Column, target: Column, diff: bool) -> list[Row]:
    """A moved link has two: its own beside the source, and an arrival in the target's order."""
    rows = []
    for link, arrival in _page_order(alignment.links):
        marks = link_marks(alignment, link, diff)
        if arrival:
            kinds = ["moved", "arrival"]
            cells = [source.cell(()), target.cell(link.target, marks[1], copy=True)]
            sides = [(target, link.target)]
        else:
            kinds = list(_kinds(link, marks if diff else ()))
            cells = [source.cell(link.source, marks[0]), target.cell(link.target, marks[1])]
            sides = [(source, link.source), (target, () if link.moved else link.target)]
        rows.append(Row(kinds, cells, opens_paragraph(sides), link))
    for above, row in pairwise(rows):
        row.continues = _continues(above, row)
    return rows


def opens_paragraph(sides: Sequence[tuple[Column, Sequence[int]]]) -> bool:
    return any(column.opens_paragraph(indices[0]) for column, indices in sides if indices)


def count_kinds(rows: Sequence[Row]) -> Counter[str]:
    return Counter(kind for row in rows if "arrival" not in row.kinds for kind in row.kinds)


def _page_order(links: Sequence[Link]) -> Iterator[tuple[Link, bool]]:
    adrift = (link for link in links if link.moved or not link.source)
    waiting = deque(sorted(adrift, key=lambda link: link.target))
    for link in links:
        while link.matched and not link.moved and waiting and waiting[0].target < link.target:
            yield waiting[0], waiting.popleft().moved
        if link.source:
            yield link, False
    yield from ((link, link.moved) for link in waiting)


def _kinds(link: Link, differences: Sequence[list[Mark]]) -> Iterator[str]:
    sources, targets = len(link.source), len(link.target)
    tests = {
        "cut": not targets,
        "added": not sources,
        "moved": link.moved,
        "split": targets > 1 and 0 < sources <= targets,
        "merged": 0 < targets < sources,
        "revised": any(differences),
        "rewritten": link.matched and (link.change or 0) >= REWRITTEN,
        "doubtful": is_doubtful(link),
        "corrected": link.corrected,
    }
    return (kind for kind, holds in tests.items() if holds)


def _continues(above: Row, row: Row) -> bool:
    if not (above.link and row.link) or ("arrival" in above.kinds) != ("arrival" in row.kinds):
        return False
    if above.link.moved and row.link.moved:
        return adjoins(above.link, row.link)
    return not row.link.matched and above.link.kind == row.link.kind


def is_doubtful(link: Link) -> bool:
    return link.score < DOUBTFUL and not link.corrected


def adjoins(first: Link, second: Link) -> bool:
    return (first.source[-1] + 1, first.target[-1] + 1) == (second.source[0], second.target[0])
