"""The pairs of a corpus that have gold, read into memory."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import polars as pl

from aligner.core.alignment import Link
from aligner.core.document import Document
from aligner.core.errors import InputError, UsageError
from aligner.core.files import read_bytes
from aligner.core.locations import Location
from aligner.corpus.listing import corpus_root, list_pairs, read_pair
from aligner.evaluation.gold import read_gold
from aligner.evaluation.kappa import kappa
from aligner.settings.sections import Pairing, Reading


@dataclass(frozen=True)
class GoldPair:
    id: str
    source: Document
    target: Document
    gold: list[Link]

    def shares_text(self, other: "GoldPair") -> bool:
        sides = other.source.text, other.target.text
        return self.source.text in sides or self.target.text in sides

    def opening(self, sentences: int) -> "GoldPair":
        """The first source sentences, and the target as far as their counterparts reach."""
        if sentences >= len(self.source):
            return self
        begun = [link for link in self.gold if link.source and link.source[0] < sentences]
        targets = max((link.target[-1] + 1 for link in begun if link.target), default=1)
        gold = (
            Link(
                tuple(index for index in link.source if index < sentences),
                tuple(index for index in link.target if index < targets),
            )
            for link in self.gold
        )
        return GoldPair(
            self.id,
            replace(self.source, sentences=self.source.sentences[:sentences]),
            replace(self.target, sentences=self.target.sentences[:targets]),
            [link for link in gold if link.source or link.target],
        )


def read_gold_pairs(
    corpus: Location, pairing: Pairing, reading: Reading, first: int | None = None
) -> list[GoldPair]:
    """One unreadable pair refuses the corpus, since figures on the rest would mislead."""
    gold_pairs, root = [], corpus_root(corpus)
    for pair in list_pairs(corpus, pairing):
        if pair.gold is None:
            continue
        try:
            source, target = read_pair(pair, reading, root)
            gold = read_gold(read_bytes(pair.gold), pair.gold, source, target)
        except InputError as error:
            raise UsageError(f"The pair {pair.id} cannot be compared: {error}") from None
        gold_pair = GoldPair(pair.id, source, target, gold)
        gold_pairs.append(gold_pair.opening(first) if first else gold_pair)
    if not gold_pairs:
        raise UsageError(f"No pair of {corpus} has gold. Name its files in the column `gold`.")
    return gold_pairs


def statistics(gold_pairs: Sequence[GoldPair]) -> pl.DataFrame:
    """The paper's Tables 1 and 2: a row for each side of each pair."""
    rows = []
    for gold_pair in gold_pairs:
        for side in ("source", "target"):
            document = getattr(gold_pair, side)
            words = sum(len(text.split()) for text in document.texts)
            linked = {i for link in gold_pair.gold if link.matched for i in getattr(link, side)}
            rows.append(
                {
                    "pair": gold_pair.id,
                    "side": side,
                    "language": document.language,
                    "sentences": len(document),
                    "words": words,
                    "words_per_sentence": words / len(document),
                    "unmatched": 1 - len(linked) / len(document),
                }
            )
    return pl.DataFrame(rows, schema_overrides={"language": pl.String})


def annotators_kappa(first: Sequence[GoldPair], second: Sequence[GoldPair]) -> float:
    """Over the pairs of the second annotation, which may be a sample of the first's."""
    known = {gold_pair.id: gold_pair for gold_pair in first}
    for gold_pair in second:
        twin = known.get(gold_pair.id)
        if twin is None or not (
            twin.source.text == gold_pair.source.text and twin.target.text == gold_pair.target.text
        ):
            raise UsageError(
                f"The second annotation's pair {gold_pair.id} is not in the corpus with the same "
                "texts and gold. List the same ids and files, and change only the column `gold`."
            )
    return kappa({gold_pair.id: (known[gold_pair.id].gold, gold_pair.gold) for gold_pair in second})
