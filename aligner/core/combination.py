"""Settings that bring in further scorers, and the models that they stand for."""

from typing import Annotated

import msgspec

from aligner.core.model import Model
from aligner.core.section import Section, doc


class Combination(Section, frozen=True):
    ensemble: Annotated[
        tuple[str, ...], doc("further scorers, each SCORER[=MODEL], to average with the first")
    ] = ()
    cascade: Annotated[
        str | None, doc("nli, reranker or llm, as SCORER[=MODEL], to review doubtful links")
    ] = None
    cascade_below: Annotated[float, doc("links below this score are doubtful", least=0)] = 0.8
    cascade_budget: Annotated[
        int, doc("most links of a pair that the cascade asks about", least=0)
    ] = 100


class Partners(msgspec.Struct, frozen=True, kw_only=True):
    """The pinned models beside a recipe's first, set when the recipe is resolved."""

    guide: Model | None = None
    ensemble: tuple[Model, ...] = ()
    reviewer: Model | None = None
