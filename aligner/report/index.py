"""The report's first page, gathered while the pairs' pages are made."""

import heapq
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import chain
from typing import Any, NamedTuple

import polars as pl
from markupsafe import Markup

from aligner.core.document import PARATEXT, Pair
from aligner.core.natural import natural
from aligner.report.chapters import ChapterRow
from aligner.report.occurrences import Passage
from aligner.report.pages import PairPage
from aligner.report.reuse import passage_address
from aligner.report.rows import is_doubtful
from aligner.report.templating import render
from aligner.tables.kinds import is_paratext
from aligner.tables.related import relation_note
from aligner.tables.tables import Tables

_LISTED = 20
_LATEST = {"added": "new", "changed": "redone", "outdated": "out of date"}
# In a heading or an exclamation, one other word is already a great change.
_LEAST_LETTERS = 40
# The same holds for a dedication among chapters.
_LEAST_SENTENCES = 20


class Entry(NamedTuple):
    pair: Pair
    page: str
    sentences: tuple[int, int]
    # Of the source's sentences, the target's, the links, and the links.
    shares: dict[str, float]
    corrected: int
    relation: str | None


class _Rewriting(NamedTuple):
    change: float
    pair: Pair
    address: str
    reference: str
    # Each side's attributes and marked text.
    sides: list[tuple[Markup, Markup]]


class _Chapter(NamedTuple):
    pair: Pair
    page: str
    row: ChapterRow

    def rank(self) -> tuple[float, int]:
        return self.row.link.changed, sum(self.row.sizes)


class Index:
    def __init__(self) -> None:
        self.entries: list[Entry] = []
        self._rewritten: list[_Rewriting] = []
        # By whether both versions have them, so that new chapters do not crowd out revised ones.
        self._chapters: dict[bool, list[_Chapter]] = {False: [], True: []}

    def add(self, pair: Pair, page: PairPage, address: str) -> None:
        alignment, counts = page.alignment, page.counts
        sizes = len(alignment.source), len(alignment.target)
        links = len(alignment.links) - counts["paratext"]
        ours, theirs = (
            sum(sentence.role not in PARATEXT for sentence in document.sentences)
            for document in (alignment.source, alignment.target)
        )
        wholes = {"cut": ours, "added": theirs, "moved": links, "doubtful": links}
        shares = {kind: counts[kind] / max(whole, 1) for kind, whole in wholes.items()}
        relation = relation_note(alignment.related)
        self.entries.append(Entry(pair, address, sizes, shares, counts["corrected"], relation))
        candidates = self._rewritten + self._rewritings(pair, page, address)
        self._rewritten = heapq.nlargest(_LISTED, candidates, key=lambda passage: passage.change)
        for row in page.chapters:
            if row.link.changed and sum(row.sizes) >= _LEAST_SENTENCES:
                self._chapters[all(row.sides)].append(_Chapter(pair, address, row))
        for chapters in self._chapters.values():
            chapters[:] = heapq.nlargest(_LISTED, chapters, key=_Chapter.rank)

    def render(
        self,
        tables: Tables,
        run: Mapping[str, Any],
        work_pages: Mapping[str, str],
        map_page: str | None,
        passages: Sequence[Passage],
    ) -> str:
        changes = tables.scan("changes").group_by("pair", "status").agg(pl.len()).collect()
        return render(
            "index.html",
            title="Synopsis",
            root="",
            run=run,
            entries=sorted(
                self.entries, key=lambda entry: (natural(entry.pair.work), natural(entry.pair.id))
            ),
            pages={entry.pair.id: entry.page for entry in self.entries},
            works=len({entry.pair.work for entry in self.entries}),
            work_pages=work_pages,
            map_page=map_page,
            passages=passages,
            address=passage_address,
            rewritten=self._rewritten,
            chapters=sorted(chain(*self._chapters.values()), key=_Chapter.rank, reverse=True),
            changes=Counter({(pair, status): n for pair, status, n in changes.iter_rows()}),
            latest={pair: label for field, label in _LATEST.items() for pair in run[field]},
        )

    def _rewritings(self, pair: Pair, page: PairPage, address: str) -> list[_Rewriting]:
        """Doubtful links are left out: they are more often wrong than rewritten."""
        bar = self._rewritten[-1].change if len(self._rewritten) == _LISTED else 0
        alignment = page.alignment
        links = [
            link
            for link in alignment.links
            if link.matched and (link.change or 0) > bar and not is_doubtful(link)
            if not is_paratext(alignment, link)
            if sum(map(len, alignment.texts(link))) >= 2 * _LEAST_LETTERS
        ]
        found = []
        for link in heapq.nlargest(_LISTED, links, key=lambda link: link.change or 0):
            columns, indices = (page.source, page.target), (link.source, link.target)
            marks, first = page.marker.marks(link), link.source[0]
            sides = [
                (column.attributes, column.quoted(side, own))
                for column, side, own in zip(columns, indices, marks, strict=True)
            ]
            place = f"{address}#{page.source.addresses[first]}", page.source.references[first]
            found.append(_Rewriting(link.change or 0, pair, *place, sides))
        return found
