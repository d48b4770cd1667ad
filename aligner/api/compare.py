"""Run the paper's experiment on a corpus with gold."""

import logging
import secrets
from collections.abc import Callable, Mapping, Sequence
from importlib.util import find_spec
from typing import Any, Unpack

from msgspec.structs import replace

from aligner.comparison import SCORERS, TRIALS, VARIED
from aligner.comparison.experiment import Experiment
from aligner.comparison.gold_pairs import annotators_kappa, read_gold_pairs, statistics
from aligner.comparison.results import FILES, Comparison
from aligner.comparison.trials import plan
from aligner.comparison.tuning import make_folds
from aligner.core import files
from aligner.core.errors import UsageError
from aligner.core.locations import Location, absolute, join
from aligner.export.folder import OutputFolder
from aligner.pipeline.resolve import models_of
from aligner.scorers.registry import is_remote
from aligner.settings.keywords import CorpusKeywords
from aligner.settings.loading import flat_settings, load_settings
from aligner.settings.sections import Pairing

log = logging.getLogger(__name__)


def compare(
    corpus: Location,
    out: Location,
    *,
    scorers: Sequence[str] = SCORERS,
    trials: Sequence[str] = TRIALS,
    tune_on: Location | None = None,
    second_annotation: Location | None = None,
    first: int | None = None,
    progress: Callable[[int, int], None] = lambda done, total: None,
    **settings: Unpack[CorpusKeywords],
) -> Comparison:
    """Score each scorer in each trial, in this process, and write tables and a plot to `out`.

    A scorer is `SCORER`, `SCORER=MODEL`, or several of these joined by `+` for an ensemble. `first`
    keeps that many source sentences of each pair. A scorer that fails raises nothing: its rows of
    `scores` have an `error`.
    """
    _check(scorers, trials, first, settings)
    given = load_settings({k: v for k, v in flat_settings(settings).items() if k not in VARIED})
    how = given.section(Pairing), given.recipe.reading, first
    gold_pairs = read_gold_pairs(corpus, *how)
    folds = make_folds(gold_pairs, read_gold_pairs(tune_on, *how) if tune_on else ())
    kappa = None
    if second_annotation:
        kappa = annotators_kappa(gold_pairs, read_gold_pairs(second_annotation, *how))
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
    llms = {model for one in planned for model in models_of(one.recipe) if is_remote(model)}
    runtime = replace(given.runtime, llm_max_usd=given.runtime.llm_max_usd / max(len(llms), 1))
    experiment = Experiment(gold_pairs, folds, runtime)
    for llm in llms:
        # A missing key or price is a wrong call, to be refused before hours of other trials.
        experiment.scorers.load(llm)
    scores, errors = experiment.run(planned, progress)
    comparison = Comparison(scores, errors, statistics(gold_pairs), kappa, experiment.scorers.usage)
    comparison.write(folder)
    return comparison


def _check(
    scorers: Sequence[str], trials: Sequence[str], first: int | None, settings: Mapping[str, Any]
) -> None:
    if isinstance(scorers, str) or isinstance(trials, str):
        raise UsageError('Give scorers and trials as lists, as in scorers=["labse"].')
    for trial in set(trials) - set(TRIALS):
        raise UsageError(f"There is no trial {trial!r}. Choose from {', '.join(TRIALS)}.")
    for name in settings.keys() & VARIED:
        raise UsageError(f"The trials set {name} themselves. Choose them with scorers and trials.")
    if first is not None and first < 1:
        raise UsageError(f"--first must be at least 1, not {first}.")


def _writable(out: Location) -> str:
    folder = absolute(out)
    OutputFolder(folder, "compare").check(FILES)
    try:
        files.write_file(probe := join(folder, f".{secrets.token_hex(4)}.tmp"), b"")
        files.delete_file(probe)
    except OSError as error:
        raise UsageError(f"{out} cannot be written ({error}). Choose another --out.") from None
    return folder
