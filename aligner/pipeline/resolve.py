"""Settle what a recipe leaves open, so that its digest stands for one result."""

from msgspec.structs import replace

from aligner.core.errors import UsageError
from aligner.core.locations import absolute
from aligner.pipeline.partners import partner_models, with_partners
from aligner.pipeline.unused import refuse_unused
from aligner.pipeline.weights import Weights, weights_on_offer
from aligner.scorers import hub, registry
from aligner.settings.recipe import Depth, Recipe
from aligner.settings.sections import Decoding, Model


def resolve(recipe: Recipe, *, strict: bool = True) -> Recipe:
    """Unless `strict`, settings that only other recipes read may stand in this one."""
    resolved = with_partners(_with_decoder(recipe))
    if strict:
        refuse_unused(recipe, resolved)
    return resolved


def _with_decoder(recipe: Recipe) -> Recipe:
    model, decoder, own = (
        registry.pinned(recipe.model),
        recipe.decoding.decoder,
        recipe.decoding.weights,
    )
    wants_tokens = registry.scorer_of(model).fittable and model.layers is not None
    if decoder == "auto" and (own or wants_tokens):
        decoder = "fitted"
    weights = _weights_for(model, own) if decoder in ("auto", "fitted") else None
    if weights:
        deepest = (not own and _weights_for(replace(model, layers=None), None)) or weights
        recipe = replace(
            recipe,
            model=replace(model, layers=weights.layers),
            decoding=Decoding(decoder="fitted", weights=own and absolute(own)),
            weights_digest=weights.digest,
            deeper=None if deepest is weights else Depth(deepest.layers, deepest.digest),
        )
    elif decoder == "fitted":
        depth = f" at {model.layers} layers" if model.layers else ""
        raise UsageError(
            f"There are no fitted weights for {model.model}{depth}"
            f"{f' in {own}' if own else ''}. Leave out --decoder, --layers, --weights and "
            "--preset fast, or fit some with `aligner fit` and pass them as --weights."
        )
    elif own or wants_tokens:
        raise UsageError(
            f"--weights, --layers and --preset fast are for the fitted decoder, not for {decoder}. "
            "Leave out one or the other."
        )
    else:
        chosen = Decoding(decoder="follow" if decoder == "auto" else decoder)
        recipe = replace(recipe, model=model, decoding=chosen)
    return recipe


def _weights_for(model: Model, own: str | None) -> Weights | None:
    """Only those fitted to this very encoder; the deepest, where the depth is left open."""
    if not registry.scorer_of(model).fittable:
        return None
    assert model.model
    encoder = hub.fingerprint(hub.snapshot(model.model, model.revision))
    fitting = [
        weights
        for weights in weights_on_offer(own)
        if weights.encoder == encoder and model.layers in (None, weights.layers)
    ]
    return max(fitting, key=lambda weights: weights.layers, default=None)


def models_of(recipe: Recipe) -> list[Model]:
    """Every model that a resolved recipe uses."""
    return list(dict.fromkeys([recipe.model, *partner_models(recipe)]))


def encoders_of(recipe: Recipe) -> list[Model]:
    """The models that will encode every folded sentence of both sides."""
    return [model for model in models_of(recipe) if registry.is_encoder(model)]
