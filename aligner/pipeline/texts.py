"""Fold and encode a pair once, for the default decoder and for its words."""

from aligner.core.document import Document
from aligner.scorers.protocols import Scorers
from aligner.settings.recipe import Recipe
from aligner.settings.sections import Model
from aligner.text.fold import fold
from aligner.words.cutting import Text


def is_turned(source: Document, target: Document) -> bool:
    """Working in one fixed orientation makes swapped sides give the exact mirror image."""
    return target.texts < source.texts


def texts_of(
    source: Document, target: Document, recipe: Recipe, scorers: Scorers
) -> tuple[Text, Text]:
    """Only the default decoder has a vector a token."""
    texts = folded(source), folded(target)
    return encoded(*texts, recipe.model, scorers) if recipe.decoding.decoder == "fitted" else texts


def folded(document: Document) -> Text:
    return Text(document, [fold(text) for text in document.texts])


def encoded(source: Text, target: Text, model: Model, scorers: Scorers) -> tuple[Text, Text]:
    if is_turned(source.document, target.document):
        return encoded(target, source, model, scorers)[::-1]
    first, second = scorers.encode(model, source.folded + target.folded).split(len(source.folded))
    return source._replace(encodings=first), target._replace(encodings=second)
