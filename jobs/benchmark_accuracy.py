"""Each preset's F1 on each gold set, and how often it is wrong when it is sure."""

import argparse
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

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
# The gold of the first leaves out true links, and the second was made for its unmatched sentences.
_MEASURES = {"aesop": "link_f1", "replaced": "unmatched_f1"}
_SURE = 0.95


class Figures(NamedTuple):
    f1: float
    # The share of the links that are sure, and of those the share that are wrong.
    sure: float
    wrong: float


def measure(corpus: Path, **settings: Any) -> Figures:
    links: dict[str, tuple[Sequence[aligner.Link], Sequence[aligner.Link]]] = {}
    sure: list[bool] = []
    for pair in list_pairs(corpus):
        assert pair.gold
        found = aligner.align(pair.source.files[0], pair.target.files[0], split="lines", **settings)
        gold = read_gold(read_bytes(pair.gold), pair.gold, found.source, found.target)
        links[pair.id], right = (found.links, gold), {link[:2] for link in gold}
        sure += [link[:2] in right for link in found.links if link.score >= _SURE]
    return Figures(
        score_links(links).pooled[_MEASURES.get(corpus.parent.name, "strict_f1")],
        len(sure) / sum(len(found) for found, _ in links.values()),
        sure.count(False) / max(len(sure), 1),
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("gold", type=Path, help="a folder of SET/corpus.csv")
    parser.add_argument(
        "--only", nargs="+", choices=SETTINGS, default=["default", "fast", "minilm"]
    )
    parser.add_argument("--precision", default="auto")
    arguments = parser.parse_args()
    for name in arguments.only:
        for corpus in sorted(arguments.gold.glob("*/corpus.csv")):
            f1, sure, wrong = measure(corpus, precision=arguments.precision, **SETTINGS[name])
            print(
                f"{name}, {corpus.parent.name}: F1 {f1:.3f}; {sure:.0%} of the links are sure, "
                f"and {wrong:.1%} of those wrong",
                flush=True,
            )


if __name__ == "__main__":
    main()
