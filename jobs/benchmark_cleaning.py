"""How many true links each rule of a clean export drops, by set of reference alignments."""

import argparse
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from aligner.core.alignment import Alignment
from aligner.core.files import read_bytes
from aligner.corpus.listing import list_pairs, read_pair
from aligner.evaluation.gold import read_gold
from aligner.export.cleaning import UNKNOWN_LANGUAGE, Cleaner, Unit
from aligner.export.formats import RULES
from aligner.settings.sections import Reading
from aligner.tables.kinds import role_of


def true_units(corpus: Path) -> Iterator[Unit]:
    for pair in list_pairs(corpus):
        source, target = read_pair(pair, Reading())
        languages = source.language or UNKNOWN_LANGUAGE, target.language or UNKNOWN_LANGUAGE
        gold = read_gold(read_bytes(str(pair.gold)), str(pair.gold), source, target)
        alignment = Alignment(source, target, tuple(gold))
        for number, link in enumerate(link for link in gold if link.matched):
            texts, role = alignment.texts(link), role_of(alignment, link)
            yield Unit(pair.id, number, *languages, *texts, 1, False, False, role=role)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", nargs="+", type=Path, help="manifests or folders with gold")
    print("set", "links", *RULES, sep="\t")
    for corpus in parser.parse_args().corpora:
        units = list(true_units(corpus))
        with closing(Cleaner(0, ())) as cleaner:
            cleaner.clean(units)
        print(corpus.name, len(units), *(cleaner.dropped[rule] for rule in RULES), sep="\t")


if __name__ == "__main__":
    main()
