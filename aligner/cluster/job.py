"""What a run hands to its workers."""

from collections.abc import Collection
from typing import NamedTuple

from aligner.core.encoder import Encoder
from aligner.scorers.registry import is_encoder
from aligner.settings.recipe import Recipe
from aligner.settings.sections import Model, Runtime, Workers

# A pair scorer reads each sentence once for every candidate.
PAIR_SCORER_COST = 30


class Job(NamedTuple):
    root: str
    recipe: Recipe
    runtime: Runtime
    workers: Workers
    encoder: Encoder | None
    # A file that says that the work may kill the process that does it.
    hazard: str
    # The ids of the pairs that the last run aligned with this recipe.
    earlier: Collection[str]


def pair_raters(recipe: Recipe) -> list[Model]:
    """The pair scorers that rate every sentence. A cascade's is asked about few."""
    return [model for model in (recipe.model, *recipe.partners.ensemble) if not is_encoder(model)]


def model_cost(recipe: Recipe) -> int:
    """How many times as long as an encoder the recipe's models take."""
    return PAIR_SCORER_COST if pair_raters(recipe) else 1
