"""Choose a threshold or a span penalty on other pairs than those that it is scored on."""

from collections.abc import Sequence

import numpy as np
from msgspec.structs import replace

from aligner.comparison.gold_pairs import GoldPair
from aligner.comparison.trials import Tuned
from aligner.core.errors import UsageError
from aligner.decoders.windowed.candidates import ranks
from aligner.decoders.windowed.window import choose_best
from aligner.evaluation.accuracy import score_links
from aligner.pipeline.windowed import WindowedPair
from aligner.scorers.protocols import Scorers
from aligner.settings.recipe import Recipe

# The pairs to score, and the pairs to tune on for them.
Fold = tuple[Sequence[GoldPair], Sequence[GoldPair]]

PENALTIES = (0, 0.005, 0.01, 0.02, 0.03, 0.05, 0.075, 0.1, 0.15, 0.2, 0.3, 0.5)


def make_folds(gold_pairs: Sequence[GoldPair], others: Sequence[GoldPair]) -> list[Fold]:
    """Without `others`, each half of the corpus is tuned on the other. None if that cannot be."""
    for gold_pair in gold_pairs:
        if any(map(gold_pair.shares_text, others)):
            raise UsageError(
                f"A text of the pair {gold_pair.id} is in the corpus to tune on as well, which "
                "would flatter the figures. Tune on other texts, or leave out --tune-on."
            )
    if others:
        return [(gold_pairs, others)]
    halves = gold_pairs[::2], gold_pairs[1::2]
    folds: list[Fold] = [
        (scored, [one for one in rest if not any(map(one.shares_text, scored))])
        for scored, rest in (halves, halves[::-1])
    ]
    return folds if all(tuning for _, tuning in folds) else []


def tune(
    recipe: Recipe, setting: Tuned, gold_pairs: Sequence[GoldPair], scorers: Scorers
) -> Recipe:
    """The recipe with the value that gives the best strict F1. Each candidate is scored once."""
    pairs = [WindowedPair(one.source, one.target, recipe, scorers) for one in gold_pairs]
    scored = [pair.scored() for pair in pairs]

    def strict_f1(value: float) -> float:
        links = {}
        for place, (pair, (candidates, scores)) in enumerate(zip(pairs, scored, strict=True)):
            matched = choose_best(candidates, scores, replace(pair.window, **{setting: value}))
            links[str(place)] = pair.completed(matched, candidates, scores), gold_pairs[place].gold
        return score_links(links).pooled["strict_f1"]

    values: Sequence[float] = PENALTIES
    if setting == "threshold":
        best = np.concatenate(
            [scores[ranks(found.source, scores) == 0] for found, scores in scored]
        )
        values = (np.quantile(best, np.linspace(0, 0.8, 21)) - 1e-6).tolist()
    return replace(recipe, window=replace(recipe.window, **{setting: max(values, key=strict_f1)}))
