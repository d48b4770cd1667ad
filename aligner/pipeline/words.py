"""Compare the words of a pair's final links, with the model that suits its encoder."""

from collections.abc import Sequence
from functools import lru_cache

from aligner.core.alignment import Link
from aligner.pipeline.texts import is_turned
from aligner.pipeline.weights import weights_on_offer
from aligner.settings.recipe import Recipe
from aligner.words.compare import Compared, compare_words
from aligner.words.cutting import Text
from aligner.words.network import WordModel, shipped_model


def with_words(source: Text, target: Text, links: Sequence[Link], recipe: Recipe) -> Compared:
    if is_turned(source.document, target.document):
        turned = with_words(target, source, [link.mirrored() for link in links], recipe)
        wording = turned.wording and turned.wording[::-1]
        return turned._replace(links=[link.mirrored() for link in turned.links], wording=wording)
    model = _model_for(recipe)
    if model is None:
        source, target = (text._replace(encodings=None) for text in (source, target))
    return compare_words(source, target, links, model)


@lru_cache(maxsize=4)
def _model_for(recipe: Recipe) -> WordModel | None:
    """The shipped one serves the user's own decoder weights too, if the encoder is the same."""
    if recipe.decoding.decoder == "fitted":
        for weights in weights_on_offer(recipe.decoding.weights):
            if weights.digest == recipe.weights_digest:
                return shipped_model(weights.encoder, weights.layers)
    return None
