"""The page of one pair, and its table in a notebook."""

from collections.abc import Mapping, Sequence
from copy import copy
from itertools import pairwise
from typing import Any, Self

import msgspec

from aligner.core.alignment import Alignment
from aligner.corrections.file import CORRECTIONS_FORMAT, format_lines
from aligner.corrections.placement import place
from aligner.decoders.order import heaviest_chain
from aligner.report.chapters import ChapterRow, chapter_rows
from aligner.report.column import Column
from aligner.report.marks import Marker
from aligner.report.names import short_names
from aligner.report.overview import draw_overview
from aligner.report.partners import packed_words
from aligner.report.rows import Row, count_kinds, pair_rows
from aligner.report.templating import render

_MOST_LINKS = 100


def pair_page(alignment: Alignment, pair_id: str | None = None) -> str:
    """One file that needs no other. It names its files of corrections by `pair_id`."""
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
        self.id = pair_id
        source, target = short_names(names)
        self.source = Column(alignment.source, source, "s", notes[0])
        self.target = Column(alignment.target, target, "t", notes[1])
        self._set_links(alignment)

    def _set_links(self, alignment: Alignment, known: Sequence[Row] = ()) -> None:
        self.alignment, self.marker = alignment, Marker(alignment)
        self.rows = pair_rows(alignment, self.source, self.target, self.marker, known)
        self.counts = count_kinds(self.rows)
        self.placements = place(alignment.corrections, alignment.source, alignment.target)
        self._chapters: list[ChapterRow] | None = None
        self._words: str | None = None

    @property
    def chapters(self) -> list[ChapterRow]:
        if self._chapters is None:
            self._chapters = chapter_rows(self.alignment, self.source, self.target)
        return self._chapters

    @property
    def words(self) -> str | None:
        if self._words is None:
            self._words = packed_words(self.alignment)
        return self._words

    def render(
        self,
        *,
        title: str,
        root: str | None,
        work_page: str | None,
        server: Mapping[str, str] | None = None,
    ) -> str:
        """`root` leads to the report's folder; without one, styles and scripts go inline.

        With `server`, which static/review.js reads, decisions are sent and not downloaded.
        """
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
            wordings={(0, 1): self.words} if self.words else {},
            overview=draw_overview(self.alignment, self.chapters),
            warned={own.warning: own.correction.id for own in self.placements if own.warning},
            editing={"id": self.id, "format": CORRECTIONS_FORMAT, "server": server, **self._log()},
        )

    def relinked(self, alignment: Alignment) -> Self:
        """For other links between the same sentences. It is quick if few differ."""
        page = copy(self)
        page._set_links(alignment, self.rows)
        return page

    def changes_since(self, earlier: Self) -> dict[str, Any]:
        """What static/review.js needs to turn that page into this. Addresses name the rows."""
        before, now = ({page._address(row): row for row in page.rows} for page in (earlier, self))
        # A row that is the same but stands elsewhere, as a note may, is sent again too.
        places = {address: place for place, address in enumerate(before)}
        same = [address for address, row in now.items() if before.get(address) is row]
        chain = heaviest_chain([places[address] for address in same], [1] * len(same))
        staying = {same[index] for index in chain}
        added = [
            (above, render("row.html", row=now[address]).strip())
            for above, address in pairwise([None, *now])
            if address and address not in staying
        ]
        rows = {
            "removed": [address for address in before if address not in staying],
            "added": added,
        }
        return {"rows": rows, "counts": self.counts, **self._log()}

    def _address(self, row: Row) -> str:
        assert row.link
        if row.link.source and "arrival" not in row.kinds:
            return self.source.addresses[row.link.source[0]]
        return self.target.addresses[row.link.target[0]]

    def _log(self) -> dict[str, Any]:
        """Every line, and where each live one lies, for static/log.js."""
        lines = format_lines(self.alignment.corrections).split(b"\n")[:-1]
        fields = "source", "target", "state", "reason", "rivals"
        placed = {
            own.correction.id: {name: getattr(own, name) for name in fields}
            for own in self.placements
        }
        return {"log": list(map(msgspec.json.decode, lines)), "placed": placed}


def notebook_table(alignment: Alignment) -> str:
    return render("notebook.html", alignment=alignment, shown=alignment.links[:_MOST_LINKS])
