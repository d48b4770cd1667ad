"""Bring an output up to date with a corpus."""

import logging
import os
import time
from collections.abc import Callable
from contextlib import ExitStack
from typing import TYPE_CHECKING, Unpack

from msgspec.structs import replace

from aligner.cluster.job import Job
from aligner.core.errors import UsageError
from aligner.core.files import map_at
from aligner.core.locations import Location, absolute, is_absolute
from aligner.corpus.gold_units import with_gold_unit
from aligner.corpus.listing import Listing, read_listing
from aligner.discovery.depth import deep_enough
from aligner.pipeline.resolve import resolve
from aligner.scorers.cache.packs import cache_location
from aligner.scorers.cache.pruning import prune_cache
from aligner.settings.keywords import CorpusKeywords
from aligner.settings.loading import load_settings
from aligner.settings.sections import Discovery, Pairing, Retention, Workers
from aligner.store.origin import origin_of
from aligner.store.output import HAZARD_MARK, Store
from aligner.store.pruning import prune_runs
from aligner.store.publishing import check_writable
from aligner.store.record import Run
from aligner.store.staleness import survey
from aligner.store.update import Update

if TYPE_CHECKING:
    from aligner.cluster.driver import Crew

log = logging.getLogger(__name__)


def run(
    corpus: Location,
    out: Location,
    *,
    progress: Callable[[int, int], None] = lambda done, total: None,
    **settings: Unpack[CorpusKeywords],
) -> Run:
    """Align the pairs that changed since the last run, and publish the tables in `out`.

    A pair that fails raises nothing: it is in the result's `failed`, as corrections and gold that
    are not applied are in `detached`. `progress` hears how many bytes of text are done, and of how
    many; the total grows with each stage of discovery.
    """
    given = load_settings(settings)
    runtime = given.runtime
    if given.encoder is not None and not given.recipe.model.revision:
        raise UsageError(
            "A run keeps vectors and links for the next, so it must know when your encoder has "
            'changed. Give it a revision, as in revision="1", and change that with the encoder.'
        )
    cache = runtime.cache or os.environ.get("ALIGNER_CACHE")
    if "RAY_JOB_CONFIG_JSON_ENV_VAR" in os.environ:
        refuse_relative(out, cache)
    # Workers have another working folder and environment; only the default is each node's own.
    runtime = replace(runtime, cache=cache and absolute(cache))
    if runtime.device not in ("auto", "cpu", "cuda"):
        raise UsageError(
            f"A run gives each actor its own device, so it cannot take {runtime.device}. Use "
            "--device auto, cpu or cuda, and choose the cards with CUDA_VISIBLE_DEVICES."
        )
    pairing, retention = given.section(Pairing), given.section(Retention)
    listing, reuse = read_listing(corpus, pairing), given.section(Discovery).reuse
    recipe = resolve(deep_enough(given.recipe) if listing.to_discover or reuse else given.recipe)
    root, store = listing.root, Store(out)
    update = Update(store, listing.pairs, recipe, retention)
    crew: Crew | None = None

    def workers() -> "Crew":
        """The decoder is imported only when there is work."""
        from aligner.cluster.driver import Crew

        nonlocal crew
        if crew is None:
            chosen, hazard = given.section(Workers), store.path(HAZARD_MARK)
            job = Job(root, recipe, runtime, chosen, given.encoder, hazard, update.aligned_before)
            crew = stack.enter_context(Crew(job, progress))
        return crew

    with ExitStack() as stack:
        if listing.to_discover or reuse:
            from aligner.discovery.findings import check_recipe, discover

            check_recipe(recipe)
            check_writable(store)
            with update.timing("discover"):
                listing = discover(listing, reuse, update, workers)
        else:
            update.check(listing)
            check_writable(store)
        _align(update, listing, workers)
    usage = crew.usage if crew else {}
    result = update.publish(usage, origin_of(listing.location, pairing, store.location))

    cutoff = time.time() - retention.keep_days * 86400
    packs = {
        pack
        for part in (*update.parts, *update.collated, *update.discovered)
        for pack in part.cache_packs
    }
    try:
        prune_runs(store, cutoff)
        prune_cache(cache_location(runtime), store.location, packs, cutoff)
    except (OSError, UsageError) as error:
        log.warning("The run is published, but old files could not be deleted: %s", error)
    return result


def _align(update: Update, listing: Listing, workers: Callable[[], "Crew"]) -> None:
    """The pairs and collations that are stale."""
    root, reading = listing.root, update.recipe.reading
    with update.timing("survey"):
        found = survey(update.pairs, root, update.recipe.digest)
        stale, collations = update.find_stale(found), update.find_stale_collations(found)
    if not stale and not collations:
        return
    versions = [side for pair in stale for side in (pair.source, pair.target)]
    for one in collations:
        versions += one.versions
        versions += (v for p in one.readers if p.gold for v in (p.source, p.target))
    with update.timing("align"), listing.fetched(versions):
        pairs = dict.fromkeys([*stale, *(pair for one in collations for pair in one.readers)])
        units = map_at(root, lambda pair: with_gold_unit(pair, reading, root), pairs)
        read = dict(zip(pairs, units, strict=True))
        workers().align(
            [read[pair] for pair in stale],
            [one.read_as(read) for one in collations],
            found.sizes,
            update.add,
        )


def refuse_relative(*locations: Location | None) -> None:
    """A submitted job starts in a copy of its working folder, which Ray throws away."""
    for location in filter(None, locations):
        if not is_absolute(location):
            raise UsageError(
                f"{location} is relative, and Ray deletes what a submitted job writes there. "
                "Give an absolute path on shared storage, or a URI."
            )
