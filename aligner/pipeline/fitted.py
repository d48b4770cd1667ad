"""Align two documents with the default decoder."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from aligner.core.alignment import Link
from aligner.core.document import Document
from aligner.core.encodings import Array
from aligner.decoders.fitted.decode import Decoded, decode
from aligner.decoders.fitted.second_look import Reread
from aligner.decoders.fitted.side import prepare
from aligner.decoders.fitted.view import view_pair
from aligner.pipeline.structure import structure_of
from aligner.pipeline.weights import networks_for
from aligner.pipeline.words import Encoded, measure_change
from aligner.scorers.protocols import Scorers
from aligner.settings.recipe import Recipe
from aligner.settings.sections import Model
from aligner.text.fold import fold

_SHALLOW = 4


def align_by_fit(
    source: Document, target: Document, recipe: Recipe, scorers: Scorers, pinned: Sequence[Link]
) -> Decoded:
    # One fixed orientation makes swapped sides give the exact mirror image, ties included.
    if target.texts < source.texts:
        mirror = [link.mirrored() for link in pinned]
        links, related = align_by_fit(target, source, recipe, scorers, mirror)
        return Decoded([link.mirrored() for link in links], related)
    folded = [[fold(text) for text in document.texts] for document in (source, target)]
    parts = scorers.encode(recipe.model, folded[0] + folded[1]).split(len(source))
    ours, theirs = (
        Encoded(document, texts, encodings, prepare(texts, encodings))
        for document, texts, encodings in zip((source, target), folded, parts, strict=True)
    )
    structures = structure_of(source), structure_of(target)
    cells = [(i, j) for link in pinned for i in link.source for j in link.target]
    pair = view_pair(ours.side, theirs.side, folded, np.array(cells, np.int64).reshape(-1, 2))
    reread = rereading(recipe.model, scorers, folded)
    links, related = decode(pair, structures, networks_for(recipe), reread, pinned)
    return Decoded(measure_change(ours, theirs, links), related)


def rereading(model: Model, scorers: Scorers, texts: Sequence[Sequence[str]]) -> Reread | None:
    """How the decoder gets its second look. A shallow encoder is chosen for speed, and has none."""
    if (model.layers or 0) <= _SHALLOW:
        return None
    return partial(_reread, model, scorers, texts)


def _reread(
    model: Model, scorers: Scorers, texts: Sequence[Sequence[str]], *chosen: Array
) -> Array:
    sides = zip(texts, chosen, strict=True)
    return scorers.reread(model, [side[i] for side, indices in sides for i in indices]).vectors
