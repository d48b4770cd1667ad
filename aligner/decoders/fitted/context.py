"""What a first pass of the whole pair adds to a bead's own features, seen from one side."""

import numpy as np

from aligner.core.encodings import Array
from aligner.decoders.beads import per_bead, per_sentence, running_sum
from aligner.decoders.fitted.feature_table import CONTEXT, column, stack

# The habits of a pair are taken from this many sentences to each side: near by, and at large.
_NEIGHBOURHOOD, _REGION = 6, 150


def context(
    beads: Array,
    features: Array,
    looks: Array,
    both_lengths: tuple[Array, Array],
    ours: Array,
    theirs: Array,
) -> Array:
    """`ours` and `theirs` are the beads' probabilities in the chain of each side."""
    lengths, their_lengths = both_lengths
    count, sizes = len(lengths), beads[:, 1] - beads[:, 0]
    agreed = (ours + theirs) / 2
    length, their_length = per_bead(beads, lengths), per_bead(beads[:, 2:], their_lengths)
    ratio = np.log((length + 1) / (their_length + 1))
    matched = per_sentence(beads, agreed, count).clip(0, 1)

    first, end = np.ascontiguousarray(beads[:, :2].T)
    windows = {
        reach: (np.maximum(first - reach, 0), np.minimum(end + reach, count))
        for reach in (_NEIGHBOURHOOD, _REGION)
    }

    def around(values: Array, reach: int) -> Array:
        running, (start, stop) = running_sum(values), windows[reach]
        return (running[stop] - running[start]) - (running[end] - running[first])

    support = {reach: around(matched, reach) for reach in windows}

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
    framed = _framed(beads, agreed, count, len(their_lengths))
    in_place = framed * (sizes == 1) * (beads[:, 3] - beads[:, 2] == 1)
    alone = (1 - matched)[beads[:, 0]] * (1 - np.minimum(claimed, 1))
    replaced = per_sentence(beads, in_place * alone**2, count)
    refuted = per_sentence(beads, in_place * (-looks["deep_shortfall"] * 5).clip(0, 1), count)
    reread = np.maximum(agreed, in_place) * looks["reread"]

    def rate(values: Array, among: Array) -> Array:
        return np.log((around(values, _REGION).clip(0) + 0.3) / (around(among, _REGION) + 10))

    columns = {
        "framed": framed,
        "surely_cut_in_region": rate((telling * (1 - matched) ** 8 - replaced).clip(0), telling),
        "replaced_in_region": rate(replaced, np.ones(count)),
        "refuted_in_region": rate(refuted, np.ones(count)),
        "usual_deep_cosine": around(
            per_sentence(beads, reread * looks["deep_cosine"], count), _REGION
        )
        / (around(per_sentence(beads, reread, count), _REGION) + 2),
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


def _framed(beads: Array, probabilities: Array, count: int, width: int) -> Array:
    """How surely each bead fills the room between two others, or one and the texts' edge."""
    starts, ends = (beads[:, edge] * (width + 1) + beads[:, edge + 2] for edge in (0, 1))
    last = count * (width + 1) + width
    corners, found = np.unique(np.stack([starts, ends]), return_inverse=True)
    opened, closed = (np.bincount(places, probabilities, len(corners)) for places in found)
    closed[corners == 0] = opened[corners == last] = 1
    return np.minimum(closed[found[0]], opened[found[1]]).clip(0, 1)
