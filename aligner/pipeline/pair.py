"""Align two documents."""

from collections.abc import Sequence
from dataclasses import replace

from aligner.core.alignment import Alignment, Correction, Link
from aligner.core.document import Document
from aligner.corrections.placement import anchor
from aligner.decoders.order import arrange
from aligner.pipeline.cascade import review
from aligner.pipeline.fitted import align_by_fit
from aligner.pipeline.texts import texts_of
from aligner.pipeline.windowed import align_in_windows
from aligner.pipeline.words import with_words
from aligner.scorers.protocols import Scorers
from aligner.settings.recipe import Recipe


def align_documents(
    source: Document,
    target: Document,
    recipe: Recipe,
    scorers: Scorers,
    corrections: Sequence[Correction] = (),
) -> Alignment:
    """The recipe must be resolved."""
    # A blank cell of a list keeps its number, and has no counterpart.
    filled = [[i for i, text in enumerate(side.texts) if text] for side in (source, target)]
    ours, theirs = map(_only, (source, target), filled)
    empty = [tuple(i for i, text in enumerate(side.texts) if not text) for side in (source, target)]
    blanks = Link(empty[0], empty[1]).undone()

    texts = texts_of(ours, theirs, recipe, scorers)

    def links_around(pinned: Sequence[Link]) -> tuple[list[Link], float | None]:
        if recipe.decoding.decoder == "fitted":
            links, related = align_by_fit(*texts, recipe, scorers, pinned)
        else:
            links, related = align_in_windows(ours, theirs, recipe, scorers, pinned), None
        return review(ours, theirs, links, recipe, scorers), related

    def finished(links: list[Link]) -> tuple[Link, ...]:
        return arrange([_renumbered(link, *filled) for link in links] + blanks if blanks else links)

    pinned, warnings = anchor(corrections, ours, theirs)
    links, related = links_around(pinned)
    links, wording = with_words(*texts, links, recipe)
    return Alignment(
        source,
        target,
        finished(links),
        recipe.signature,
        tuple(dict.fromkeys([*source.warnings, *target.warnings, *warnings])),
        unaided=finished(links_around([])[0]) if pinned else (),
        corrections=tuple(corrections),
        related=related,
        wording=wording,
    )


def _only(document: Document, kept: Sequence[int]) -> Document:
    if len(kept) == len(document):
        return document
    return replace(document, sentences=tuple(document.sentences[index] for index in kept))


def _renumbered(link: Link, source: Sequence[int], target: Sequence[int]) -> Link:
    return link._replace(
        source=tuple(source[i] for i in link.source), target=tuple(target[j] for j in link.target)
    )
