"""Run the paper's experiment on a corpus with gold."""

import logging
from collections.abc import Callable, Sequence
from importlib.util import find_spec
from typing import Any

from msgspec.structs import replace

from aligner.api.settings import flat_settings, load_settings
from aligner.comparison.examples import annotators_kappa, read_examples, statistics
from aligner.comparison.experiment import Experiment
from aligner.comparison.results import Comparison
from aligner.comparison.trials import plan
from aligner.comparison.tuning import make_folds
from aligner.core import files
from aligner.core.comparing import SCORERS, TRIALS, VARIED
from aligner.core.errors import UsageError
from aligner.core.reading import Pairing
from aligner.pipeline.resolve import models_of

log = logging.getLogger(__name__)


def compare(
    corpus: files.Location,
    out: files.Location,
    *,
    scorers: Sequence[str] = SCORERS,
    trials: Sequence[str] = TRIALS,
    tune_on: files.Location | None = None,
    second_annotation: files.Location | None = None,
    first: int | None = None,
    progress: Callable[[int, int], None] = lambda done, total: None,
    **settings: Any,
) -> Comparison:
    """Score each scorer in each trial, in this process, and write tables and a plot to `out`.

    A scorer is `SCORER`, `SCORER=MODEL`, or several of these joined by `+` for an ensemble. `first`
    keeps that many source sentences of each pair. A scorer that fails raises nothing: its rows of
    `scores` have an `error`.
    """
    _check(scorers, trials, first, settings)
    given = load_settings({k: v for k, v in flat_settings(settings).items() if k not in VARIED})
    how = given.section(Pairing), given.recipe.reading, first
    examples = read_examples(corpus, *how)
    folds = make_folds(examples, read_examples(tune_on, *how) if tune_on else ())
    kappa = None
    if second_annotation:
        kappa = annotators_kappa(examples, read_examples(second_annotation, *how))
    folder = _writable(out)

    planned = plan(given.recipe, list(dict.fromkeys(scorers)), trials)
    if not folds and any(trial.tuned for trial in planned):
        log.warning("The tuned trials are left out: they need other texts, as --tune-on CORPUS.")
        planned = [trial for trial in planned if not trial.tuned]
    if "vecalign" in trials and not find_spec("sentweave"):
        log.warning("VecAlign is left out: it needs `pip install sentweave`.")
        planned = [trial for trial in planned if trial.name != "vecalign"]
    if not planned:
        raise UsageError("None of those trials can be run with those scorers. Choose others.")

    # Each way of asking an LLM has its own purse, and together they must keep to the cap.
    llms = {model for one in planned for model in models_of(one.recipe) if model.scorer == "llm"}
    runtime = replace(given.runtime, llm_max_usd=given.runtime.llm_max_usd / max(len(llms), 1))
    experiment = Experiment(examples, folds, runtime)
    for llm in llms:
        # A missing key or price is a wrong call, to be refused before hours of other trials.
        experiment.scorers.load(llm)
    scores, errors = experiment.run(planned, progress)
    comparison = Comparison(scores, errors, statistics(examples), kappa, experiment.scorers.usage)
    comparison.write(folder)
    return comparison


def _check(
    scorers: Sequence[str], trials: Sequence[str], first: int | None, settings: dict[str, Any]
) -> None:
    if isinstance(scorers, str) or isinstance(trials, str):
        raise UsageError('Give scorers and trials as lists, as in scorers=["labse"].')
    for trial in set(trials) - set(TRIALS):
        raise UsageError(f"There is no trial {trial!r}. Choose from {', '.join(TRIALS)}.")
    for name in settings.keys() & VARIED:
        raise UsageError(f"The trials set {name} themselves. Choose them with scorers and trials.")
    if first is not None and first < 1:
        raise UsageError(f"--first must be at least 1, not {first}.")


def _writable(out: files.Location) -> str:
    folder = files.absolute(out)
    try:
        files.write_file(files.join(folder, ".probe"), b"")
        files.delete_file(files.join(folder, ".probe"))
    except OSError as error:
        raise UsageError(f"{out} cannot be written ({error}). Choose another --out.") from None
    return folder
