"""Score gold by weights that were fitted without it."""

from collections.abc import Callable, Sequence

from aligner.core.alignment import Link
from aligner.evaluation.accuracy import Accuracy, score_links
from aligner.scorers.protocols import Scorers
from aligner.settings.sections import Model
from aligner.training.data import Gold
from aligner.training.fit import decode_example, encode_gold, fit_networks

_FOLDS = 3


def by_work(gold: Sequence[Gold]) -> Callable[[Gold], object]:
    """Pairs with one id are held out together, as one set may be cut from another."""
    folds: dict[str, int] = {}
    for item in gold:
        folds.setdefault(item.pair, len(folds) % _FOLDS)
    return lambda item: folds[item.pair]


def by_set(gold: Sequence[Gold]) -> Callable[[Gold], object]:
    """Sets that share an id are held out together."""
    first: dict[str, str] = {}
    groups: dict[str, str] = {}
    for item in gold:
        groups.setdefault(item.set, first.setdefault(item.pair, item.set))
    return lambda item: groups[item.set]


def cross_validate(
    gold: Sequence[Gold],
    examples: Sequence[Gold],
    fold_of: Callable[[Gold], object],
    model: Model,
    scorers: Scorers,
) -> dict[str, Accuracy]:
    """The accuracy on each set of `gold`, by weights fitted to the other folds of `examples`."""
    training, asked = (
        list(zip(items, encode_gold(items, model, scorers), strict=True))
        for items in (examples, gold)
    )
    found: dict[str, dict[str, tuple[list[Link], list[Link]]]] = {item.set: {} for item in gold}
    for fold in dict.fromkeys(map(fold_of, gold)):
        networks = fit_networks([pair for item, pair in training if fold_of(item) != fold])
        for number, (item, pair) in enumerate(asked):
            if fold_of(item) == fold:
                found[item.set][str(number)] = decode_example(networks, pair).links, pair.links
    return {name: score_links(pairs) for name, pairs in found.items()}
