"""Features that come from the pair as a whole, and from the lexicon that it taught itself."""

from bisect import bisect_left

import numpy as np

from aligner.core.encodings import Array
from aligner.decoders.beads import mirrored, per_bead, per_sentence
from aligner.decoders.fitted.feature_table import LEXICON, PAIR, PATH, RELATEDNESS, column, stack
from aligner.decoders.fitted.view import PairView
from aligner.decoders.lexical.bootstrap import Bootstrap
from aligner.decoders.lexical.lexicon import log_ratios


def path_features(pair: PairView, side: int, beads: Array) -> Array:
    """Cheap enough for the screen. `beads` are as that side sees them."""
    if not (learnt := pair.bootstrap):
        return stack(PATH, len(beads), path_odds=0, lexicon_fit=0)
    probability = _on_path(learnt, mirrored(beads) if side else beads, len(pair.views[1].lengths))
    odds = np.log((probability + 0.002) / (1.002 - probability)) + np.log(501)
    return stack(PATH, len(beads), path_odds=odds, lexicon_fit=np.arcsinh(learnt.lexicon_fit))


def _on_path(learnt: Bootstrap, beads: Array, width: int) -> Array:
    """Looks only at the rows of these beads, as the screen asks for a few at a time."""
    rows = beads[:, 0].min(initial=len(learnt.lexicons[0].own)), beads[:, 0].max(initial=0) + 1
    near = slice(*(bisect_left(learnt.beads[:, 0], row) for row in rows))
    known, wanted = _keys(learnt.beads[near], width), _keys(beads, width)
    if not len(known):
        return np.zeros(len(beads))
    order = np.argsort(known)
    found = order[np.searchsorted(known, wanted, sorter=order).clip(max=len(known) - 1)]
    return learnt.probabilities[near][found] * (known[found] == wanted)


def lexicon_features(pair: PairView, side: int, beads: Array) -> Array:
    ratios, matched, sizes = np.zeros((3, len(beads)))
    if learnt := pair.bootstrap:
        lexicon, path = learnt.lexicons[side], mirrored(learnt.beads) if side else learnt.beads
        ratios, sizes = (
            log_ratios(lexicon, beads),
            np.diff(lexicon.theirs.offsets[beads[:, 2:]])[:, 0],
        )
        on_path = per_sentence(path, learnt.probabilities, len(lexicon.own))
        matched = per_bead(beads, on_path) / (beads[:, 1] - beads[:, 0])
    return stack(
        LEXICON,
        len(beads),
        lexicon_ratio=np.arcsinh(ratios / 3),
        lexicon_ratio_a_piece=ratios / (sizes + 3),
        on_path=matched,
    )


def pair_features(pair: PairView, side: int, count: int) -> Array:
    other_text_short = 1 / np.sqrt(len(pair.views[1 - side].lengths))
    return stack(PAIR, count, other_text_short=other_text_short, **_traits(pair))


def relatedness_features(pair: PairView, features: Array, probabilities: Array) -> Array:
    """One row. `features` and `probabilities` are those of all the pair's beads."""
    shorter, longer = sorted(len(view.lengths) for view in pair.views)
    deep = features[:, column("deep_cosine")]
    return stack(
        RELATEDNESS,
        1,
        shorter_text=1 / np.sqrt(shorter),
        longer_text=1 / np.sqrt(longer),
        pair_level=pair.views[0].level,
        expected_links=np.log(min(probabilities.sum(), 30) + 0.01),
        expected_share=probabilities.sum() / shorter,
        sure_links=np.log1p(min((probabilities > 0.8).sum(), 30)),
        best_deep_cosine=(deep * (probabilities > 0.04)).max(initial=0),
        deep_cosines=np.arcsinh(probabilities @ deep),
        surest_link=np.log(1.001 - min(probabilities.max(initial=0), 1)),
        **_traits(pair),
    )


def _traits(pair: PairView) -> dict[str, float]:
    learnt, sides = pair.bootstrap, [view.side for view in pair.views]
    shorter = min(len(side.lengths) for side in sides)
    return {
        "anchored_share": pair.anchored,
        "shared_tokens": pair.shared_tokens,
        "one_language": pair.one_language,
        "unknown_tokens": max(side.commonest for side in sides),
        "fragmented": max(side.fragmented for side in sides),
        "has_lexicon": bool(learnt),
        "length_fit": learnt.length_fit if learnt else 0,
        "lexicon_fit": np.arcsinh(learnt.lexicon_fit) if learnt else 0,
        "path_share": learnt.probabilities.sum() / shorter if learnt else 0,
    }


def _keys(beads: Array, width: int) -> Array:
    first, end, left, right = beads.T
    return ((first * width + left) * 64 + (end - first).clip(max=63)) * 64 + (right - left).clip(
        max=63
    )
