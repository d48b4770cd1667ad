"""The rows of a pair's page, in an order in which each column reads as its text does."""

from collections import Counter, deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from markupsafe import Markup

from aligner.core.alignment import Alignment, Link
from aligner.report.column import Column
from aligner.report.diff import SPELLING, Mark
from aligner.report.marks import Marker
from aligner.report.notes import Passage, below_hosts, called_by
from aligner.tables import DOUBTFUL
from aligner.tables.kinds import is_added, is_cut, is_moved, is_paratext, is_rewritten, role_of


class Sign(NamedTuple):
    kind: str
    label: str
    # Of the other end of a move.
    address: str | None = None


@dataclass
class Row:
    # Class names, on which the style, the filters and the keys all act.
    kinds: list[str]
    cells: list[Markup]
    opens_paragraph: bool
    signs: list[Sign] = field(default_factory=list)
    link: Link | None = None
    # It goes on with the cut, insertion or move of the row above.
    continues: bool = False


def pair_rows(
    alignment: Alignment, source: Column, target: Column, marker: Marker, known: Sequence[Row] = ()
) -> list[Row]:
    """A moved link has two: its own beside the source, and an arrival in the target's order.

    Those of the `known` rows whose links have not changed are not made again.
    """
    made = {(row.link, "arrival" in row.kinds): row for row in known}
    order = list(_page_order(alignment.links))
    # Beside its source, a moved passage is only a copy.
    passages = [
        (() if arrival else link.source, link.target if arrival or not link.moved else ())
        for link, arrival in order
    ]
    columns, rows = (source, target), []
    for number in below_hosts(len(order), called_by(passages, (source.calls, target.calls))):
        (link, arrival), passage = order[number], passages[number]
        if row := made.get((link, arrival)):
            rows.append(row)
            continue
        marks = marker.marks(link)
        kinds = list(_kinds(alignment, link, marks if marker.diff else ()))
        if arrival:
            kinds = [*(kind for kind in kinds if kind in ("moved", "paratext")), "arrival"]
        signs = list(_signs(alignment, link, kinds, columns))
        cells = [
            source.cell(passage[0], marks[0]),
            target.cell(link.target, marks[1], copy=not passage[1]),
        ]
        kinds += role_classes(columns, passage)
        rows.append(Row(kinds, cells, opens_paragraph(columns, passage), signs, link))
    above = None
    for number, row in enumerate(rows):
        if "notes" not in row.kinds:
            if row.continues != bool(above and _continues(above, row)):
                rows[number] = replace(row, continues=not row.continues)
            above = row
    return rows


def opens_paragraph(columns: Sequence[Column], passage: Passage) -> bool:
    return any(
        column.stands_apart(own[0]) for column, own in zip(columns, passage, strict=True) if own
    )


def roles_in(columns: Sequence[Column], passage: Passage) -> set[str]:
    sides = zip(columns, passage, strict=True)
    return {column.document.sentences[index].role for column, own in sides for index in own}


def role_classes(columns: Sequence[Column], passage: Passage) -> list[str]:
    roles = roles_in(columns, passage)
    return ["notes"] if roles == {"note"} else ["headings"] if "heading" in roles else []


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


def _kinds(alignment: Alignment, link: Link, differences: Sequence[list[Mark]]) -> Iterator[str]:
    if is_paratext(alignment, link):
        yield from ["paratext", *["corrected"] * link.corrected]
        return
    sources, targets = len(link.source), len(link.target)
    respelt = differ_in_spelling(differences) if link.spelling_only is None else link.spelling_only
    tests = {
        "cut": is_cut(alignment, link),
        "added": is_added(alignment, link),
        "moved": is_moved(alignment, link),
        "split": targets > 1 and 0 < sources <= targets,
        "merged": 0 < targets < sources,
        "revised": any(differences),
        "rewritten": is_rewritten(alignment, link),
        "words-added": link.words_added,
        "words-dropped": link.words_dropped,
        "number": link.number_changed,
        "name": link.name_changed,
        "negation": link.negation_changed,
        "spelling-only": respelt,
        "doubtful": is_doubtful(link),
        "corrected": link.corrected,
    }
    yield from (kind for kind, holds in tests.items() if holds)


def differ_in_spelling(differences: Sequence[Sequence[Mark]]) -> bool:
    return {mark.grade for marks in differences for mark in marks} == {SPELLING}


def _signs(
    alignment: Alignment, link: Link, kinds: Sequence[str], columns: Sequence[Column]
) -> Iterator[Sign]:
    """The kinds that the marked words do not show by themselves."""
    if link.moved:
        way, column, index = (
            ("from", columns[0], link.source[0])
            if "arrival" in kinds
            else ("to", columns[1], link.target[0])
        )
        yield Sign("moved", f"moved {way} {column.references[index]}", column.addresses[index])
    for kind in kinds:
        if kind == "paratext":
            yield Sign(kind, role_of(alignment, link))
        elif kind == "doubtful":
            yield Sign(kind, f"{link.score:.2f}")
        elif kind in ("split", "merged"):
            yield Sign(kind, f"{kind} {link.kind}")
        elif kind in ("cut", "added", "rewritten", "number", "name", "negation", "corrected"):
            yield Sign(kind, kind)


def _continues(above: Row, row: Row) -> bool:
    if not (above.link and row.link) or ("arrival" in above.kinds) != ("arrival" in row.kinds):
        return False
    if "paratext" in above.kinds or "paratext" in row.kinds:
        return above.signs == row.signs
    if above.link.moved and row.link.moved:
        return adjoins(above.link, row.link)
    return not row.link.matched and above.link.kind == row.link.kind


def is_doubtful(link: Link) -> bool:
    return link.score < DOUBTFUL and not link.corrected


def adjoins(first: Link, second: Link) -> bool:
    return (first.source[-1] + 1, first.target[-1] + 1) == (second.source[0], second.target[0])
