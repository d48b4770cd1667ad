"""Read the gold to fit on: a corpus, or a folder of them."""

from pathlib import Path
from typing import NamedTuple

from aligner.core.errors import UsageError
from aligner.core.files import read_bytes
from aligner.core.reading import Reading
from aligner.corpus.corrections import read_corrections
from aligner.corpus.documents import read_pair
from aligner.corpus.listing import corpus_root, list_pairs
from aligner.evaluation.gold import read_gold
from aligner.fitting.examples import Example
from aligner.pipeline.anchoring import anchor
from aligner.text.fold import fold


class Gold(NamedTuple):
    set: str
    pair: str
    example: Example
    revised: bool = False


def read_gold_sets(location: Path, reading: Reading) -> list[Gold]:
    """Pairs with a gold file give that; others give the links that an editor confirmed."""
    found = []
    for corpus in sorted(location.glob("*/corpus.csv")) or [location]:
        root = corpus_root(corpus)
        for pair in list_pairs(corpus):
            if not (pair.gold or pair.corrections):
                continue
            source, target = read_pair(pair, reading, root)
            if pair.gold:
                links = read_gold(read_bytes(pair.gold), pair.gold, source, target)
            elif pair.corrections:
                corrections = read_corrections(read_bytes(pair.corrections), pair.corrections)
                links, _ = anchor(corrections, source, target)
            texts = [[fold(text) for text in document.texts] for document in (source, target)]
            found.append(Gold(Path(root).name, pair.id, Example.of(texts[0], texts[1], links)))
    if not any(gold.example.beads() for gold in found):
        raise UsageError(f"{location} has no gold and no confirmed links. Add a `gold` column.")
    return found
