"""What a first pass of the whole pair adds to a bead's own features, seen from one side."""

import numpy as np

from aligner.core.encodings import Array
from aligner.decoders.beads import per_bead, per_sentence
from aligner.decoders.fitted.feature_table import CONTEXT, column, names

# The habits of a pair are taken from this many sentences to each side: near by, and at large.
_NEIGHBOURHOOD, _REGION = 6, 150


def context(
    beads: Array, features: Array, lengths: Array, their_lengths: Array, ours: Array, theirs: Array
) -> Array:
    """`ours` and `theirs` are the beads' probabilities in the chain of each side."""
    count, sizes = len(lengths), beads[:, 1] - beads[:, 0]
    agreed = (ours + theirs) / 2
    length, their_length = per_bead(beads, lengths), per_bead(beads[:, 2:], their_lengths)
    ratio = np.log((length + 1) / (their_length + 1))
    matched = per_sentence(beads, agreed, count).clip(0, 1)

    def around(values: Array, reach: int) -> Array:
        window = np.clip(beads[:, :2] + np.array([-reach, reach]), 0, count)
        return per_bead(window, values) - per_bead(beads, values)

    support = around(matched, _REGION)

    def habit(values: Array, prior: float) -> Array:
        return (around(per_sentence(beads, agreed * values, count), _REGION) + 3 * prior) / (
            support + 3
        )

    coverage, usual_ratio = habit(features[:, column("coverage")], 0.55), habit(ratio, 0)
    spread = habit(abs(ratio - usual_ratio), 0.25)
    # Long unmatched sentences show that a text was cut; short ones may just be hard.
    telling = np.minimum(lengths / 25, 1) ** 2
    cut = telling * (1 - matched) ** 2
    # Their chain may use one of our sentences twice; then two passages compete for it.
    claimed = per_bead(beads, per_sentence(beads, theirs, count)) / sizes
    columns = {
        "cut_in_region": np.log((around(cut, _REGION) + 0.3) / (around(telling, _REGION) + 3)),
        "cut_nearby": (around(cut, _NEIGHBOURHOOD) + 0.1) / (around(telling, _NEIGHBOURHOOD) + 1),
        "usual_coverage": coverage,
        "coverage_over_usual": features[:, column("coverage")] - coverage,
        "usual_length_spread": spread,
        "longer_than_usual": np.log1p(np.maximum(ratio - usual_ratio, 0) / (spread + 0.02)),
        "usual_merging": habit(sizes > 1, 0.15),
        "claimed": np.minimum(claimed, 3),
        "preferred_by_other_side": np.sqrt(np.maximum(theirs - ours, 0)),
    }
    return np.stack([columns[name] for name in names(CONTEXT)], axis=1, dtype=np.float32)
