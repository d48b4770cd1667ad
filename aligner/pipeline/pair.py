"""Align two documents."""

from collections.abc import Sequence

from aligner.core.alignment import Alignment, Correction, Link
from aligner.core.document import Document
from aligner.corrections.placement import anchor
from aligner.decoders.order import arrange
from aligner.pipeline.cascade import review
from aligner.pipeline.fitted import align_by_fit
from aligner.pipeline.windowed import align_in_windows
from aligner.scorers.protocols import Scorers
from aligner.settings.recipe import Recipe
from aligner.text.fold import fold


def align_documents(
    source: Document,
    target: Document,
    recipe: Recipe,
    scorers: Scorers,
    corrections: Sequence[Correction] = (),
) -> Alignment:
    """The recipe must be resolved."""
    decode = align_by_fit if recipe.decoding.decoder == "fitted" else align_in_windows

    def links_around(pinned: Sequence[Link]) -> tuple[Link, ...]:
        links = decode(source, target, recipe, scorers, pinned)
        links = review(source, target, links, recipe, scorers)
        return arrange(_mark_if_same(link, source, target) for link in links)

    pinned, warnings = anchor(corrections, source, target)
    return Alignment(
        source,
        target,
        links_around(pinned),
        recipe.signature,
        tuple(warnings),
        unaided=links_around([]) if pinned else (),
        corrections=tuple(corrections),
    )


def _mark_if_same(link: Link, source: Document, target: Document) -> Link:
    same = link.matched and fold(source.passage(link.source)) == fold(target.passage(link.target))
    return link._replace(change=0.0, source_only=(), target_only=()) if same else link
