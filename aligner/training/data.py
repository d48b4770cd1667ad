"""Read the gold to fit on, and choose passages of it so that no large set drowns the others."""

import os
import random
from collections.abc import Collection, Sequence
from itertools import chain, zip_longest
from pathlib import Path
from typing import NamedTuple

from aligner.core.errors import UsageError
from aligner.core.files import read_bytes
from aligner.core.locations import Location, absolute
from aligner.corpus.listing import corpus_root, list_pairs, read_pair
from aligner.corrections.log import pair_log
from aligner.corrections.mending import mend
from aligner.corrections.placement import anchor
from aligner.evaluation.gold import read_gold
from aligner.settings.sections import Reading
from aligner.text.fold import fold
from aligner.training.examples import Example

# Beads: in a piece of a long pair, and taken from one set.
_PASSAGE, _MOST_ORIGINAL = 200, 2000


class Gold(NamedTuple):
    set: str
    pair: str
    example: Example
    # Whether a sentence that the gold leaves unmatched has no counterpart.
    complete: bool = True
    # What the augmentation made it as.
    kind: str = "original"


def read_gold_sets(
    location: Location, reading: Reading, incomplete: Collection[str] = ()
) -> list[Gold]:
    """Pairs with a gold file give that; others give the links that an editor confirmed."""
    found = []
    for corpus in _corpora(location):
        root = corpus_root(corpus)
        for pair in list_pairs(corpus):
            if not (pair.gold or pair.corrections):
                continue
            source, target = read_pair(pair, reading, root)
            if pair.gold:
                links = read_gold(read_bytes(pair.gold), pair.gold, source, target)
            else:
                corrections = pair_log(pair).corrections
                source, target = mend(corrections, source, target)
                links, _ = anchor(corrections, source, target)
            texts = [[fold(text) for text in document.texts] for document in (source, target)]
            name = Path(root).name
            known = [link for link in links if link.matched or name not in incomplete]
            example = Example.of(texts[0], texts[1], known)
            found.append(Gold(name, pair.id, example, name not in incomplete))
    if not any(gold.example.beads() for gold in found):
        raise UsageError(f"{location} has no gold and no confirmed links. Add a `gold` column.")
    return found


def gold_files(location: Location) -> list[str]:
    corpora = _corpora(location)
    pairs = (pair for corpus in corpora for pair in list_pairs(corpus))
    return [*map(absolute, corpora), *(file for pair in pairs for file in pair.inputs)]


def _corpora(location: Location) -> list[str]:
    return sorted(map(str, Path(location).glob("*/corpus.csv"))) or [os.fspath(location)]


def passages(gold: Sequence[Gold], most: int = _MOST_ORIGINAL) -> list[Gold]:
    """Long pairs in pieces, and of a large set an even sample with about `most` beads."""
    taken = []
    for name in dict.fromkeys(item.set for item in gold):
        works = [_pieces(item) for item in gold if item.set == name]
        room = most
        # In turns, so that the longest work does not fill the room.
        for piece in filter(None, chain(*zip_longest(*works))):
            if room > 0:
                taken.append(piece)
                room -= len(piece.example.beads())
    return taken


def _pieces(item: Gold) -> list[Gold]:
    size = len(item.example.beads())
    step = size if 0 < size <= 3 * _PASSAGE else _PASSAGE
    pieces = [
        item._replace(example=item.example.passage(first, step)) for first in range(0, size, step)
    ]
    random.Random(item.pair).shuffle(pieces)
    return pieces
