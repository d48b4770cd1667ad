"""Settle what a recipe leaves open, so that its digest stands for one result."""

from msgspec.structs import replace

from aligner.core.model import Model
from aligner.core.recipe import Recipe
from aligner.pipeline.partners import partner_models, with_partners
from aligner.scorers import catalog


def resolve(recipe: Recipe) -> Recipe:
    decoder = "follow" if recipe.decoding.decoder == "auto" else recipe.decoding.decoder
    recipe = replace(
        recipe,
        model=catalog.pinned(recipe.model),
        decoding=replace(recipe.decoding, decoder=decoder),
    )
    return with_partners(recipe)


def models_of(recipe: Recipe) -> list[Model]:
    """Every model that a resolved recipe uses."""
    return list(dict.fromkeys([recipe.model, *partner_models(recipe)]))


def encoders_of(recipe: Recipe) -> list[Model]:
    """The models that will encode every folded sentence of both sides."""
    return [model for model in models_of(recipe) if catalog.is_encoder(model)]
