"""What runs on the workers' processors: reading texts, and decoding pairs.

Both get their input by value, since a worker need not see the driver's disk.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

from aligner.cluster.actor import Usage
from aligner.cluster.allocation import Allocation
from aligner.cluster.batches import Documents, Item, ReadVersion, texts_of
from aligner.cluster.executor import Gauge, Line
from aligner.cluster.failures import NOT_ITS_OWN, as_failure
from aligner.cluster.job import pair_raters
from aligner.cluster.task_scorers import TaskScorers
from aligner.cluster.turns import in_turns
from aligner.core.document import Document, Pair
from aligner.core.errors import InputError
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
    allocation: Allocation
    line: Line


def read(bundles: Mapping[ReadVersion, Bundle]) -> tuple[int, Documents]:
    """With the bytes of text that the documents hold."""
    documents = read_all(bundles)
    readable = (one for one in documents.values() if isinstance(one, Document))
    return sum(len(one.text.encode()) for one in readable), documents


def read_all(bundles: Mapping[ReadVersion, Bundle]) -> Documents:
    documents: Documents = {}
    for text, bundle in bundles.items():
        try:
            documents[text] = read_document(bundle, text.reading)
        except InputError as error:
            documents[text] = error
    return documents


def decode(
    setup: Setup,
    orders: Sequence[Any],
    gauge: Gauge | None,
    encoders: Sequence[Model | None],
    *inputs: Any,
) -> tuple[Draft, Usage]:
    """Each input is a window encoded by the model in the same place, or else some documents."""
    recipe, allocation, line = setup
    documents: Documents = {}
    encoded: defaultdict[Model, dict[str, bytes]] = defaultdict(dict)
    for model, entries in zip(encoders, inputs, strict=True):
        (encoded[model] if model else documents).update(entries)

    def scored(characters: float) -> None:
        if gauge:
            gauge.share = min(1, gauge.share + characters / to_score)

    to_score = _characters_to_score(orders, documents, recipe) if gauge else 1
    with line() as ask:
        scorers = TaskScorers(encoded, ask, allocation, scored)
        return carry_out(orders, documents, recipe, scorers), scorers.usage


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
    def align(order: Order, scorers: Scorers) -> tuple[Outcome, str]:
        try:
            return _align(order, documents, recipe, scorers), order.fingerprint
        except NOT_ITS_OWN:
            raise
        except Exception as error:
            # The same files would fail in the same way; anything else may pass another time.
            made = order.fingerprint if isinstance(error, InputError) else ""
            return Outcome(order.pair, error=str(as_failure(error))), made

    done = in_turns([partial(align, order) for order in orders], scorers)
    fingerprints = {outcome.pair.id: made for outcome, made in done}
    return draft_pairs([outcome for outcome, _ in done], fingerprints)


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
        except NOT_ITS_OWN:
            raise
        except Exception as error:
            errors[collation.work] = str(as_failure(error))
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
        except NOT_ITS_OWN:
            raise
        except Exception as error:
            errors[entry.name] = str(as_failure(error))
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
        except NOT_ITS_OWN:
            raise
        except Exception as error:
            errors[order.name] = str(as_failure(error))
    return draft_matches(compared, errors)


def _align(order: Order, documents: Documents, recipe: Recipe, scorers: Scorers) -> Outcome:
    pair, _, annotations = order
    source, target = map(_found, _sides(pair, documents, recipe))
    corrections, warnings = annotations.corrections
    alignment = align_documents(source, target, recipe, scorers, corrections)
    alignment = replace(alignment, warnings=(*alignment.warnings, *warnings))
    gold, gold_error = None, annotations.gold_error
    if annotations.gold is not None:
        from aligner.evaluation.mended_gold import read_mended_gold

        try:
            gold = read_mended_gold(annotations.gold, str(pair.gold), (source, target), corrections)
        except InputError as error:
            gold_error = str(error)
    return Outcome(pair, alignment, gold, gold_error=gold_error)


def _sides(pair: Pair, documents: Documents, recipe: Recipe) -> list[Document | InputError]:
    return [documents[text] for text in texts_of(pair, recipe.reading)]


def _characters_to_score(orders: Sequence[Any], documents: Documents, recipe: Recipe) -> int:
    sources = (_sides(one.pair, documents, recipe)[0] for one in orders if isinstance(one, Order))
    lengths = (len(source.text) for source in sources if isinstance(source, Document))
    return max(1, sum(lengths) * len(pair_raters(recipe)))


def _found(document: Document | InputError) -> Document:
    if isinstance(document, InputError):
        raise document
    return document
