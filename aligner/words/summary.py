"""Sum up each link's words: how much changed, where, and of what kind."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from aligner.core.alignment import Link, Span
from aligner.core.encodings import Array
from aligner.words.pair import WordPair

# Only the same reading has a change of 0.
_LEAST_CHANGE = 0.01
# A link counts as longer by this many unchanged letters, since a word or two are weak evidence.
_BENEFIT_OF_DOUBT = 12
# Across languages, words count as added or dropped where the marked ones' differences sum to this.
_ENOUGH = 0.6


class Findings(NamedTuple):
    # A row a word.
    difference: Array
    marked: Array
    numbers: Array
    names: Array
    negations: Array
    # A row a link: whether its sides have the same words in the same order.
    respelt: Array


def described_links(pair: WordPair, found: Findings, spans: Array) -> list[Link]:
    weights = pair.weights
    changed, whole = (
        np.bincount(pair.link, w, len(pair.links)) for w in (weights * found.difference, weights)
    )
    change = np.maximum(changed / (whole + _BENEFIT_OF_DOUBT), _LEAST_CHANGE) * ~pair.same_reading
    plain = found.numbers, found.names, found.negations
    others = pair.sum_by_passage(
        found.difference * (found.marked & pair.lexical & ~np.any(plain, axis=0))
    )
    others = others > (0 if pair.one_language else _ENOUGH)
    kinds = np.array(
        [
            others[1::2],
            others[::2],
            *map(pair.any_by_link, plain),
            found.respelt & ~pair.same_reading,
        ]
    )
    runs = _marked_runs(pair, found.marked & pair.matched, spans).get
    described = []
    for number, (link, amount, (added, dropped, numbers, names, negations, respelt)) in enumerate(
        zip(pair.links, change.tolist(), kinds.T.tolist(), strict=True)
    ):
        if link.matched:
            link = link._replace(
                change=amount,
                source_only=tuple(runs(2 * number, ())),
                target_only=tuple(runs(2 * number + 1, ())),
                words_added=added,
                words_dropped=dropped,
                number_changed=numbers,
                name_changed=names,
                negation_changed=negations,
                spelling_only=respelt,
            )
        described.append(link)
    return described


def undescribed_links(pair: WordPair) -> list[Link]:
    """Where words cannot be compared, all that is known is whether the reading is the same."""
    return [
        link._replace(change=0.0) if same else link
        for link, same in zip(pair.links, pair.same_reading, strict=True)
    ]


def _marked_runs(pair: WordPair, marked: Array, spans: Array) -> dict[int, list[Span]]:
    """By passage."""
    goes_on = marked & np.roll(marked, 1) & ~pair.opens
    firsts, lasts = (
        np.flatnonzero(marked & ~goes_on),
        np.flatnonzero(marked & ~np.roll(goes_on, -1)),
    )
    runs = defaultdict(list)
    columns = pair.passage[firsts], spans[0, firsts], spans[1, lasts]
    for passage, start, end in zip(*(column.tolist() for column in columns), strict=True):
        runs[passage].append((start, end))
    return runs
