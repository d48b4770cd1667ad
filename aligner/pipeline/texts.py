"""Fold and encode a pair once, for the default decoder and for its words."""

from aligner.core.document import Document
from aligner.scorers.protocols import Scorers
from aligner.settings.recipe import Recipe
from aligner.text.fold import fold
from aligner.words.cutting import Text


def is_turned(source: Document, target: Document) -> bool:
    """Working in one fixed orientation makes swapped sides give the exact mirror image."""
    return target.texts < source.texts


def texts_of(
    source: Document, target: Document, recipe: Recipe, scorers: Scorers
) -> tuple[Text, Text]:
    """Only the default decoder has a vector a token."""
    if is_turned(source, target):
        return texts_of(target, source, recipe, scorers)[::-1]
    ours, theirs = ([fold(text) for text in document.texts] for document in (source, target))
    if recipe.decoding.decoder != "fitted":
        return Text(source, ours), Text(target, theirs)
    first, second = scorers.encode(recipe.model, ours + theirs).split(len(ours))
    return Text(source, ours, first), Text(target, theirs, second)
