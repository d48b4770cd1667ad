"""A pair's plausible beads with their features, as decoding and fitting both need them."""

from typing import NamedTuple, Self

import numpy as np

from aligner.core.encodings import Array
from aligner.core.threads import blocks, in_threads
from aligner.decoders.beads import for_both_sides, mirrored, per_bead
from aligner.decoders.crf import ADJACENT, JUMP, STEPS, posteriors
from aligner.decoders.fitted.candidates import list_beads
from aligner.decoders.fitted.context import context
from aligner.decoders.fitted.feature_table import as_matrix
from aligner.decoders.fitted.features import bead_features, screen_features
from aligner.decoders.fitted.network import Network
from aligner.decoders.fitted.second_look import Reread, second_look
from aligner.decoders.fitted.view import PairView

# The screen's log odds below which a bead is dropped.
_HOPELESS = -8
_CELLS_AT_ONCE = 4096
_TRAINED_LENGTH = 300
# From here a sentence has fewer look-alikes, and from there none.
_TELLING_TOKENS = 7, 16


def screen_beads(pair: PairView, screen: Network) -> Array:
    source = pair.views[0]

    def kept(cells: slice) -> Array:
        beads = list_beads(source, cells.start, cells.stop)
        odds = screen(screen_features(pair, 0, beads), screen_features(pair, 1, mirrored(beads)))
        return beads[odds[:, 0] > _HOPELESS]

    return np.concatenate(in_threads(kept, blocks(len(source.matches.others), _CELLS_AT_ONCE)))


class Lattice(NamedTuple):
    """Each field holds the source's part, then the target's."""

    beads: tuple[Array, Array]
    lengths: tuple[Array, Array]
    features: tuple[Array, Array]

    @classmethod
    def of(cls, pair: PairView, beads: Array) -> Self:
        (source, target), both = pair.views, (beads, mirrored(beads))
        found = for_both_sides(lambda side: bead_features(pair, side, both[side]), beads)
        return cls(both, (source.lengths, target.lengths), found)

    def sizes(self, side: int) -> tuple[int, int]:
        return len(self.lengths[side]), len(self.lengths[1 - side])

    def read(
        self, network: Network, prior: Array | None = None, unordered: Array | None = None
    ) -> list[Array]:
        """Each bead's probability in the chain of each side.

        `prior` adds to its log odds. For `unordered` beads, any step is as good as to a neighbour.
        """
        both_scores = network(*self.features), network(*self.features[::-1])

        def chain(side: int) -> Array:
            beads, scores = self.beads[side], both_scores[side]
            # In a longer text than any in training, a short sentence has more look-alikes.
            short = np.interp(per_bead(beads, self.lengths[side]), _TELLING_TOKENS, (1, 0))
            look_alikes = np.log(max(self.sizes(side)[1] / _TRAINED_LENGTH, 1)) * short
            scores[:, [JUMP, STEPS + JUMP]] -= look_alikes[:, None] / 2
            if unordered is not None and unordered.any():
                adjacent = scores[unordered][:, [ADJACENT, STEPS + ADJACENT]]
                # Three kinds of step can lead to a neighbour, and they add up.
                scores[unordered] = adjacent.repeat(STEPS, axis=1) - np.log(3) / 2
            if prior is not None:
                scores += prior[:, None] / 2
            return posteriors(beads, scores, *self.sizes(side))

        return list(for_both_sides(chain, self.beads[0]))

    def in_context(self, read: list[Array], pair: PairView, reread: Reread | None) -> Self:
        looks = second_look(pair, self.beads[0], np.mean(read, axis=0), reread)

        def extended(side: int) -> Array:
            known = self.features[side]
            lengths = self.lengths[side], self.lengths[1 - side]
            habits = context(
                self.beads[side], known, looks[side], lengths, read[side], read[1 - side]
            )
            return np.hstack([known, habits, as_matrix(looks[side])])

        return self._replace(features=for_both_sides(extended, self.beads[0]))
