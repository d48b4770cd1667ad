"""Formats with a line a link: beads, and a pair of line-parallel texts."""

from aligner.export.selection import Selection
from aligner.tables.numbering import line_numbers


def write_beads(selection: Selection) -> dict[str, bytes]:
    sources, targets = map(line_numbers, selection.documents.values())
    lines = (
        # The format has no other field, so a score of 1 is kept as the mark of a correction.
        f"{[sources[i] for i in link.source]}:{[targets[j] for j in link.target]}:"
        f"{1 if link.corrected else min(link.score, 0.9999):.4f}\n"
        for _, link in selection.links()
    )
    return {selection.file: "".join(lines).encode()}


def write_parallel(selection: Selection) -> dict[str, bytes]:
    texts = [selection.texts(link) for _, link in selection.links() if link.matched]
    return {
        selection.file_of(side): "".join(f"{both[index]}\n" for both in texts).encode()
        for index, side in enumerate(selection.documents)
    }
