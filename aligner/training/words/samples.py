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
from aligner.words.matching.partners import Partners, find_partners
from aligner.words.matching.vectors import word_vectors
from aligner.words.network import MARGIN, inputs_at
from aligner.words.pair import WordPair

# A heading weighs as this many words, or headings would hardly count.
_LEAST_WORDS = 8


class Sample(NamedTuple):
    """A row a word. Features and units have MARGIN more at either end."""

    names: tuple[str, ...]
    features: Array
    units: Array
    labels: Array
    weights: Array
    # Two columns, as the probes give them: 1, 0 or UNKNOWN.
    probed: Array
    pair: WordPair
    partners: Partners


def sample_of(labelled: Labelled, weight: float, recipe: Recipe, scorers: Scorers) -> Sample:
    pair, labels = labelled.words(recipe, scorers)
    vectors = word_vectors(pair)
    partners = find_partners(pair, vectors)
    features = word_features(pair, vectors, partners)
    rows = np.arange(-MARGIN, len(pair) + MARGIN)
    columns, units = inputs_at(rows, list(features.values()), vectors.units)

    # English says what is a name, and its partners pass that on to German and to other scripts.
    names = written_as_names(pair)
    plain, possible, *_ = find_negations(pair, np.zeros(len(pair)))
    small = pair.each(str.islower)
    name = np.select(
        [small, names | partners.any(names[partners.others]), partners.any(small[partners.others])],
        [0, 1, 0],
        UNKNOWN,
    )
    negative = np.select(
        [plain, possible | partners.any(possible[partners.others])], [1, UNKNOWN], 0
    )
    probed = np.where(pair.lexical, [name, negative], 0).T
    weights = np.float32(weight) * ((labels == 0) | (labels == 1))
    weights = weights * np.maximum(_LEAST_WORDS / pair.sizes[pair.passage], 1).astype(np.float32)
    return Sample(
        tuple(features), columns, units.astype(np.int8), labels, weights, probed, pair, partners
    )
