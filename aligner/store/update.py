"""One run's changes to an output: keep the rows that still hold, take new ones, and publish."""

import logging
import time
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from datetime import UTC, datetime

import msgspec
import pyarrow as pa

from aligner.core.document import Pair
from aligner.corpus.collations import Collation, list_collations
from aligner.corpus.listing import Listing
from aligner.settings.recipe import Recipe
from aligner.settings.sections import Retention
from aligner.store.attachments import Attachments, exported_inputs, follow_attachments
from aligner.store.baseline import compare_f1
from aligner.store.collations import collation_fingerprint, collation_recipe, last_good_collations
from aligner.store.last_good import with_last_good
from aligner.store.losses import check_losses, folders_of
from aligner.store.origin import Origin
from aligner.store.output import Store, new_name
from aligner.store.parts import Draft, draft_of, draft_pairs
from aligner.store.previous import Previous
from aligner.store.publishing import publish
from aligner.store.record import Found, Part, Run, names_by_table
from aligner.store.staleness import Survey
from aligner.store.synopses import synopsis_parts
from aligner.tables.rows import Outcome
from aligner.tables.schema import FINDINGS, FORMAT_VERSION, SCHEMAS, schema_of

log = logging.getLogger(__name__)

_OTHER_TABLES = ("collation", "synopsis", "changes")


class Update:
    def __init__(
        self,
        store: Store,
        pairs: Sequence[Pair],
        recipe: Recipe,
        retention: Retention | None = None,
    ) -> None:
        self.parts: list[Part] = []
        self.collated: list[Part] = []
        self.pairs = list(pairs)
        # What discovery has stored, and what it found.
        self.discovered: list[Part] = []
        self.found: Found | None = None
        self.store, self.recipe, self._retention = store, recipe, retention or Retention()
        self._started = datetime.now(UTC)
        self._seconds: dict[str, float] = {}
        self.previous = Previous(store)
        self._id = new_name(after=self.previous.run.id if self.previous.run else None)
        self._attachments = Attachments({}, {}, [], {}, {})
        self._folders: list[str] = []
        self._inputs: list[str] = []

    @property
    def aligned_before(self) -> Collection[str]:
        """The ids of the pairs that the last run had, if it had this recipe."""
        run = self.previous.run
        return self.previous.fingerprints if run and run.signature == self.recipe.signature else ()

    @contextmanager
    def timing(self, stage: str) -> Iterator[None]:
        started = time.monotonic()
        yield
        self._seconds[stage] = round(time.monotonic() - started, 3)

    def check(self, listing: Listing) -> None:
        """Hold the corpus against the last run's. This stops a run that would lose much."""
        self.pairs = list(listing.pairs)
        listed, allow_loss = {pair.id for pair in self.pairs}, self._retention.allow_loss
        earlier: Iterable[Pair] = self.previous.pairs_in(listing.broken, listing.root)
        if listing.unread and not allow_loss:
            earlier = self.previous.pairs_behind(listing.unread[0], listing.root)
        hidden = {pair.id: pair for pair in earlier if pair.id not in listed}
        self.pairs += hidden.values()
        listing = listing._replace(pairs=self.pairs)
        if not (listing.to_discover or self.discovered):
            listing.required()
        self._folders, self._inputs = folders_of(listing), sorted(exported_inputs(listing))
        if not allow_loss:
            check_losses(self.previous, listing, self._folders)
        self._attachments = follow_attachments(self.previous, listing, hidden, allow_loss)

    def find_stale(self, survey: Survey) -> list[Pair]:
        """Keep what the last run made, then what any other did, and return the rest."""
        errors = self._attachments.held_back | survey.errors
        wanted = {key: made for key, made in survey.fingerprints.items() if key not in errors}
        self.parts += self.previous.reuse(wanted, "pair")
        if outcomes := [Outcome(p, error=errors[p.id]) for p in self.pairs if p.id in errors]:
            self.add(draft_pairs(outcomes, {}))
        return [pair for pair in self.pairs if pair.id in wanted]

    def find_stale_collations(self, survey: Survey) -> list[Collation]:
        """Likewise for the works that need more than their pairs."""
        collations = list(list_collations(self.pairs, survey.digests))
        if not collations:
            return []
        if (recipe := collation_recipe(self.recipe)) is None:
            log.warning(
                "No sentence encoder is in use, so a synopsis knows only the listed pairs. To "
                "have this scorer align all versions, list them, as with --pairing all."
            )
            return []
        wanted, recipe_digest = {}, recipe.digest
        for number, one in enumerate(collations):
            basis = tuple(survey.fingerprints.get(p.id, "") for p in one.readers if p.gold)
            collations[number] = replace(one, basis=basis)
            digests = [survey.digests[version] for version in one.versions]
            wanted[one.work] = collation_fingerprint(collations[number], recipe_digest, digests)
        self.collated += self.previous.reuse(wanted, "work")
        return [one for one in collations if one.work in wanted]

    def add(self, draft: Draft) -> None:
        """From here on these pairs or collations survive the end of this process."""
        parts = self.parts if draft.part.key == "pair" else self.collated
        parts.append(self.store.write_part(*draft))

    def publish(self, usage: Mapping[str, float], origin: Origin | None = None) -> Run:
        store, previous, before = self.store, self.previous, self.previous.pair_parts
        order = {pair.id: number for number, pair in enumerate(self.pairs)}
        works = {pair.id: pair.work for pair in self.pairs}
        self.parts = after = sorted(
            with_last_good(store, before, self.parts, works),
            key=lambda part: min(order[key] for key in part.fingerprints),
        )
        old = previous.fingerprints
        old_results = {key: made for part in before for key, made in part.results.items()}
        aligned = {key: made for part in after for key, made in part.succeeded.items()}
        new = {key for key, made in aligned.items() if old_results.get(key) != made}

        uncollated = {
            work: f"The synopsis of {work} may show one passage in several rows. {error}"
            for part in self.collated
            for work, error in part.errors.items()
        }
        troubled = {works[key] for part in after for key in part.outdated} | uncollated.keys()
        self.collated += list(last_good_collations(store, previous.parts, self.collated, troubled))

        with self.timing("compare"):
            synopses = synopsis_parts(store, self.pairs, after, self.collated, previous.parts)
            changes, counts = self._changes(before, after, new & old_results.keys())
            baseline = compare_f1(store, previous, after, new, self._retention.accept_f1)
        tables = names_by_table([*after, *self.collated, *synopses, *changes, *self.discovered])
        # A glob that matches no file is an error in most readers.
        if missing := sorted({*SCHEMAS, *FINDINGS, *_OTHER_TABLES} - tables.keys()):
            empty = {name: pa.Table.from_batches([], schema_of(name)) for name in missing}
            tables |= names_by_table([store.write_part(*draft_of(Part(), empty))])

        finished = datetime.now(UTC)
        run = Run(
            format=FORMAT_VERSION,
            id=self._id,
            previous=previous.run.id if previous.run else None,
            started=self._started,
            finished=finished,
            seconds=self._seconds | {"total": round((finished - self._started).total_seconds(), 3)},
            signature=self.recipe.signature,
            recipe=msgspec.json.decode(msgspec.json.encode(self.recipe)),
            precisions=sorted({precision for part in after for precision in part.precisions}),
            usage=dict(usage),
            pairs=len(self.pairs),
            added=[key for key in aligned if key not in old],
            changed=[key for key, made in aligned.items() if old.get(key, made) != made],
            removed=[key for key in old if key not in order],
            failed={key: error for part in after for key, error in part.errors.items()},
            outdated=[key for part in after for key in part.outdated],
            warnings={key: texts for part in after for key, texts in part.warnings.items()},
            detached=self._detached(after),
            uncollated=uncollated,
            found=self.found,
            links_added=counts["added"],
            links_removed=counts["removed"],
            tables=tables,
            attached=self._attachments.attached,
            decisions=self._attachments.decisions,
            dismissed=self._attachments.dismissed,
            folders=self._folders,
            inputs=self._inputs,
            origin=origin,
            **baseline._asdict(),
        )
        publish(store, run)
        return run

    def _detached(self, after: Sequence[Part]) -> dict[str, str]:
        attached, detached, *_ = self._attachments
        faulty = {
            attached.get(key, {}).get("gold", key): f"{key} is aligned without its gold: {error}"
            for part in after
            for key, error in part.gold_errors.items()
        }
        return faulty | detached

    def _changes(
        self, before: Sequence[Part], after: Sequence[Part], redone: Collection[str]
    ) -> tuple[list[Part], Counter[str]]:
        parts, counts = [], Counter[str]()
        if redone:
            from aligner.store.changes import changed_links

            for table in changed_links(self.store, before, after, redone):
                if len(table):
                    counts.update(table["status"].to_pylist())
                    parts.append(self.store.write_part(*draft_of(Part(), {"changes": table})))
        return parts, counts
