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
from aligner.cluster.batches import Item, ReadVersion, texts_of
from aligner.cluster.remote_scorers import Postponed, RemoteScorers
from aligner.core.document import Document, Pair
from aligner.core.errors import AlignerError, FatalScorerError, InputError, UsageError
from aligner.corpus.collations import Collation
from aligner.corrections.mending import mend_document
from aligner.discovery.comparing import compare
from aligner.discovery.indexed import index_rows
from aligner.discovery.tasks import (
    Comparison,
    ComparisonOrder,
    Entry,
    IndexOrder,
    draft_index,
    draft_matches,
)
from aligner.pipeline.pair import align_documents
from aligner.scorers.protocols import Scorers
from aligner.settings.recipe import Recipe
from aligner.settings.sections import Model
from aligner.store.collations import collation_fingerprint, collation_recipe, draft_collations
from aligner.store.parts import Draft, draft_pairs
from aligner.store.staleness import Annotations, fingerprint, read_annotations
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


AnyOrder = Order | CollationOrder | IndexOrder | ComparisonOrder


def order_for(item: Item, recipe: Recipe, digests: Sequence[str]) -> AnyOrder:
    """`digests` are those of its texts, as they were sent."""
    match item:
        case Collation():
            return order_collation(item, recipe, digests)
        case Entry():
            return IndexOrder(item, item.fingerprint(recipe, digests[0]))
        case Comparison():
            documents = map(item.fetch, (item.source, item.target))
            return ComparisonOrder(item.name, item.fingerprint, *documents)
    annotations = read_annotations(item)
    return Order(item, fingerprint(item, recipe.digest, digests, annotations), annotations)


class Setup(NamedTuple):
    recipe: Recipe
    actors: Mapping[Model, Sequence[Any]]
    window_bytes: int


def read(bundles: Mapping[ReadVersion, Bundle], windows: int) -> tuple[Any, ...]:
    """Which windows hold anything; the documents; then each window of distinct sentences."""
    _stay_alive()
    documents = read_all(bundles)
    readable = (one for one in documents.values() if isinstance(one, Document))
    folded = dict.fromkeys(fold(text) for document in readable for text in document.texts)
    # Sentences of like length need the least padding.
    sentences = sorted(folded, key=len, reverse=True)
    filled = np.cumsum([0, *map(len, sentences)])
    edges = np.searchsorted(filled, np.linspace(0, filled[-1], windows + 1))
    edges[-1] = len(sentences)
    cut = [sentences[edges[number] : edges[number + 1]] for number in range(windows)]
    return [bool(window) for window in cut], documents, *cut


def read_all(bundles: Mapping[ReadVersion, Bundle]) -> Documents:
    documents: Documents = {}
    for text, bundle in bundles.items():
        try:
            documents[text] = read_document(bundle, text.reading)
        except InputError as error:
            documents[text] = error
    return documents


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
        several = len(orders) > 1 and isinstance(orders[0], Order)
        scorers = RemoteScorers(encoded, setup.actors, setup.window_bytes, runner, several)
        return carry_out(orders, documents, setup.recipe, scorers), scorers.usage


def carry_out(
    orders: Sequence[Any], documents: Documents, recipe: Recipe, scorers: Scorers
) -> Draft:
    """They are all of one kind."""
    match orders[0]:
        case CollationOrder():
            return collate_orders(orders, documents, scorers)
        case IndexOrder():
            return _index_orders(orders, documents, recipe, scorers)
        case ComparisonOrder():
            return _comparison_orders(orders, recipe, scorers)
    return align_orders(orders, documents, recipe, scorers)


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


def _index_orders(
    orders: Sequence[IndexOrder], documents: Documents, recipe: Recipe, scorers: Scorers
) -> Draft:
    indexed, errors = {}, {}
    fingerprints = {entry.name: fingerprint for entry, fingerprint in orders}
    for entry, _ in orders:
        try:
            document = _found(documents[texts_of(entry, recipe.reading)[0]])
            indexed[entry.name] = document, index_rows(entry.name, document, recipe.model, scorers)
        except _FATAL:
            raise
        except Exception as error:
            errors[entry.name] = describe(error)
            if not isinstance(error, InputError):
                del fingerprints[entry.name]
    return draft_index(indexed, fingerprints, errors)


def _comparison_orders(
    orders: Sequence[ComparisonOrder], recipe: Recipe, scorers: Scorers
) -> Draft:
    compared, errors = [], {}
    for order in orders:
        try:
            compared.append((order, compare(order.source, order.target, recipe, scorers)))
        except _FATAL:
            raise
        except Exception as error:
            errors[order.name] = describe(error)
    return draft_matches(compared, errors)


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
