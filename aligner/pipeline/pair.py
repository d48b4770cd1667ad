"""Align two documents."""

from collections.abc import Sequence
from dataclasses import replace

from aligner.core.alignment import Alignment, Link
from aligner.core.correction import Correction
from aligner.core.document import Document
from aligner.corrections.mending import mend
from aligner.corrections.placement import anchor
from aligner.decoders.order import arrange
from aligner.pipeline.cascade import review
from aligner.pipeline.sparing import Found, align_sparingly
from aligner.pipeline.texts import folded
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
    """The documents are as they were read, and the recipe must be resolved."""
    source, target = mend(corrections, source, target)
    pinned, warnings = anchor(corrections, source, target)
    alignment = align_around(source, target, recipe, scorers, pinned, unaided=bool(pinned))
    warned = tuple(dict.fromkeys([*alignment.warnings, *warnings]))
    return replace(alignment, warnings=warned, corrections=tuple(corrections))


def align_around(
    source: Document,
    target: Document,
    recipe: Recipe,
    scorers: Scorers,
    pinned: Sequence[Link],
    *,
    unaided: bool = False,
) -> Alignment:
    """Keep these links and find the rest; with `unaided`, also what is found without them."""
    # A blank cell of a list keeps its number, and has no counterpart.
    filled = [[i for i, text in enumerate(side.texts) if text] for side in (source, target)]
    ours, theirs = map(Document.only, (source, target), filled)
    empty = [tuple(i for i, text in enumerate(side.texts) if not text) for side in (source, target)]
    blanks = Link(empty[0], empty[1]).undone()

    texts = folded(ours), folded(theirs)

    def found_around(pinned: Sequence[Link]) -> Found:
        if recipe.decoding.decoder == "fitted":
            found = align_sparingly(*texts, recipe, scorers, pinned)
        else:
            links = align_in_windows(ours, theirs, recipe, scorers, pinned)
            found = Found(links, None, texts, recipe)
        return found._replace(links=review(ours, theirs, found.links, recipe, scorers))

    def finished(links: list[Link]) -> tuple[Link, ...]:
        return arrange([link.renumbered(*filled) for link in links] + blanks if blanks else links)

    numbers = [{index: number for number, index in enumerate(kept)} for kept in filled]
    found = found_around([link.renumbered(*numbers) for link in pinned])
    links, wording, one_language = with_words(*found.texts, found.links, found.recipe)
    return Alignment(
        source,
        target,
        finished(links),
        recipe.signature,
        tuple(dict.fromkeys([*source.warnings, *target.warnings])),
        unaided=finished(found_around([]).links) if unaided else (),
        related=found.related,
        wording=wording,
        one_language=one_language,
    )
