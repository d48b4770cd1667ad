"""Run the trials and measure them."""

import time
from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from typing import Any

import polars as pl

from aligner.comparison import mistakes
from aligner.comparison.gold_pairs import GoldPair
from aligner.comparison.trials import Trial
from aligner.comparison.tuning import Fold, tune
from aligner.core.alignment import Link
from aligner.core.document import Document
from aligner.core.encodings import Array, Encodings
from aligner.core.errors import FatalScorerError, ScorerError
from aligner.evaluation.accuracy import score_links
from aligner.pipeline.pair import align_documents
from aligner.scorers.local import LocalScorers
from aligner.scorers.protocols import Query
from aligner.settings.recipe import Recipe
from aligner.settings.sections import Model, Runtime

_FIGURES = [
    f"{kind}_{name}" for kind in ("strict", "link") for name in ("precision", "recall", "f1")
]
_LABELS = ("trial", "scorer", "window")
SCORES = (
    dict.fromkeys(_LABELS, pl.String())
    | dict.fromkeys([*_FIGURES, "strict_f1_low", "strict_f1_high", "agreement"], pl.Float64())
    | {"tuned": pl.List(pl.Float64), "pairs_scored": pl.Int64(), "seconds": pl.Float64()}
    | {"cached": pl.Float64(), "signature": pl.String(), "error": pl.String()}
)
ERRORS = dict.fromkeys([*_LABELS, *mistakes.COLUMNS], pl.String())


class Experiment:
    def __init__(
        self, gold_pairs: Sequence[GoldPair], folds: Sequence[Fold], runtime: Runtime
    ) -> None:
        self.gold_pairs, self.folds = gold_pairs, folds
        self.scorers = _Meter(runtime)
        self._errors: list[tuple[str | None, ...]] = []

    def run(
        self, trials: Sequence[Trial], progress: Callable[[int, int], None]
    ) -> tuple[pl.DataFrame, pl.DataFrame]:
        """The scores and the errors. A scorer that fails loses only its own rows."""
        rows: list[dict[str, Any]] = []
        stopped: dict[str, str] = {}
        shown = 0

        def advance(part: int, whole: int) -> None:
            # A trial asks the models several times, and the bar must not go back for that.
            nonlocal shown
            shown = max(shown, 100 * len(rows) + 90 * part // whole)
            progress(shown, 100 * len(trials))

        self.scorers.progress = advance
        for trial in trials:
            row: dict[str, Any] = {"error": stopped.get(trial.scorer)}
            try:
                row = row if row["error"] else self._measure(trial)
            except ScorerError as error:
                row = {"error": str(error)}
                if isinstance(error, FatalScorerError):
                    stopped[trial.scorer] = str(error)
            rows.append(row | {"trial": trial.name, "scorer": trial.scorer, "window": trial.window})
            advance(0, 1)
        return pl.DataFrame(rows, SCORES), pl.DataFrame(self._errors, ERRORS, orient="row")

    def _measure(self, trial: Trial) -> dict[str, Any]:
        groups = [(self.gold_pairs, trial.recipe)]
        if trial.tuned:
            groups = [
                (scored, tune(trial.recipe, trial.tuned, tuning, self.scorers))
                for scored, tuning in self.folds
            ]
        self.scorers.start()
        found = {
            gold_pair.id: self._align(gold_pair.source, gold_pair.target, trial, recipe)
            for gold_pairs, recipe in groups
            for gold_pair in gold_pairs
        }
        cost = self.scorers.cost()
        accuracy = score_links({one.id: (found[one.id], one.gold) for one in self.gold_pairs})
        low, high = accuracy.intervals["strict_f1"] or (None, None)
        for gold_pair in self.gold_pairs:
            for mistake in mistakes.mistakes(gold_pair, found[gold_pair.id]):
                self._errors.append((trial.name, trial.scorer, trial.window, *mistake))
        return {
            **{name: accuracy.pooled[name] for name in _FIGURES},
            **cost,
            "strict_f1_low": low,
            "strict_f1_high": high,
            "agreement": self._agreement(trial, found) if trial.mirrored else None,
            "tuned": trial.tuned and [getattr(one.window, trial.tuned) for _, one in groups],
            "signature": trial.recipe.signature,
        }

    def _agreement(self, trial: Trial, found: dict[str, Sequence[Link]]) -> float:
        """Link F1 between the alignment and the mirror image of that with the sides swapped."""
        both = {}
        for gold_pair in self.gold_pairs:
            swapped = self._align(gold_pair.target, gold_pair.source, trial, trial.recipe)
            both[gold_pair.id] = found[gold_pair.id], [one.mirrored() for one in swapped]
        return score_links(both).pooled["link_f1"]

    def _align(
        self, source: Document, target: Document, trial: Trial, recipe: Recipe
    ) -> Sequence[Link]:
        if trial.name != "vecalign":
            return align_documents(source, target, recipe, self.scorers).links
        from aligner.comparison.vecalign import vecalign

        return vecalign(source, target, recipe.model, self.scorers)


class _Meter(LocalScorers):
    """Scorers that tell what the work since `start` has cost."""

    def __init__(self, runtime: Runtime) -> None:
        super().__init__(runtime)
        self.start()

    def start(self) -> None:
        self._started = time.perf_counter()
        self._before: Counter[str] = self.usage
        self._asked: set[Hashable] = set()
        self._pairs = 0

    def cost(self) -> dict[str, Any]:
        used = self.usage - self._before
        return {
            "seconds": time.perf_counter() - self._started,
            "cached": 1 - (used["encoded"] + used["scored"]) / max(len(self._asked), 1),
            "pairs_scored": self._pairs or None,
        }

    def load(self, model: Model) -> Any:
        """The clock stands still meanwhile."""
        started = time.perf_counter()
        loaded = super().load(model)
        self._started += time.perf_counter() - started
        return loaded

    def encode(self, model: Model, texts: Sequence[str]) -> Encodings:
        self._asked.update((model, text) for text in texts)
        return super().encode(model, texts)

    def score(self, model: Model, queries: Sequence[Query]) -> list[Array]:
        self._asked.update((model, query) for query in queries)
        self._pairs += sum(len(query.candidates) for query in queries)
        return super().score(model, queries)
