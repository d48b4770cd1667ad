"""Which models a recipe needs beside its first, and the defaults that depend on its decoder."""

from msgspec.structs import replace

from aligner.core.errors import UsageError
from aligner.scorers import registry
from aligner.scorers.registry import Kind
from aligner.settings.recipe import Partners, Recipe
from aligner.settings.sections import OWN_ENCODER, Model, Window


def with_partners(recipe: Recipe) -> Recipe:
    """Pin them all. The recipe's decoder must have been chosen."""
    combination = recipe.combination
    first = _prompted(recipe.model, recipe)
    ensemble = tuple(_prompted(named(name, recipe.model), recipe) for name in combination.ensemble)
    partners = Partners(
        guide=_guide((first, *ensemble), recipe), ensemble=ensemble, reviewer=_reviewer(recipe)
    )
    recipe = replace(recipe, model=first, partners=partners)
    if sum(map(registry.is_remote, (first, *partner_models(recipe)))) > 1:
        raise UsageError("A recipe takes one LLM, so that one spending cap holds. Drop the others.")
    return recipe


def partner_models(recipe: Recipe) -> list[Model]:
    partners = recipe.partners
    return [model for model in (partners.guide, *partners.ensemble, partners.reviewer) if model]


def window_of(recipe: Recipe) -> Window:
    """The window's settings, with those left open filled in for the recipe's decoder."""
    window = recipe.window
    if recipe.decoding.decoder == "window":
        return replace(window, centre=window.centre or "index", max_span=window.max_span or 1)
    return replace(
        window,
        centre=window.centre or "text",
        max_span=window.max_span or 4,
        shortlist=window.shortlist or 5,
    )


def named(name: str, first: Model) -> Model:
    """The pinned model for `SCORER` or `SCORER=MODEL`. An LLM's settings come from `first`."""
    scorer, _, model = (part.strip() for part in name.partition("="))
    if scorer == OWN_ENCODER:
        raise UsageError("Your own encoder must be the first scorer. Pass it as `scorer`.")
    bare = Model(scorer=scorer, model=model or None)
    if registry.is_prompted(bare):
        own = first.model if first.scorer == scorer else None
        return registry.pinned(
            replace(first, scorer=scorer, model=model or own, revision=None, layers=None)
        )
    return registry.pinned(bare)


def _prompted(model: Model, recipe: Recipe) -> Model:
    if not registry.is_prompted(model):
        return model
    mode = model.llm_mode or ("strict" if recipe.decoding.decoder == "window" else "free")
    span = 1 if mode == "strict" else model.llm_max_span or recipe.window.max_span or 3
    return replace(model, llm_mode=mode, llm_max_span=span)


def _guide(models: tuple[Model, ...], recipe: Recipe) -> Model | None:
    window = window_of(recipe)
    shortlisted = window.shortlist and not all(map(registry.is_encoder, models))
    if recipe.decoding.decoder == "fitted" or (window.centre == "index" and not shortlisted):
        return None
    guide = next(filter(registry.is_cosine, models), None) or named(window.guide, recipe.model)
    if not registry.is_cosine(guide):
        names = registry.names_of(Kind.SENTENCE_VECTORS)
        raise UsageError(f"The guide must be {names}, not {guide.scorer}.")
    return guide


def _reviewer(recipe: Recipe) -> Model | None:
    if recipe.combination.cascade is None:
        return None
    reviewer = named(recipe.combination.cascade, recipe.model)
    if registry.is_encoder(reviewer):
        names = registry.names_of(Kind.PAIR_SCORES, Kind.CHOICE)
        raise UsageError(f"The cascade takes {names}, not {reviewer.scorer}.")
    if registry.is_prompted(reviewer):
        # It is shown whole readings of a link, and picks one or none.
        return replace(reviewer, llm_mode="free", llm_max_span=1)
    return reviewer
