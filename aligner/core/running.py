"""Settings of a corpus run. None of them makes a stored result stale."""

from typing import Annotated

from msgspec import Meta

from aligner.core.section import Positive, Section, doc

Share = Annotated[float, Meta(ge=0.01, le=1)]


class Running(Section, frozen=True):
    workers: Annotated[
        Positive | None, doc("actors for each model (default: one a GPU, or else one a core)")
    ] = None
    gpus_per_worker: Annotated[
        Share | None, doc("an actor's share of a GPU (default: the models share each one equally)")
    ] = None
    wait_minutes: Annotated[
        float, doc("give up when a model has had no worker for this long", least=0.05)
    ] = 20.0
    keep_days: Annotated[
        float, doc("delete replaced runs and unused cache files after this long", least=1)
    ] = 30.0
