"""The whole pair at a glance: a bar a text, and ribbons between what corresponds."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from aligner.core.alignment import Alignment, Link
from aligner.core.document import PARATEXT, Document
from aligner.report.chapters import ChapterRow, Heading
from aligner.report.rows import adjoins, is_doubtful
from aligner.tables.kinds import is_paratext

# The drawing's own units, as in templates/overview.html. The bars lie outside the ribbons.
_WIDTH, _BAR, _TOP, _BOTTOM = 1000, 8, 8, 48
_MIDDLE = (_TOP + _BOTTOM) // 2


class Overview(NamedTuple):
    """SVG paths."""

    kept: str
    cut: str
    added: str
    doubtful: str
    paratext: str
    # Each with the first link of the passage.
    moves: list[tuple[str, Link]]
    # Each with the chapter that begins there.
    chapters: list[tuple[str, Heading]]


def draw_overview(alignment: Alignment, chapters: Sequence[ChapterRow] = ()) -> Overview:
    upper, lower = (_WIDTH / max(len(text), 1) for text in (alignment.source, alignment.target))

    def ribbon(run: list[Link]) -> str:
        a, b = run[0].source[0] * upper, (run[-1].source[-1] + 1) * upper
        c, d = run[0].target[0] * lower, (run[-1].target[-1] + 1) * lower
        return (
            f"M{a:.1f} {_TOP}C{a:.1f} {_MIDDLE} {c:.1f} {_MIDDLE} {c:.1f} {_BOTTOM}H{d:.1f}"
            f"C{d:.1f} {_MIDDLE} {b:.1f} {_MIDDLE} {b:.1f} {_TOP}Z"
        )

    def tick(link: Link) -> str:
        if link.source:
            return f"M{(link.source[0] + 0.5) * upper:.1f} -2v-3"
        return f"M{(link.target[0] + 0.5) * lower:.1f} {_BOTTOM + _BAR + 2}v3"

    links = [link for link in alignment.links if not is_paratext(alignment, link)]
    runs = _runs(piece for link in links for piece in link.pieces())
    return Overview(
        kept="".join(ribbon(run) for run in runs if not run[0].moved),
        cut=_blocks((link.source[0] for link in links if not link.target), upper, 0),
        added=_blocks((link.target[0] for link in links if not link.source), lower, _BOTTOM),
        paratext=_blocks(_paratext(alignment.source), upper, 0)
        + _blocks(_paratext(alignment.target), lower, _BOTTOM),
        doubtful="".join(map(tick, filter(is_doubtful, links))),
        moves=[(ribbon(run), run[0]) for run in runs if run[0].moved],
        chapters=[
            (f"M{heading.start * unit:.1f} {top}v{_BAR + 5}", heading)
            for row in chapters
            for side, unit, top in zip(row.sides, (upper, lower), (0, _BOTTOM - 5), strict=True)
            for heading in side
        ],
    )


def _paratext(document: Document) -> Iterable[int]:
    return (index for index, sentence in enumerate(document.sentences) if sentence.role in PARATEXT)


def _runs(links: Iterable[Link]) -> list[list[Link]]:
    runs: list[list[Link]] = []
    for link in links:
        if runs and runs[-1][-1].moved == link.moved and adjoins(runs[-1][-1], link):
            runs[-1].append(link)
        else:
            runs.append([link])
    return runs


def _blocks(sentences: Iterable[int], unit: float, top: int) -> str:
    inside = set(sentences)
    starts = sorted(index for index in inside if index - 1 not in inside)
    ends = sorted(index + 1 for index in inside if index + 1 not in inside)
    return "".join(
        f"M{start * unit:.2f} {top}H{end * unit:.2f}v{_BAR}H{start * unit:.2f}Z"
        for start, end in zip(starts, ends, strict=True)
    )
