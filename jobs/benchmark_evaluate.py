"""Peak memory and time of `aligner evaluate` on synthetic links, all of which have gold."""

import argparse
import json
import os
import random
import subprocess
import sys
import tempfile
import time

import pyarrow as pa
import pyarrow.compute as pc

from aligner.core.alignment import Alignment, Link
from aligner.core.document import Pair, Version
from aligner.settings.recipe import Recipe
from aligner.store.output import Store
from aligner.store.parts import draft_of
from aligner.store.record import Part
from aligner.store.update import Update
from aligner.tables.rows import Outcome, to_tables
from aligner.text.documents import from_sentences

LINKS_A_PART = 200_000


def synthetic_pair(key: str, size: int) -> Outcome:
    """One link in ten has two targets, and one in ten differs from the gold."""
    rng = random.Random(key)
    found, gold, targets = [], [], 0
    for index in range(size):
        target = tuple(range(targets, targets + 1 + (rng.random() < 0.1)))
        targets += len(target)
        found.append(Link((index,), target, rng.random()))
        gold.append(Link((index,), target if rng.random() < 0.9 else ()))
    documents = [from_sentences([f"Sentence {i}." for i in range(n)]) for n in (size, targets)]
    alignment = Alignment(documents[0], documents[1], tuple(found))
    return Outcome(Pair(key, key, Version("a", ()), Version("b", ())), alignment, gold)


def write_run(folder: str, links: int, links_a_pair: int) -> None:
    """One part is made in full; the others are copies with other pair ids."""
    keys = [str(number) for number in range(max(min(links, LINKS_A_PART) // links_a_pair, 1))]
    template = to_tables(synthetic_pair(key, links_a_pair) for key in keys)
    suffixes = [f"-{part}" for part in range(max(links // (len(keys) * links_a_pair), 1))]
    version = Version("a", ())
    pairs = [Pair(key + suffix, key, version, version) for suffix in suffixes for key in keys]
    update = Update(Store(folder), pairs, Recipe())
    for suffix in suffixes:
        tables = {name: _renamed(table, suffix) for name, table in template.items()}
        update.add(draft_of(Part(fingerprints={key + suffix: "made" for key in keys}), tables))
    update.publish({})


def _renamed(table: pa.Table, suffix: str) -> pa.Table:
    return table.set_column(0, "pair", pc.binary_join_element_wise(table["pair"], suffix, ""))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--links", type=int, default=50_000_000)
    parser.add_argument("--links-a-pair", type=int, default=5000)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryFile() as output:
        write_run(folder, arguments.links, arguments.links_a_pair)
        started = time.monotonic()
        command = [sys.executable, "-m", "aligner", "evaluate", folder, "--json"]
        _, status, usage = os.wait4(subprocess.Popen(command, stdout=output).pid, 0)
        seconds = time.monotonic() - started
        if status:
            sys.exit("aligner evaluate failed.")
        output.seek(0)
        evaluation = json.load(output)
    corpus = evaluation["statistics"]["corpus"]
    print(
        f"{corpus['links']:,} links in {corpus['pairs']:,} pairs: {seconds:.1f} s "
        f"({usage.ru_utime + usage.ru_stime:.1f} s of processor time), "
        f"peak memory {usage.ru_maxrss / 2**20:.2f} GiB, "
        f"strict F1 {evaluation['gold']['pooled']['strict_f1']:.4f}"
    )


if __name__ == "__main__":
    main()
