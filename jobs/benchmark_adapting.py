"""What 200 decisions in the other pairs of a gold set gain for each pair.

The editor takes the least sure links first, and decides each as the gold does.
"""

import argparse
from collections.abc import Sequence

from aligner.core.alignment import Link
from aligner.evaluation.accuracy import score_links
from aligner.pipeline.resolve import resolve
from aligner.pipeline.weights import networks_for
from aligner.scorers.local import LocalScorers
from aligner.settings.loading import load_settings
from aligner.training.adapting import Case, adapted
from aligner.training.data import read_gold_sets
from aligner.training.fit import decode_example, encode_gold

DECISIONS, BEADS_A_PAIR = 200, 600


def decide(found: Sequence[Link], gold: Sequence[Link], count: int) -> list[Link]:
    holders = {(side, i): link for link in gold for side, own in enumerate(link[:2]) for i in own}
    queue = sorted(found, key=lambda link: link.score)
    met = ((side, i) for link in queue for side, own in enumerate(link[:2]) for i in own)
    return list(dict.fromkeys(holders[one] for one in met if one in holders))[:count]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", help="a manifest with gold for two pairs or more")
    settings = load_settings({})
    recipe = resolve(settings.recipe)
    base = networks_for(recipe)
    gold = read_gold_sets(parser.parse_args().corpus, recipe.reading)
    openings = [item._replace(example=item.example.passage(0, BEADS_A_PAIR)) for item in gold]
    examples = encode_gold(openings, recipe.model, LocalScorers(settings.runtime))
    before = [decode_example(base, example).links for example in examples]
    share = DECISIONS // (len(examples) - 1)
    cases = [
        Case.of(example._replace(links=decide(found, example.links, share)), base)
        for example, found in zip(examples, before, strict=True)
    ]
    after = [
        decode_example(adapted(base, cases[:number] + cases[number + 1 :]), example).links
        for number, example in enumerate(examples)
    ]
    for name, found in (("shipped", before), ("adapted", after)):
        scored = zip(gold, found, examples, strict=True)
        accuracy = score_links({item.pair: (links, one.links) for item, links, one in scored})
        print(
            f"{name}: strict F1 {accuracy.pooled['strict_f1']:.3f},",
            f"calibration error {accuracy.calibration_error:.3f};",
            *(f"{pair} {f1:.3f}" for pair, f1 in accuracy.pairs["pair", "strict_f1"].rows()),
        )


if __name__ == "__main__":
    main()
