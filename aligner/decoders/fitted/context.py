"""What a first pass of the whole pair adds to a bead's own features, seen from one side."""

import numpy as np

from aligner.core.encodings import Array
from aligner.decoders.beads import per_bead, per_sentence
from aligner.decoders.fitted.feature_table import CONTEXT, column, stack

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

    support = {reach: around(matched, reach) for reach in (_NEIGHBOURHOOD, _REGION)}

    def habit(values: Array, prior: float, reach: int = _REGION) -> Array:
        total = around(per_sentence(beads, agreed * values, count), reach)
        return (total + 3 * prior) / (support[reach] + 3)

    coverage, usual_ratio = habit(features[:, column("coverage")], 0.55), habit(ratio, 0)
    spread = habit(abs(ratio - usual_ratio), 0.25)
    # Long unmatched sentences show that a text was cut; short ones may just be hard.
    telling = np.minimum(lengths / 25, 1) ** 2
    cut = telling * (1 - matched) ** 2
    # Their chain may use one of our sentences twice; then two passages compete for it.
    claimed = per_bead(beads, per_sentence(beads, theirs, count)) / sizes
    own, excess, cosine = (features[:, column(name)] for name in ("coverage", "excess", "cosine"))
    usual_excess = habit(excess, 0.3)
    columns = {
        "usual_excess": usual_excess,
        "excess_over_usual": (excess / (usual_excess.clip(0) + 0.05)).clip(-1, 2),
        "coverage_deviations": np.arcsinh(
            (own - coverage) / (habit(abs(own - coverage), 0.08) + 0.01)
        ),
        "cosine_over_usual": cosine - habit(cosine, 0.6),
        "nearby_excess": habit(excess - usual_excess, 0, _NEIGHBOURHOOD),
        "cut_in_region": np.log((around(cut, _REGION) + 0.3) / (around(telling, _REGION) + 3)),
        "cut_nearby": (around(cut, _NEIGHBOURHOOD) + 0.1) / (around(telling, _NEIGHBOURHOOD) + 1),
        "usual_coverage": coverage,
        "coverage_over_usual": own - coverage,
        "usual_length_spread": spread,
        "longer_than_usual": np.log1p(np.maximum(ratio - usual_ratio, 0) / (spread + 0.02)),
        "usual_merging": habit(sizes > 1, 0.15),
        "claimed": np.minimum(claimed, 3),
        "preferred_by_other_side": np.sqrt(np.maximum(theirs - ours, 0)),
    }
    return stack(CONTEXT, len(beads), **columns)
