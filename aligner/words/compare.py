"""Compare the words of an aligned pair."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from aligner.core.alignment import Link
from aligner.core.encodings import Array
from aligner.core.words import Words
from aligner.words.cutting import Text, spans_in_document
from aligner.words.features import word_features
from aligner.words.kinds.names import changed_names
from aligner.words.kinds.negation import (
    changed_across_languages,
    changed_in_one_language,
    find_negations,
)
from aligner.words.kinds.negation_features import negation_features
from aligner.words.kinds.numbers import changed_numbers, find_numbers, rewritten_numbers
from aligner.words.kinds.spelling import in_order, same_words
from aligner.words.matching import grid
from aligner.words.matching.partners import Partners, find_partners
from aligner.words.matching.vectors import word_vectors
from aligner.words.network import WordModel, probe
from aligner.words.pair import WordPair
from aligner.words.summary import Findings, described_links, undescribed_links

# Below the first probability a difference is 0, and from the second on the word is marked.
NEGLIGIBLE, MARKED = 0.125, 0.25
# Words in capitals look unlike their translations, so a difference there counts for this much.
_IN_CAPITALS = 0.35
# The least difference of a changed number, name or negation. Across languages, people say of six
# in ten such numbers that they differ, and of a quarter of such names and negations.
_PLAIN_CHANGE, _CHANGED_NUMBER = 0.9, 0.6
# The probability from which a negation counts as changed. At lower ones, recall grows slowly
# and free renderings are flagged in more than one link of fifty.
_NEGATED = 0.7
# Within one language, a partner of the first similarity is no help, and of the second a synonym.
_UNLIKE, _SYNONYM = 0.3, 0.9
# The mean similarity is over 0.4 in free translations, and under 0.25 in unknown languages.
_READABLE = 0.3


class Compared(NamedTuple):
    links: list[Link]
    wording: tuple[Words, Words] | None
    # None if no link is matched, since it is judged by the words that links share.
    one_language: bool | None


def compare_words(
    source: Text, target: Text, links: Sequence[Link], model: WordModel | None
) -> Compared:
    """The texts have encodings if there is a model. Without, only one language can be compared."""
    pair = WordPair((source, target), links, model.unknown if model else -1)
    one_language = pair.one_language if len(pair) and pair.matched.any() else None
    if not len(pair) or not (model or pair.one_language):
        return Compared(undescribed_links(pair), None, one_language)
    vectors = word_vectors(pair)
    partners = find_partners(pair, vectors)
    same = same_words(pair, partners)
    if model and not pair.one_language and not readable(pair, partners):
        return Compared(undescribed_links(pair), None, one_language)
    probed = model and probe(model.arrays["probes"], vectors.units, vectors.tokens > 0)
    negations = find_negations(pair, probed.negator if probed else np.zeros(len(pair)))
    found = find_numbers(pair)
    numbers = changed_numbers(pair, partners, found)
    if model and probed and not pair.one_language:
        features = word_features(pair, vectors, partners, numbers)
        difference = model.differences(features, vectors.units)
        difference[pair.in_capitals] *= _IN_CAPITALS
        negated = np.zeros(len(pair), bool)
        if negations.in_doubt(pair).any():
            inputs = negation_features(pair, partners, negations, vectors.units, probed.negative)
            lacking = model.changed_negations(*inputs) > _NEGATED
            negated = changed_across_languages(pair, negations, lacking)
    else:
        difference = _within_one_language(partners, same)
        negated = changed_in_one_language(pair, partners, negations, same)
    if pair.one_language:
        same = same | rewritten_numbers(pair, found, same)
    name = probed.name if probed else None
    names = changed_names(pair, partners, same, difference >= MARKED, name) & ~numbers
    findings = _findings(pair, partners, same, difference, [numbers, names, negated])
    spans = np.hstack(list(map(spans_in_document, pair.texts, pair.cuts)))
    ours, theirs = (_words(pair, side, spans, partners, findings) for side in (0, 1))
    return Compared(described_links(pair, findings, spans), (ours, theirs), one_language)


def readable(pair: WordPair, partners: Partners) -> bool:
    """Whether the encoder knows both languages, judged by how alike it finds the linked words."""
    weights = pair.weights * pair.matched
    return bool(weights @ partners.notes[:, grid.BEST] >= _READABLE * weights.sum())


def _within_one_language(partners: Partners, same: Array) -> Array:
    similarity = partners.notes[:, grid.BEST] * partners.linked
    return np.interp(similarity, [_UNLIKE, _SYNONYM], [1, MARKED]) * ~same


def _findings(
    pair: WordPair, partners: Partners, same: Array, difference: Array, plain: list[Array]
) -> Findings:
    """`plain` has the words of changed numbers, names and negations."""
    respelt = ~pair.any_by_link(pair.lexical & ~same) & in_order(pair, partners, same)

    settled = (respelt | pair.same_reading)[pair.link] & pair.matched | (same & pair.one_language)
    numbers, names, negations = (found & ~settled for found in plain)
    difference = np.where(settled | (difference < NEGLIGIBLE), 0, difference)
    least = [_PLAIN_CHANGE] * 2 if pair.one_language else [_CHANGED_NUMBER, MARKED]
    difference = np.maximum(difference, np.select([numbers, names | negations], least))
    # An editor has said that these have no counterpart.
    difference[np.array([link.corrected for link in pair.links])[pair.link] & ~pair.matched] = 1
    difference = _with_punctuation(pair, difference).astype(np.float32)
    return Findings(difference, difference >= MARKED, numbers, names, negations, respelt)


def _with_punctuation(pair: WordPair, difference: Array) -> Array:
    """A mark differs as far as the words on both its hands do."""
    words = np.flatnonzero(pair.lexical)
    signs = np.flatnonzero(~pair.lexical)
    after = words.searchsorted(signs)
    padded, values = np.append(pair.sentence[words], -1), np.append(difference[words], 0)
    hands = [
        np.where(padded[near] == pair.sentence[signs], values[near], ~pair.matched[signs])
        for near in (after - 1, after)
    ]
    difference[signs] = np.minimum(*hands)
    return difference


def _words(pair: WordPair, side: int, spans: Array, partners: Partners, found: Findings) -> Words:
    own = pair.sides[side]
    offsets = partners.words.searchsorted(np.arange(own.start, own.stop + 1))
    others = partners.others[offsets[0] : offsets[-1]] - pair.sides[1 - side].start
    start, end = spans[:, own]
    offsets, others = (offsets - offsets[0]).astype(np.int32), others.astype(np.int32)
    return Words(start, end, found.difference[own], found.marked[own], offsets, others)
