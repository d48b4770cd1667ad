"""What the server shows of an edition."""

import hashlib
from collections.abc import Collection
from urllib.parse import quote

from aligner.core.natural import natural
from aligner.report.templating import render
from aligner.review.edition import Edition
from aligner.review.queue import Doubt, Progress


def page_of(pair: str) -> str:
    return f"pairs/{quote(pair, safe='')}.html"


def queue_page(edition: Edition) -> str:
    progress, pairs = edition.queue.progress_by_pair(), edition.journal.pairs.values()
    return render(
        "queue.html",
        title="Review",
        root="",
        author=edition.journal.author,
        progress=edition.queue.progress,
        troubles=edition.troubles,
        warnings={key: own for key, own in edition.warnings.items() if own},
        entries=[
            (pair, page_of(pair.id), progress.get(pair.id, Progress()))
            for pair in sorted(pairs, key=lambda pair: (natural(pair.work), natural(pair.id)))
            if pair.id not in edition.troubles
        ],
    )


def pair_page(edition: Edition, key: str) -> str:
    opened, journal = edition.open(key), edition.journal
    # Corpora that are served at one port share the browser's storage.
    scope = hashlib.sha256(journal.listing.root.encode(errors="replace")).hexdigest()[:16]
    server = {"version": opened.version, "author": journal.author, "scope": scope}
    return opened.page.render(
        title=journal.pair(key).work, root="../", work_page=None, server=server
    )


def next_in_queue(edition: Edition, passed: Collection[str]) -> dict[str, str] | None:
    """The least sure link but those with these keys."""

    def first() -> Doubt | None:
        doubts = edition.queue.least_sure(len(passed) + 1)
        return next((doubt for doubt in doubts if doubt.key not in passed), None)

    while doubt := first():
        # Opening its pair may bring in corrections, or show that it is stale.
        if (opened := edition.renew(doubt.pair)) and first() == doubt:
            column = (opened.page.source, opened.page.target)[doubt.side]
            address = f"{page_of(doubt.pair)}#{column.addresses[doubt.sentence]}"
            return {"key": doubt.key, "address": address}
    return None
