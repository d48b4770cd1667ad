"""What runs on the workers' processors: reading texts, and decoding pairs.

Both get their input by value, since a worker need not see the driver's disk.
"""

import asyncio
from collections import defaultdict, deque
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache, partial
from typing import Any, NamedTuple

import numpy as np
import ray
from ray.exceptions import RayError, RayTaskError

from aligner.cluster.actor import Usage
from aligner.cluster.batches import ReadVersion, texts_of
from aligner.cluster.remote_scorers import Postponed, RemoteScorers
from aligner.core.document import Document, Pair
from aligner.core.errors import AlignerError, FatalScorerError, InputError, UsageError
from aligner.corpus.collations import Collation
from aligner.corrections.mending import mend_document
from aligner.pipeline.pair import align_documents
from aligner.scorers.protocols import Scorers
from aligner.settings.recipe import Recipe
from aligner.settings.sections import Model
from aligner.store.collations import collation_fingerprint, collation_recipe, draft_collations
from aligner.store.parts import Draft, draft_pairs
from aligner.store.staleness import Annotations
from aligner.tables.collation import collate
from aligner.tables.rows import Outcome
from aligner.text.bundle import Bundle
from aligner.text.documents import read_document
from aligner.text.fold import fold

# A text that cannot be read has the reason in its place.
Documents = dict[ReadVersion, Document | InputError]

_FATAL = (FatalScorerError, UsageError, RayError)


class Order(NamedTuple):
    """One pair to align."""

    pair: Pair
    fingerprint: str
    annotations: Annotations


class CollationOrder(NamedTuple):
    collation: Collation
    fingerprint: str
    recipe: Recipe


def order_collation(collation: Collation, recipe: Recipe, digests: Sequence[str]) -> CollationOrder:
    own = collation_recipe(recipe)
    assert own
    return CollationOrder(collation, collation_fingerprint(collation, own.digest, digests), own)


class Setup(NamedTuple):
    recipe: Recipe
    actors: Mapping[Model, Sequence[Any]]
    window_bytes: int


def read(bundles: Mapping[ReadVersion, Bundle], windows: int) -> tuple[Any, ...]:
    """Which windows hold anything; the documents; then each window of distinct sentences."""
    _stay_alive()
    documents: Documents = {}
    folded: dict[str, None] = {}
    for text, bundle in bundles.items():
        try:
            documents[text] = document = read_document(bundle, text.reading)
            folded.update(dict.fromkeys(map(fold, document.texts)))
        except InputError as error:
            documents[text] = error
    # Sentences of like length need the least padding.
    sentences = sorted(folded, key=len, reverse=True)
    filled = np.cumsum([0, *map(len, sentences)])
    edges = np.searchsorted(filled, np.linspace(0, filled[-1], windows + 1))
    edges[-1] = len(sentences)
    cut = [sentences[edges[number] : edges[number + 1]] for number in range(windows)]
    return [bool(window) for window in cut], documents, *cut


def decode(
    setup: Setup, orders: Sequence[Any], encoders: Sequence[Model | None], *inputs: Any
) -> tuple[Draft, Usage]:
    """Each input is a window encoded by the model in the same place, or else some documents."""
    _stay_alive()
    documents: Documents = {}
    encoded: defaultdict[Model, dict[str, bytes]] = defaultdict(dict)
    for model, entries in zip(encoders, inputs, strict=True):
        (encoded[model] if model else documents).update(entries)
    with asyncio.Runner() as runner:
        collates = isinstance(orders[0], CollationOrder)
        several = len(orders) > 1 and not collates
        scorers = RemoteScorers(encoded, setup.actors, setup.window_bytes, runner, several)
        if collates:
            return collate_orders(orders, documents, scorers), scorers.usage
        return align_orders(orders, documents, setup.recipe, scorers), scorers.usage


def align_orders(
    orders: Sequence[Order], documents: Documents, recipe: Recipe, scorers: Scorers
) -> Draft:
    outcomes, fingerprints, waiting = [], {}, deque(orders)
    while waiting:
        order = waiting.popleft()
        try:
            outcomes.append(_align(order, documents, recipe, scorers))
        except Postponed:
            waiting.append(order)
            continue
        except _FATAL:
            raise
        except Exception as error:
            outcomes.append(Outcome(order.pair, error=describe(error)))
            # The same files would fail in the same way; anything else may pass another time.
            if not isinstance(error, InputError):
                continue
        fingerprints[order.pair.id] = order.fingerprint
    return draft_pairs(outcomes, fingerprints)


def collate_orders(
    orders: Sequence[CollationOrder], documents: Documents, scorers: Scorers
) -> Draft:
    bridges, errors = {}, {}
    for collation, _, recipe in orders:
        found = {text.version.name: documents[text] for text in texts_of(collation, recipe.reading)}
        # The pairs of a version that cannot be read report it.
        versions = {
            version.name: mend_document(document, version.mends)
            for version in collation.versions
            if isinstance(document := found[version.name], Document)
        }
        try:
            align = partial(align_documents, recipe=recipe, scorers=scorers)
            bridges[collation.work] = collate(versions, align)
        except _FATAL:
            raise
        except Exception as error:
            errors[collation.work] = describe(error)
    return draft_collations(
        bridges, {one.collation.work: one.fingerprint for one in orders}, errors
    )


@cache
def _stay_alive() -> object:
    """Where actors hold the cores, Ray ends a worker after an idle second, and the next task pays
    seconds for its imports. A worker that owns an object is spared until the job ends."""
    return ray.put(None)


def describe(error: BaseException) -> str:
    cause = error.cause if isinstance(error, RayTaskError) else error
    if isinstance(cause, AlignerError):
        return str(cause)
    first_line = str(cause).strip().partition("\n")[0]
    return f"Its worker failed ({type(cause).__name__}: {first_line}). The next run tries again."


def _align(order: Order, documents: Documents, recipe: Recipe, scorers: Scorers) -> Outcome:
    pair, _, annotations = order
    source, target = (_found(documents[text]) for text in texts_of(pair, recipe.reading))
    corrections, warnings = annotations.corrections
    alignment = align_documents(source, target, recipe, scorers, corrections)
    alignment = replace(alignment, warnings=(*alignment.warnings, *warnings))
    gold, gold_error = None, annotations.gold_error
    if annotations.gold is not None:
        from aligner.evaluation.mended_gold import read_mended_gold

        try:
            mended = alignment.source, alignment.target
            gold = read_mended_gold(annotations.gold, str(pair.gold), (source, target), mended)
        except InputError as error:
            gold_error = str(error)
    return Outcome(pair, alignment, gold, gold_error=gold_error)


def _found(document: Document | InputError) -> Document:
    if isinstance(document, InputError):
        raise document
    return document
