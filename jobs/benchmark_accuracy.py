"""Strict F1 of each preset on each gold set, and how well the probabilities are calibrated."""

import argparse
from collections.abc import Sequence
from pathlib import Path

import aligner
from aligner.core.files import read_bytes
from aligner.corpus.listing import list_pairs
from aligner.evaluation.accuracy import score_links
from aligner.evaluation.gold import read_gold

SETTINGS = {
    "default": {},
    "fast": {"preset": "fast"},
    "minilm": {"scorer": "minilm"},
    "paper": {"preset": "paper"},
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("gold", type=Path, help="a folder of SET/corpus.csv")
    parser.add_argument("--only", nargs="+", choices=SETTINGS, default=list(SETTINGS))
    parser.add_argument("--precision", default="auto")
    arguments = parser.parse_args()
    for name in arguments.only:
        pooled: dict[str, tuple[Sequence[aligner.Link], Sequence[aligner.Link]]] = {}
        figures = []
        for corpus in sorted(arguments.gold.glob("*/corpus.csv")):
            links = {}
            for pair in list_pairs(corpus):
                assert pair.gold
                found = aligner.align(
                    *(side.files[0] for side in (pair.source, pair.target)),
                    **{"split": "lines", "precision": arguments.precision, **SETTINGS[name]},
                )
                gold = read_gold(read_bytes(pair.gold), pair.gold, found.source, found.target)
                links[f"{corpus.parent.name}/{pair.id}"] = found.links, gold
            pooled |= links
            figures.append(f"{corpus.parent.name} {score_links(links).pooled['strict_f1']:.3f}")
        whole = score_links(pooled)
        print(
            f"{name}: {', '.join(figures)}, pooled {whole.pooled['strict_f1']:.4f}; "
            f"calibration error {whole.calibration_error:.3f}; "
            f"errors in the least sure tenth {whole.errors_in_least_sure_tenth:.0%}"
        )


if __name__ == "__main__":
    main()
