"""The pairs of a corpus, checked before any model loads."""

import csv
import io
import os

from msgspec.structs import replace

from aligner.core.files import Location, absolute, read_bytes
from aligner.core.pair import Pair
from aligner.core.reading import Pairing, Reading
from aligner.corpus.versions import version_at


def list_pairs(corpus: Location, pairing: Pairing = Pairing()) -> list[Pair]:
    root = corpus_root(corpus)
    return [
        Pair(
            row["id"],
            row["id"],
            version_at(f"{root}/{row['source']}", row.get("source_lang") or None),
            version_at(f"{root}/{row['target']}", row.get("target_lang") or None),
            f"{root}/{row['gold']}" if row.get("gold") else None,
        )
        for row in csv.DictReader(io.StringIO(read_bytes(corpus).decode("utf-8-sig")))
    ]


def corpus_root(corpus: Location) -> str:
    return os.path.dirname(absolute(corpus))


def reading_for(pair: Pair, reading: Reading) -> Reading:
    """Gold in beads counts lines, so a pair that has it is read a sentence a line."""
    if pair.gold is None or pair.gold.lower().endswith(".xml"):
        return reading
    return replace(reading, split="lines", unit="sentence")
