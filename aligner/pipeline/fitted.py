"""Align two documents with the default decoder."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from aligner.core.alignment import Link
from aligner.core.encodings import Array
from aligner.decoders.fitted.decode import Decoded, decode
from aligner.decoders.fitted.second_look import Reread
from aligner.decoders.fitted.side import prepare
from aligner.decoders.fitted.view import view_pair
from aligner.pipeline.structure import structure_of
from aligner.pipeline.texts import is_turned
from aligner.pipeline.weights import networks_for
from aligner.scorers.protocols import Scorers
from aligner.settings.recipe import Recipe
from aligner.settings.sections import Model
from aligner.words.cutting import Text

# An encoder of at most this many layers was chosen for speed.
_SHALLOW = 4


def align_by_fit(
    source: Text,
    target: Text,
    recipe: Recipe,
    scorers: Scorers,
    pinned: Sequence[Link],
    *,
    thorough: bool = True,
) -> Decoded:
    """Unless `thorough`, there is no second look and the pair learns no lexicon."""
    if is_turned(source.document, target.document):
        mirror = [link.mirrored() for link in pinned]
        turned = align_by_fit(target, source, recipe, scorers, mirror, thorough=thorough)
        return turned._replace(links=[link.mirrored() for link in turned.links])
    assert source.encodings and target.encodings
    folded = [source.folded, target.folded]
    sides = prepare(source.folded, source.encodings), prepare(target.folded, target.encodings)
    structures = structure_of(source.document), structure_of(target.document)
    cells = [(i, j) for link in pinned for i in link.source for j in link.target]
    known = np.array(cells, np.int64).reshape(-1, 2)
    pair = view_pair(*sides, folded, known, structures, lexicon=thorough)
    reread = rereading(recipe.model, scorers, folded)
    reread = reread._replace(frugal=(recipe.model.layers or 0) <= _SHALLOW)
    return decode(pair, structures, networks_for(recipe), reread if thorough else None, pinned)


def rereading(model: Model, scorers: Scorers, texts: Sequence[Sequence[str]]) -> Reread:
    """How the decoder gets its second look."""
    return Reread(partial(_reread, model, scorers, texts))


def _reread(
    model: Model, scorers: Scorers, texts: Sequence[Sequence[str]], *chosen: Array
) -> Array:
    sides = zip(texts, chosen, strict=True)
    return scorers.reread(model, [side[i] for side, indices in sides for i in indices]).vectors
