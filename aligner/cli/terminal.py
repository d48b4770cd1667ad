"""An alignment as a side-by-side table."""

import shutil
from collections.abc import Iterator, Sequence
from itertools import zip_longest

from rich.cells import cell_len, chop_cells

from aligner.api.aligned import AlignedPair
from aligner.core.alignment import Link
from aligner.export.selection import EVERY_KIND, KindFilter, Selection, plain
from aligner.tables import DOUBTFUL
from aligner.tables.kinds import is_added, is_cut, is_moved, is_paratext

_NOTE_WIDTH = len("corrected")
_RULE = " │ "


def side_by_side(
    aligned: AlignedPair, min_confidence: float = 0, kinds: KindFilter = EVERY_KIND
) -> str:
    """Laid out here, since the table of rich takes seconds for a book."""
    selection = Selection(aligned.pair, aligned, "", min_confidence, kinds)
    room = shutil.get_terminal_size((100, 24)).columns - _NOTE_WIDTH - 2 * len(_RULE)
    width = max(room // 2, 12)
    divider = "─┼─".join("─" * size for size in (width, _NOTE_WIDTH, width))
    source, target = (plain(document.name) for document in selection.documents.values())
    lines = list(_row(source, [], target, width))
    for _, link in selection.links():
        source, target = selection.texts(link)
        lines += [divider, *_row(source, _notes(aligned, link, source == target), target, width)]
    return "\n".join(lines) + "\n"


def _notes(aligned: AlignedPair, link: Link, same: bool) -> list[str]:
    marks = {
        "cut": is_cut(aligned, link),
        "added": is_added(aligned, link),
        "paratext": is_paratext(aligned, link),
        "unchanged": same,
        "moved": is_moved(aligned, link),
        "corrected": link.corrected,
        "doubtful": link.score < DOUBTFUL,
    }
    return [f"{link.kind} {link.score:.2f}", *(mark for mark, holds in marks.items() if holds)]


def _row(source: str, notes: Sequence[str], target: str, width: int) -> Iterator[str]:
    columns = zip_longest(_wrap(source, width), notes, _wrap(target, width), fillvalue="")
    for left, note, right in columns:
        padded = left + " " * (width - cell_len(left))
        yield _RULE.join([padded, note.ljust(_NOTE_WIDTH), right]).rstrip()


def _wrap(text: str, width: int) -> Iterator[str]:
    """By the cells that characters take, which textwrap does not know: two for Chinese."""
    line = ""
    for word in text.split():
        longer = f"{line} {word}" if line else word
        if cell_len(longer) <= width:
            line = longer
            continue
        if line:
            yield line
        *whole, line = chop_cells(word, width)
        yield from whole
    yield line
