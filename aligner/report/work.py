"""The page that shows all versions of a work in columns."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from itertools import pairwise
from zlib import crc32

from aligner.core.alignment import Span
from aligner.decoders.order import heaviest_chain
from aligner.report.column import Column
from aligner.report.rows import Row, count_kinds, opens_paragraph
from aligner.report.templating import render
from aligner.report.words import Mark, same_language, word_diff
from aligner.tables.synopsis import Synopsis

# The sentences of one passage in each column.
_Passage = list[tuple[int, ...]]


def work_page(
    work: str,
    synopsis: Synopsis,
    pair_pages: Mapping[str, str],
    outdated: Mapping[str, str],
    root: str,
    uncollated: str | None = None,
) -> str:
    """`outdated` has the errors of the pairs that show their last good result."""
    columns = [
        Column(document, name, f"v{crc32(name.encode()):x}")
        for name, document in synopsis.versions.items()
    ]
    passages = [[passage[column.name] for column in columns] for passage in synopsis.passages]
    rows = list(_rows(columns, passages))
    for (above, upper), (row, lower) in pairwise(zip(rows, passages, strict=True)):
        gaps = [[not indices for indices in passage] for passage in (upper, lower)]
        row.continues = any(gaps[0]) and gaps[0] == gaps[1] and above.kinds == row.kinds
    return render(
        "work.html",
        title=work,
        root=root,
        columns=columns,
        rows=rows,
        counts=count_kinds(rows),
        pair_pages=pair_pages,
        outdated=outdated,
        uncollated=uncollated,
    )


def _rows(columns: Sequence[Column], passages: Sequence[_Passage]) -> Iterator[Row]:
    comparable = cache(lambda a, b: same_language(columns[a].document, columns[b].document))
    moved = {number for column in zip(*passages, strict=True) for number in _out_of_order(column)}
    for number, passage in enumerate(passages):
        present = [place for place, indices in enumerate(passage) if indices]
        tags: list[dict[Span, str]] = [{} for _ in columns]
        for new in present:
            # Each version is compared with the last before it in its language.
            for old in [old for old in present if old < new and comparable(old, new)][-1:]:
                deleted, inserted = word_diff(
                    columns[old].document, passage[old], columns[new].document, passage[new]
                )
                tags[old] = dict.fromkeys(deleted, "del") | tags[old]
                tags[new] = dict.fromkeys(inserted, "ins")
        tests = {
            "cut": any(old and not new for old, new in pairwise(passage)),
            "added": any(new and not old for old, new in pairwise(passage)),
            "moved": number in moved,
            "revised": any(tags),
        }
        cells = [
            column.cell(indices, sorted(Mark(*span, tag) for span, tag in marks.items()))
            for column, indices, marks in zip(columns, passage, tags, strict=True)
        ]
        opens = opens_paragraph(list(zip(columns, passage, strict=True)))
        yield Row([kind for kind, holds in tests.items() if holds], cells, opens)


def _out_of_order(column: Sequence[tuple[int, ...]]) -> list[int]:
    present = [(number, indices) for number, indices in enumerate(column) if indices]
    places, sizes = [own[0] for _, own in present], [len(own) for _, own in present]
    staying = set(heaviest_chain(places, sizes))
    return [number for at, (number, _) in enumerate(present) if at not in staying]
