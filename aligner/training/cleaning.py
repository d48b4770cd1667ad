"""Drop the plainly wrong beads of noisy gold. They would teach merging without features."""

from collections.abc import Collection, Sequence

from aligner.scorers.protocols import Scorers
from aligner.settings.sections import Model
from aligner.training.data import Gold
from aligner.training.examples import Example
from aligner.training.fit import decode_example, encode_gold, fit_networks

_SURE = 0.6


def cleaned(
    gold: Sequence[Gold], noisy: Collection[str], model: Model, scorers: Scorers
) -> list[Gold]:
    """The judge is a first fit to the noisy sets alone: it is too small to learn their errors."""
    doubted = [item for item in gold if item.set in noisy]
    if not doubted:
        return list(gold)
    pairs = encode_gold(doubted, model, scorers)
    networks = fit_networks(pairs, members=1)
    kept = [item for item in gold if item.set not in noisy]
    for item, pair in zip(doubted, pairs, strict=True):
        given = {link[:2] for link in pair.links}
        source, target = item.example
        wrong = set()
        for link in decode_example(networks, pair).links:
            if link.matched and link.score > _SURE and link[:2] not in given:
                wrong |= {source[i][1] for i in link.source} | {target[j][1] for j in link.target}
        sides = ([line for line in lines if line[1] not in wrong] for lines in item.example)
        kept.append(item._replace(example=Example(*sides)))
    return [item for item in kept if item.example.beads()]
