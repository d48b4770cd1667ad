"""Which pairs a shallow encoder must hand on to a deeper one."""

from collections.abc import Sequence

from msgspec.structs import replace

from aligner.core.alignment import Link
from aligner.decoders.fitted.decode import Decoded
from aligner.settings.recipe import Recipe

# The share of the sentences that are expected in wrong links: at most, and where anchors are few.
# That is in far languages, for which two layers are too sure.
_MOST_DOUBT, _MOST_DOUBT_ADRIFT, _WELL_ANCHORED = 0.15, 0.03, 0.6
# Where less of both texts is linked, the layers may be blind to the language, however sure.
_LEAST_LINKED = 0.5
# Passages replaced in place, for each link. Two layers miss many such, but seldom all.
_MOST_REPLACED = 0.007


def deeper_recipe(recipe: Recipe, found: Decoded) -> Recipe | None:
    """The one by which to align the pair again, if there is one and it is needed."""
    if recipe.deeper and (_is_doubtful(found) or _has_replacements(found.links)):
        model = replace(recipe.model, layers=recipe.deeper.layers)
        return replace(recipe, model=model, weights_digest=recipe.deeper.digest, deeper=None)
    return None


def _is_doubtful(found: Decoded) -> bool:
    sizes, linked, doubt = [0, 0], [0, 0], 0.0
    for link in found.links:
        for side, indices in enumerate((link.source, link.target)):
            sizes[side] += len(indices)
            linked[side] += len(indices) * link.matched
            doubt += len(indices) * (1 - link.score)
    allowed = _MOST_DOUBT if found.anchored >= _WELL_ANCHORED else _MOST_DOUBT_ADRIFT
    unlinked = all(part < _LEAST_LINKED * size for part, size in zip(linked, sizes, strict=True))
    return unlinked or doubt > allowed * sum(sizes)


def _has_replacements(links: Sequence[Link]) -> bool:
    """A replacement shows as a link that unmatched sentences follow in both texts."""
    cut = {link.source[0] for link in links if not link.target}
    added = {link.target[0] for link in links if not link.source}
    ends = [(link.source[-1], link.target[-1]) for link in links if link.matched]
    return sum(i + 1 in cut and j + 1 in added for i, j in ends) > _MOST_REPLACED * len(ends)
