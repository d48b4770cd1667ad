"""Align two documents."""

from collections.abc import Sequence

from aligner.core.alignment import Alignment
from aligner.core.correction import Correction
from aligner.core.document import Document
from aligner.core.recipe import Recipe
from aligner.core.scoring import Scorers
from aligner.decoders.arrange import arrange
from aligner.pipeline.anchoring import anchor
from aligner.pipeline.cascade import review
from aligner.pipeline.windowed import align_in_windows


def align_documents(
    source: Document,
    target: Document,
    recipe: Recipe,
    scorers: Scorers,
    corrections: Sequence[Correction] = (),
) -> Alignment:
    """The recipe must be resolved."""
    pinned, warnings = anchor(corrections, source, target)
    links = align_in_windows(source, target, recipe, scorers, pinned)
    links = review(source, target, links, recipe, scorers)
    return Alignment(source, target, arrange(links), recipe.signature, tuple(warnings))
