"""A run's results, kept up to date with the corrections that were made since."""

from collections.abc import Callable
from contextlib import suppress
from itertools import chain
from typing import Any

import msgspec

from aligner.core.document import Pair
from aligner.core.errors import AlignerError, UsageError
from aligner.corpus.listing import read_pair
from aligner.corrections.log import pair_log
from aligner.pipeline.pair import align_around
from aligner.pipeline.resolve import encoders_of, resolve
from aligner.review.journal import Journal
from aligner.review.open_pair import OpenPair
from aligner.review.queue import Queue
from aligner.scorers.local import LocalScorers
from aligner.settings.recipe import Recipe
from aligner.store.output import Store
from aligner.store.record import Run
from aligner.store.staleness import survey

# An open pair holds its texts, words and rows in memory.
_MOST_OPEN = 8
RUN_AGAIN = "Run `aligner run` again."


class Edition:
    """For one thread at a time."""

    def __init__(self, journal: Journal, store: Store, run: Run, scorers: LocalScorers) -> None:
        self.journal, self._store, self._scorers = journal, store, scorers
        # Hears what the pages of a pair must be told.
        self.tell: Callable[[str, dict[str, Any]], None] = lambda pair, message: None
        self._open: dict[str, OpenPair] = {}
        self._made_from: dict[str, str] = {}
        self._load(run)

    def open(self, key: str) -> OpenPair:
        """As its files have it now."""
        if key not in self.journal.pairs:
            self.queue.drop([key])
        pair = self.journal.pair(key)
        try:
            opened = self._open.pop(key, None) or self._read(pair)
            self._open[key] = opened
            update = opened.take(pair_log(pair))
        except AlignerError as error:
            self.troubles[key] = pair.without_folders(str(error))
            self.queue.drop([key])
            self.tell(key, {"trouble": self.troubles[key]})
            raise
        if self.troubles.pop(key, None) or update:
            self._count(key, opened)
            self.tell(key, {"trouble": None, **(update or {})})
        if len(self._open) > _MOST_OPEN:
            del self._open[next(iter(self._open))]
        return opened

    def renew(self, key: str) -> OpenPair | None:
        """As `open`, but an error only goes to `troubles` and to the pair's pages."""
        with suppress(AlignerError):
            return self.open(key)
        return None

    def follow(self) -> None:
        """Take in a later run, and the corrections that the journal's listing shows."""
        for key in self.journal.pairs.keys() & self._made_from.keys():
            if self._marks.get(key) != (mark := self.journal.mark(key)):
                self._marks[key] = mark
                self.renew(key)
        if (run := self._store.current()) and run.id != self.run.id:
            self._load(run)

    def warm_up(self) -> None:
        """Load the models and the compiled code now, and not at the first decision."""
        for model in encoders_of(self.recipe):
            self._scorers.load(model)
        if self.recipe.decoding.decoder == "fitted":
            self._scorers.load(msgspec.structs.replace(self.recipe.model, layers=None))
        keys = chain((doubt.pair for doubt in self.queue.least_sure(1)), self.journal.pairs)
        if opened := next(filter(None, map(self.renew, keys)), None):
            opened.rehearse()

    def _load(self, run: Run) -> None:
        self.recipe = _recipe_of(run, self._store.location)
        self.run, self._tables = run, self._store.tables(run.tables)
        self.queue, self.warnings = Queue(self._tables), dict(run.warnings)
        receipts = filter(None, map(self._store.receipt, run.tables["pairs"]))
        before = self._made_from
        self._made_from = {key: made for part in receipts for key, made in part.results.items()}
        pairs = self.journal.pairs
        self.queue.drop(self._made_from.keys() - pairs.keys())
        # Why a pair cannot be reviewed.
        self.troubles = {key: self._absence(key) for key in pairs if key not in self._made_from}
        self._marks = {key: self.journal.mark(key) for key in pairs}

        shown = list(self._open)
        self._open = {k: o for k, o in self._open.items() if before[k] == self._made_from.get(k)}
        for key, opened in self._open.items():
            self._count(key, opened)
        listed = [self.journal.pair(key) for key in pairs if key in self._made_from]
        now = survey(listed, self.journal.listing.root, self.recipe.digest).fingerprints
        differing = [pair.id for pair in listed if now.get(pair.id) != self._made_from[pair.id]]
        for key in dict.fromkeys([*differing, *shown]):
            self.renew(key)

    def _count(self, key: str, opened: OpenPair) -> None:
        self.queue.renew(key, opened.alignment)
        self.warnings[key] = list(opened.alignment.warnings)

    def _absence(self, key: str) -> str:
        failure = self.run.failed.get(key)
        return f"It failed: {failure}" if failure else f"It is not aligned yet. {RUN_AGAIN}"

    def _read(self, pair: Pair) -> OpenPair:
        if pair.id not in self._made_from:
            raise UsageError(self._absence(pair.id))
        listing, stored = self.journal.listing, self._tables.alignment(pair.id)
        # A table's cells belong to one listing, and the journal may have made another since.
        pair = next((own for own in listing.pairs if own.id == pair.id), pair)
        with listing.fetched([pair.source, pair.target]):
            source, target = read_pair(pair, self.recipe.reading, listing.root)
        if (source.text, target.text) != (stored.source.text, stored.target.text):
            raise UsageError(f"Its texts have changed since the run. {RUN_AGAIN}")
        recipe, scorers = self.recipe, self._scorers
        return OpenPair(
            pair,
            stored,
            (source, target),
            lambda ours, theirs, pinned: align_around(ours, theirs, recipe, scorers, pinned),
        )


def _recipe_of(run: Run, out: str) -> Recipe:
    """That of the run, if it still gives the same links."""
    try:
        recipe = msgspec.convert(run.recipe, Recipe)
    except msgspec.ValidationError:
        recipe = None
    # An older release's recipe may name weights that are gone, and could not be resolved.
    if not recipe or recipe.digest not in run.signature or resolve(recipe, strict=False) != recipe:
        raise UsageError(f"{out} was made by another release or with other weights. {RUN_AGAIN}")
    return recipe
