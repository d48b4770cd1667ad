"""A pair under review: its links as the log now has them, and its page."""

import secrets
from dataclasses import replace
from typing import Any

from aligner.core.alignment import Alignment
from aligner.core.document import Document, Pair
from aligner.corrections.file import Log
from aligner.corrections.mending import mend
from aligner.corrections.placement import anchor
from aligner.report.pages import PairPage
from aligner.review.window import Align, realigned
from aligner.tables.tables import OUTDATED


class OpenPair:
    def __init__(
        self, pair: Pair, stored: Alignment, documents: tuple[Document, Document], align: Align
    ) -> None:
        """The documents are as they were read, and have the stored alignment's texts."""
        self._pair, self._documents, self._align = pair, documents, align
        self.alignment = stored
        self._log: Log | None = None
        self._page: PairPage | None = None
        # A page of another version cannot take an update, and loads again.
        self.version = ""

    @property
    def page(self) -> PairPage:
        if self._page is None:
            names = self._pair.source.name, self._pair.target.name
            self._page = PairPage(self.alignment, self._pair.id, names)
        return self._page

    def rehearse(self) -> None:
        """Decide on a link, and throw the result away."""
        old = self.alignment
        pinned = [link for link in old.links if link.corrected]
        pinned += [link._replace(corrected=True) for link in old.links if not link.corrected][:1]
        realigned(old, old.source, old.target, pinned, self._align)

    def take(self, log: Log) -> dict[str, Any] | None:
        """Returns what static/review.js needs to follow, if anything changed."""
        if log == self._log:
            return None
        old, shown, lines = self.alignment, self._page, log.corrections
        source, target = mend(lines, *self._documents)
        pinned, warnings = anchor(lines, source, target)
        outdated = [warning for warning in old.warnings if warning.startswith(OUTDATED)]
        warnings = [*outdated, *source.warnings, *target.warnings, *log.warnings, *warnings]
        new = realigned(old, source, target, pinned, self._align)
        self.alignment = replace(new, corrections=lines, warnings=tuple(dict.fromkeys(warnings)))

        update: dict[str, Any] = {"after": self.version, "version": secrets.token_hex(8)}
        self._log, self._page, self.version = log, None, update["version"]
        numbered_alike = (source.sentences, target.sentences) == (
            old.source.sentences,
            old.target.sentences,
        )
        if shown and numbered_alike:
            self._page = shown.relinked(self.alignment)
            update |= self._page.changes_since(shown)
        return update
