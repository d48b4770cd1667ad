"""Which models a recipe needs beside its first, and the defaults that depend on its decoder."""

from typing import cast, get_args

from msgspec.structs import replace

from aligner.core.combination import Partners
from aligner.core.errors import UsageError
from aligner.core.model import Model, ScorerName
from aligner.core.recipe import Recipe
from aligner.core.window import Window
from aligner.scorers import catalog


def with_partners(recipe: Recipe) -> Recipe:
    """Pin them all. The recipe's decoder must have been chosen."""
    decoder, combination = recipe.decoding.decoder, recipe.combination
    if decoder == "fitted" and combination.ensemble:
        raise UsageError("The fitted decoder takes no ensemble. Use --decoder follow.")
    if decoder == "fitted" and recipe.window != Window():
        raise UsageError(
            "The fitted decoder has no window, threshold or span to set. Leave those settings "
            "out, or use --decoder follow or --decoder window."
        )
    first = _prompted(recipe.model, recipe)
    ensemble = tuple(_prompted(named(name, recipe.model), recipe) for name in combination.ensemble)
    partners = Partners(
        guide=_guide((first, *ensemble), recipe), ensemble=ensemble, reviewer=_reviewer(recipe)
    )
    recipe = replace(recipe, model=first, partners=partners)
    if sum(model.scorer == "llm" for model in (first, *partner_models(recipe))) > 1:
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
    if scorer not in get_args(ScorerName):
        choices = ", ".join(get_args(ScorerName))
        raise UsageError(f"There is no scorer {scorer!r}. Choose from {choices}.")
    if scorer == "llm":
        own = first.model if first.scorer == "llm" else None
        return catalog.pinned(
            replace(first, scorer="llm", model=model or own, revision=None, layers=None)
        )
    return catalog.pinned(Model(scorer=cast(ScorerName, scorer), model=model or None))


def _prompted(model: Model, recipe: Recipe) -> Model:
    if model.scorer != "llm":
        return model
    mode = model.llm_mode or ("strict" if recipe.decoding.decoder == "window" else "free")
    span = 1 if mode == "strict" else model.llm_max_span or recipe.window.max_span or 3
    return replace(model, llm_mode=mode, llm_max_span=span)


def _guide(models: tuple[Model, ...], recipe: Recipe) -> Model | None:
    window = window_of(recipe)
    shortlisted = window.shortlist and not all(map(catalog.is_encoder, models))
    if recipe.decoding.decoder == "fitted" or (window.centre == "index" and not shortlisted):
        return None
    guide = next(filter(catalog.is_cosine, models), None) or named(window.guide, recipe.model)
    if not catalog.is_cosine(guide):
        raise UsageError(f"The guide must be labse, minilm or laser, not {guide.scorer}.")
    return guide


def _reviewer(recipe: Recipe) -> Model | None:
    if recipe.combination.cascade is None:
        return None
    reviewer = named(recipe.combination.cascade, recipe.model)
    if catalog.is_encoder(reviewer):
        raise UsageError(f"The cascade takes nli, reranker or llm, not {reviewer.scorer}.")
    if reviewer.scorer == "llm":
        # It is shown whole readings of a link, and picks one or none.
        return replace(reviewer, llm_mode="free", llm_max_span=1)
    return reviewer
