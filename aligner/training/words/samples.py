"""A labelled pair as the networks read it."""

from typing import NamedTuple

import numpy as np

from aligner.core.encodings import Array
from aligner.scorers.protocols import Scorers
from aligner.settings.recipe import Recipe
from aligner.training.words.labels import UNKNOWN, Labelled
from aligner.words.features import word_features
from aligner.words.kinds.names import written_as_names
from aligner.words.kinds.negation import find_negations
from aligner.words.kinds.numbers import changed_numbers, find_numbers
from aligner.words.matching import grid
from aligner.words.matching.partners import Partners, find_partners
from aligner.words.matching.vectors import word_vectors
from aligner.words.network import inputs_of
from aligner.words.pair import WordPair

# A heading weighs as this many words, or headings would hardly count.
_LEAST_WORDS = 8
# A word this like a negative one is negative too. Such are rare, so one in so many others counts.
_TRANSLATES, _ONE_IN = 0.6, 12


class Sample(NamedTuple):
    """A row a word. Features and units have MARGIN more at either end."""

    names: tuple[str, ...]
    features: Array
    units: Array
    labels: Array
    weights: Array
    # The columns of `Probed`: 1, 0 or UNKNOWN.
    probed: Array
    pair: WordPair
    partners: Partners


def sample_of(labelled: Labelled, weight: float, recipe: Recipe, scorers: Scorers) -> Sample:
    pair, labels = labelled.words(recipe, scorers)
    vectors = word_vectors(pair)
    partners = find_partners(pair, vectors)
    numbers = changed_numbers(pair, partners, find_numbers(pair))
    features = word_features(pair, vectors, partners, numbers)
    columns, units = inputs_of(slice(0, len(pair)), list(features.values()), vectors.units)

    weights = np.float32(weight) * ((labels == 0) | (labels == 1))
    weights = weights * np.maximum(_LEAST_WORDS / pair.sizes[pair.passage], 1).astype(np.float32)
    probed = np.where(pair.lexical, _probe_labels(pair, partners), [[0], [0], [UNKNOWN]]).T
    return Sample(
        tuple(features), columns, units.astype(np.int8), labels, weights, probed, pair, partners
    )


def _probe_labels(pair: WordPair, partners: Partners) -> list[Array]:
    """Capitals and lists say what a word is, and its partners pass that on to other languages."""

    def facing(words: Array) -> Array:
        return partners.any(words[partners.others])

    names, small = written_as_names(pair), pair.each(str.islower)
    name = np.select([small, names | facing(names), facing(small)], [0, 1, 0], UNKNOWN)
    negations = find_negations(pair, np.zeros(len(pair)))
    plain, possible, holders = negations.plain, negations.possible, negations.holders(pair)
    negator = np.select([plain, possible | facing(possible)], [1, UNKNOWN], 0)
    rendered = facing(holders) & (partners.notes[:, grid.BEST] > _TRANSLATES) & (pair.letters > 4)
    negative = np.select(
        [
            holders & facing(possible) | rendered & ~plain,
            possible,
            np.arange(len(pair)) % _ONE_IN > 0,
        ],
        [1, UNKNOWN, UNKNOWN],
        0,
    )
    return [name, negator, negative]
