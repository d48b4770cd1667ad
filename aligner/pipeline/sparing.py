"""The default decoder, with no more of the model than each passage and pair needs."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from aligner.core.alignment import Link
from aligner.pipeline.depth import deeper_recipe
from aligner.pipeline.fitted import align_by_fit
from aligner.pipeline.identical import identical_passages
from aligner.pipeline.texts import encoded
from aligner.scorers.protocols import Scorers
from aligner.settings.recipe import Recipe
from aligner.words.cutting import Text


class Found(NamedTuple):
    links: list[Link]
    related: float | None
    # With the encodings that the links rest on, if any, and the recipe that made those.
    texts: tuple[Text, Text]
    recipe: Recipe


def align_sparingly(
    source: Text, target: Text, recipe: Recipe, scorers: Scorers, pinned: Sequence[Link]
) -> Found:
    skipped, edges, rest = identical_passages(source, target, pinned)
    excerpts = _only(source, rest[0]), _only(target, rest[1])
    numbers = [{index: number for number, index in enumerate(kept)} for kept in rest]
    fixed = [link.renumbered(*numbers) for link in [*pinned, *edges]]
    read = encoded(*excerpts, recipe.model, scorers)
    found = align_by_fit(*read, recipe, scorers, fixed)
    if deeper := deeper_recipe(recipe, found):
        return align_sparingly(source, target, deeper, scorers, pinned)
    ours, theirs = map(_with_encodings, (source, target), read, rest)
    links = [link.renumbered(*rest) for link in found.links] + skipped if skipped else found.links
    return Found(links, found.related, (ours, theirs), recipe)


def _only(text: Text, kept: Sequence[int]) -> Text:
    return Text(text.document.only(kept), [text.folded[index] for index in kept])


def _with_encodings(whole: Text, excerpt: Text, kept: Sequence[int]) -> Text:
    """The sentences outside the excerpt have no tokens."""
    assert excerpt.encodings
    offsets = excerpt.encodings.offsets[np.searchsorted(kept, np.arange(len(whole.folded) + 1))]
    return whole._replace(encodings=replace(excerpt.encodings, offsets=offsets))
