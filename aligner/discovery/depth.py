"""Shallow vectors can align two texts, but cannot find a far language's sentence among many."""

import logging

from msgspec.structs import replace

from aligner.core.errors import UsageError
from aligner.settings.recipe import Recipe
from aligner.settings.sections import Model

log = logging.getLogger(__name__)

_LEAST_LAYERS = 6


def is_shallow(model: Model) -> bool:
    return (model.layers or _LEAST_LAYERS) < _LEAST_LAYERS


def deep_enough(recipe: Recipe) -> Recipe:
    """For the whole of a run that searches: its pairs are aligned from the index's encodings."""
    if not is_shallow(recipe.model):
        return recipe
    if recipe.decoding.weights:
        raise UsageError(
            f"--pairing discover and --reuse need at least {_LEAST_LAYERS} layers. Leave out "
            "--weights and --layers, then run the manifest with them."
        )
    log.warning(
        "--pairing discover and --reuse encode every sentence with the default's layers. This run "
        "aligns with those too, which is faster than encoding again with fewer."
    )
    return replace(recipe, model=replace(recipe.model, layers=None))
