"""What the network is told about each word. Nothing here depends on the language."""

from collections.abc import Callable
from functools import partial
from operator import call

import numpy as np
from rapidfuzz.distance import Indel
from rapidfuzz.process import cpdist

from aligner.core.encodings import Array
from aligner.core.threads import in_threads
from aligner.words.matching import grid
from aligner.words.matching.partners import Partners, cosines
from aligner.words.matching.vectors import STRENGTH, WordVectors
from aligner.words.pair import MANY_WORDS, WordPair
from aligner.words.senses import sense_features
from aligner.words.surroundings import surroundings

# Full words with less than this share in a link seek each other outside their sentence links: so
# many at a time, among so many on either hand.
_LOOSE, _AT_ONCE, _REACH = 0.5, 64, 64
# What is also told of a word's likeliest partner.
_OF_PARTNER = (
    "best",
    "share",
    "best_around",
    "share_around",
    "best_elsewhere",
    "letters",
    "rarest",
    "capitalised",
    "frequency",
    "strength",
)


def word_features(
    pair: WordPair, vectors: WordVectors, partners: Partners, changed_numbers: Array
) -> dict[str, Array]:
    parts: list[Callable[[], dict[str, Array]]] = [
        partial(_of_other_links, pair, vectors, partners),
        partial(sense_features, pair, vectors),
        partial(_of_the_word, pair, vectors),
        *(partial(of, pair, partners) for of in (_of_its_match, _of_its_type, _of_its_gap)),
        partial(_of_its_link, pair, partners),
    ]
    features = {"changed_number": changed_numbers}
    for part in in_threads(call, parts, worthwhile=len(pair) > MANY_WORDS):
        features |= part
    features |= surroundings(pair, features["best"], features["share"], features["outside"])
    return features | {f"their_{name}": features[name][partners.nearest] for name in _OF_PARTNER}


def _of_the_word(pair: WordPair, vectors: WordVectors) -> dict[str, Array]:
    return {
        "lexical": pair.lexical,
        "digits": pair.digits,
        "capitalised": pair.capitalised,
        "capitals": pair.upper & (pair.letters > 1),
        "opens": pair.opens,
        "letters": np.log1p(pair.letters),
        "tokens": np.log1p(vectors.tokens),
        # Vocabularies list their frequent pieces first.
        "rarest": np.log1p(vectors.rarest / 20_000),
        "strength": vectors.strength / STRENGTH,
        "typical": vectors.typical,
    }


def _of_its_match(pair: WordPair, partners: Partners) -> dict[str, Array]:
    notes, nearest = partners.notes, partners.nearest
    found = nearest != np.arange(len(pair))
    kinds, kind = np.unique(pair.form * len(pair.forms) + pair.form[nearest], return_inverse=True)
    lower = np.array([form.casefold() for form in pair.forms], object)
    ours, theirs = (lower[forms] for forms in np.divmod(kinds, len(pair.forms)))
    alike = cpdist(ours, theirs, scorer=Indel.normalized_similarity)[kind] * found
    return {
        "best": notes[:, grid.BEST],
        "second": notes[:, grid.SECOND],
        "share": notes[:, grid.SHARE],
        "support": notes[:, grid.SUPPORT],
        "leans": notes[:, grid.LEANS],
        "linked": partners.linked,
        "several": np.bincount(partners.words, minlength=len(pair)) > 1,
        "mutual": found & (nearest[nearest] == np.arange(len(pair))),
        "alike": alike,
        "same": alike == 1,
        "together": np.log1p((np.bincount(kind)[kind] - 1) * found),
        "usual_partner": (np.bincount(kind)[kind] - 1) * found / np.bincount(pair.form)[pair.form],
    }


def _of_its_type(pair: WordPair, partners: Partners) -> dict[str, Array]:
    """How the same word fares elsewhere in the text: some never have a partner."""
    others = pair.occurrences - 1
    size = np.bincount(pair.side)[pair.side]
    linked = np.bincount(pair.type, pair.matched)[pair.type] - pair.matched

    def elsewhere(values: Array) -> Array:
        values = (values - 0.7) * pair.matched
        return (np.bincount(pair.type, values)[pair.type] - values) / (linked + 1)

    return {
        "also_opposite": np.bincount(pair.type, minlength=2 * len(pair.forms))[pair.type ^ 1] > 0,
        "frequency": np.log1p(300 * others / (size + 100)),
        "repeated": others / (others + 2),
        "best_elsewhere": elsewhere(partners.notes[:, grid.BEST]),
        "share_elsewhere": elsewhere(partners.notes[:, grid.SHARE]),
    }


def _of_its_gap(pair: WordPair, partners: Partners) -> dict[str, Array]:
    """The unlinked words around it, and those between its linked neighbours' partners."""
    places, linked = np.arange(len(pair)), partners.linked
    before = np.maximum.accumulate(np.where(linked, places, 0))
    after = np.minimum.accumulate(np.where(linked, places, len(pair) - 1)[::-1])[::-1]
    opposite = partners.nearest[after] - partners.nearest[before]
    step = np.diff(partners.nearest, prepend=0) - 1
    return {
        "gap": np.log1p((after - before).clip(0, 40)),
        "gap_opposite": np.log1p(abs(opposite).clip(0, 40)),
        "jump": np.log1p(abs(step).clip(0, 40)) * linked,
    }


def _of_its_link(pair: WordPair, partners: Partners) -> dict[str, Array]:
    counted = pair.lexical & pair.matched
    ours, theirs = pair.passage, pair.passage ^ 1
    best = partners.notes[:, grid.BEST] * counted
    means = pair.sum_by_passage(best) / pair.sum_by_passage(counted).clip(1)
    shares = pair.sum_by_passage(partners.notes[:, grid.SHARE] * counted) / pair.sum_by_passage(
        counted
    ).clip(1)
    lengths = pair.sum_by_passage(pair.letters) + 10
    totals = np.bincount(pair.side, pair.letters * pair.matched, 2) + 200
    ratio = np.log(lengths[ours] / lengths[theirs] * (totals[::-1] / totals)[pair.side])
    return {
        "matched": pair.matched,
        "size": np.log(pair.sizes[ours].clip(1, 100)),
        "longer": ratio.clip(-1.5, 1.5) * pair.matched,
        "link_best": means[ours],
        "their_link_best": means[theirs],
        "link_share": shares[ours],
        "their_link_share": shares[theirs],
        "pair_best": np.full(len(pair), partners.usual),
    }


def _of_other_links(pair: WordPair, vectors: WordVectors, partners: Partners) -> dict[str, Array]:
    """A translator may move a phrase into the next sentence, and a link may be wrong."""
    places = np.arange(len(pair))
    loose = (pair.weights > 3) & (partners.notes[:, grid.SHARE] < _LOOSE)
    similarity, found = np.zeros(len(pair), np.float32), places.copy()
    for ours, theirs in (pair.sides, pair.sides[::-1]):
        seekers, offered = places[ours][loose[ours]], places[theirs][loose[theirs]]
        matched = places[ours][pair.matched[ours]]
        if not len(offered) or not len(matched):
            continue
        for first in range(0, len(seekers), _AT_ONCE):
            rows = seekers[first : first + _AT_ONCE]
            beside = matched[min(matched.searchsorted(rows[len(rows) // 2]), len(matched) - 1)]
            middle = offered.searchsorted(partners.nearest[beside])
            columns = offered[max(middle - _REACH, 0) : middle + _REACH]
            similar = cosines(vectors.units, rows, columns)
            similar[pair.link[rows, None] == pair.link[columns]] = 0
            similarity[rows], found[rows] = similar.max(axis=1), columns[similar.argmax(axis=1)]
    in_step = np.zeros(len(pair), bool)
    in_step[loose] = abs(np.diff(found[loose], prepend=0) - 1) <= 3
    return {"loose": loose, "outside": similarity, "outside_in_step": in_step & (similarity > 0)}
