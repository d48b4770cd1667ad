"""Align two documents with the default decoder."""

from collections.abc import Sequence

import numpy as np

from aligner.core.alignment import Link
from aligner.core.document import Document
from aligner.decoders.fitted.decode import decode
from aligner.decoders.fitted.priors import Structure
from aligner.decoders.fitted.side import prepare
from aligner.pipeline.weights import networks_for
from aligner.pipeline.words import Encoded, measure_change
from aligner.scorers.protocols import Scorers
from aligner.settings.recipe import Recipe
from aligner.text.fold import fold


def align_by_fit(
    source: Document, target: Document, recipe: Recipe, scorers: Scorers, pinned: Sequence[Link]
) -> list[Link]:
    # One fixed orientation makes swapped sides give the exact mirror image, ties included.
    if target.texts < source.texts:
        links = align_by_fit(target, source, recipe, scorers, [link.mirrored() for link in pinned])
        return [link.mirrored() for link in links]
    folded = [[fold(text) for text in document.texts] for document in (source, target)]
    parts = scorers.encode(recipe.model, folded[0] + folded[1]).split(len(source))
    ours, theirs = (
        Encoded(document, texts, encodings, prepare(texts, encodings))
        for document, texts, encodings in zip((source, target), folded, parts, strict=True)
    )
    structures = _structure(source), _structure(target)
    links = decode(ours.side, theirs.side, structures, networks_for(recipe), pinned)
    return measure_change(ours, theirs, links)


def _structure(document: Document) -> Structure:
    return Structure(
        np.array([sentence.paragraph for sentence in document.sentences]),
        np.array([sentence.heading for sentence in document.sentences]),
    )
