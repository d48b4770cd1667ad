"""The page of one pair, and its table in a notebook."""

import hashlib
from collections.abc import Mapping, Sequence
from typing import Any

import msgspec

from aligner.core.alignment import Alignment
from aligner.corrections.placement import place
from aligner.report.chapters import chapter_rows, numbered_chapters
from aligner.report.column import Column
from aligner.report.marks import Marker
from aligner.report.overview import draw_overview
from aligner.report.partners import packed_words
from aligner.report.rows import count_kinds, pair_rows
from aligner.report.templating import render

_MOST_LINKS = 100


def pair_page(alignment: Alignment, pair_id: str | None = None) -> str:
    """One file that needs no other. It saves corrections as `PAIR_ID.corrections.json`."""
    names = alignment.source.name, alignment.target.name
    page = PairPage(alignment, pair_id or "pair", names)
    return page.render(title=" and ".join(names), root=None, work_page=None)


class PairPage:
    def __init__(
        self,
        alignment: Alignment,
        pair_id: str,
        names: tuple[str, str],
        notes: Sequence[Mapping[int, str]] = ({}, {}),
    ) -> None:
        """`notes` has HTML for each side's margin, by sentence."""
        self.alignment, self.id = alignment, pair_id
        self.source = Column(alignment.source, names[0], "s", notes[0])
        self.target = Column(alignment.target, names[1], "t", notes[1])
        self.marker = Marker(alignment)
        self.rows = pair_rows(alignment, self.source, self.target, self.marker)
        self.counts = count_kinds(self.rows)
        self.chapters = chapter_rows(alignment, self.source, self.target)

    def render(self, *, title: str, root: str | None, work_page: str | None) -> str:
        """`root` leads to the report's folder; without one, styles and scripts go inline."""
        return render(
            "pair.html",
            title=title,
            root=root,
            work_page=work_page,
            alignment=self.alignment,
            columns=(self.source, self.target),
            rows=self.rows,
            counts=self.counts,
            diff=self.marker.diff,
            chapters=self.chapters if len(self.chapters) > 1 else [],
            numbered=numbered_chapters(self.chapters),
            wording=packed_words(self.alignment),
            overview=draw_overview(self.alignment, self.chapters),
            editing=self._editing(),
        )

    def _editing(self) -> dict[str, Any]:
        """What static/draft.js needs to write the whole corrections file again."""
        source, target = self.alignment.source, self.alignment.target
        corrections = self.alignment.corrections
        stored = [
            {"source": placement.source, "target": placement.target}
            | {"correction": msgspec.to_builtins({"source": one.source, "target": one.target})}
            for placement in place(corrections, source, target)
            if (one := placement.correction).kind == "link"
        ]
        basis = msgspec.json.encode([source.texts, target.texts, corrections])
        return {
            "id": self.id,
            "format": 1,
            "basis": hashlib.sha256(basis).hexdigest()[:16],
            "stored": stored,
        }


def notebook_table(alignment: Alignment) -> str:
    return render("notebook.html", alignment=alignment, shown=alignment.links[:_MOST_LINKS])
