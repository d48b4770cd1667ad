"""Measure `aligner find`: its time on a synthetic index, and its accuracy on gold pairs."""

import argparse
import json
import resource
import statistics
import tempfile
import time
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from random import Random

import numpy as np
import polars as pl
import pyarrow as pa
from msgspec.structs import replace

import aligner
from aligner.core.document import Pair, Version
from aligner.discovery.indexed import index_rows
from aligner.discovery.vectors import UNIT, vector_column
from aligner.pipeline.resolve import resolve
from aligner.scorers.local import LocalScorers
from aligner.settings.recipe import Recipe
from aligner.settings.sections import Runtime
from aligner.store.output import Store, new_name
from aligner.store.parts import draft_of, draft_pairs
from aligner.store.publishing import publish
from aligner.store.record import Part, names_by_table
from aligner.store.update import Update
from aligner.tables.rows import Outcome, to_table
from aligner.tables.schema import VECTOR_BYTES, conformed, schema_of
from aligner.text.documents import from_sentences

DATA = Path(__file__).parent.parent / "data"
RECIPE, SCORERS = resolve(Recipe()), LocalScorers(Runtime())
DOCUMENT, PART = 100, 50_000
# Of each gold text, so many sentences are indexed.
OPENING = 700


def indexed(name: str, sentences: Sequence[str]) -> pa.Table:
    return index_rows(name, from_sentences(sentences), RECIPE.model, SCORERS)


def write_output(out: str, index: Iterable[pa.Table]) -> None:
    """An output folder with this index and no links, so that the search alone is measured."""
    store, version = Store(out), Version("none", ())
    update = Update(store, [pair := Pair("none", "none", version, version)], RECIPE)
    update.add(draft_pairs([Outcome(pair, error="Not aligned.")], {}))
    run, parts, sizes = update.publish({}), [], Counter[str]()
    for table in index:
        parts.append(store.write_part(*draft_of(Part(), {"index": table})))
        sizes.update(table["document"].to_pylist())
    rows = [{"document": name, "work": name, "sentences": size} for name, size in sizes.items()]
    documents = {"documents": to_table(rows, schema_of("documents"))}
    parts.append(store.write_part(*draft_of(Part(), documents)))
    publish(store, replace(run, id=new_name(run.id), tables=run.tables | names_by_table(parts)))


def synthetic(count: int, words: Sequence[str]) -> Iterator[pa.Table]:
    """Random vectors, for sentences of 24 random words."""
    rng = np.random.default_rng(0)
    for first in range(0, count, PART):
        rows = np.arange(first, min(first + PART, count))
        drawn = pl.Series(words).gather(rng.integers(len(words), size=24 * len(rows)))
        vectors = rng.normal(0, UNIT / VECTOR_BYTES**0.5, (len(rows), VECTOR_BYTES))
        columns = {
            "document": [f"random-{number}" for number in rows // DOCUMENT],
            "sentence": rows % DOCUMENT,
            "paragraph": rows % DOCUMENT // 4,
            "text": drawn.reshape((-1, 24)).arr.join(" ").to_list(),
            "vector": vector_column(vectors.clip(-127, 127).astype(np.int8)),
        }
        yield conformed(pa.table(columns), schema_of("index"))


def timed(out: str, text: str) -> tuple[float, float, pl.DataFrame]:
    wall, cpu = time.perf_counter(), time.process_time()
    found = aligner.find(out, text)
    return time.perf_counter() - wall, time.process_time() - cpu, found


def speed(out: str, count: int) -> None:
    german, english = ((DATA / f"maps.{lang}.txt").read_text("utf-8") for lang in ("de", "en"))
    planted = indexed("planted", [line for line in german.splitlines() if line])
    lines = [line for line in english.splitlines() if line]
    write_output(f"{out}/small", [planted])
    write_output(f"{out}/large", [*synthetic(count, english.split()), planted])
    for _ in range(2):
        aligner.find(f"{out}/small", lines[1])
    wall, cpu, _ = timed(f"{out}/large", lines[1])
    print(f"first call, which reads {count:,} sentences: {wall:.2f} s, CPU {cpu:.2f} s")
    for name, text in {
        "four words": " ".join(planted["text"][3].as_py().split()[1:5]),
        "a sentence": lines[2],
        "five sentences": " ".join(lines[1:6]),
    }.items():
        walls, cpus, found = zip(*(timed(f"{out}/large", text) for _ in range(3)), strict=True)
        wall, cpu, best = statistics.median(walls), statistics.median(cpus), found[0].head(1)
        print(f"{name}: {wall:.2f} s, CPU {cpu:.2f} s, best {best['document'].to_list()}")
    print(f"peak memory {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20:.1f} GiB")


def accuracy(out: str, folders: Sequence[Path], queries: int) -> None:
    """Every other pair's target is indexed. The sources of all are searched for."""
    index, questions, rng = [], [], Random(0)
    for folder in folders:
        own = []
        for number, row in enumerate(pl.read_csv(folder / "corpus.csv").to_dicts()):
            source, target = (
                (folder / row[side]).read_text("utf-8").split("\n")[:OPENING]
                for side in ("source", "target")
            )
            name, present = f"{folder.name}/{row['id']}", number % 2 == 0
            index += [indexed(name, target)] * present
            beads = (line.split(":") for line in (folder / row["gold"]).read_text().splitlines())
            partners = {i: json.loads(bead[1]) for bead in beads for i in json.loads(bead[0])}
            for first in range(len(source) - 3):
                if 0 <= min(partners.get(first) or [-1]) < OPENING:
                    own.append((name, present, source[first : first + 3], partners[first]))
        for present in (True, False):
            some = [question for question in own if question[1] == present]
            questions += rng.sample(some, min(queries, len(some)))
    write_output(out, index)
    results = []
    for name, present, sentences, partners in questions:
        for size in (1, 3):
            found = aligner.find(out, " ".join(sentences[:size]))
            near = pl.col("first") - size < max(partners) + 1, pl.col("last") >= min(partners)
            right = len(found.filter(*near, document=name))
            outcome = {"found": bool(right)} if present else {"false": bool(len(found))}
            results.append({"set": name.split("/")[0], "sentences": size} | outcome)
    table = pl.DataFrame(results, infer_schema_length=None)
    with pl.Config(tbl_rows=-1, float_precision=2):
        for keys in (["sentences", "set"], ["sentences"]):
            shares = pl.col("found", "false").mean()
            print(table.group_by(keys).agg(shares, questions=pl.len()).sort(keys))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("gold", nargs="*", type=Path, help="folders with a corpus.csv and beads")
    parser.add_argument("--sentences", type=int, default=1_000_000)
    parser.add_argument("--queries", type=int, default=20, help="present, and absent, a folder")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as out:
        if arguments.gold:
            accuracy(out, arguments.gold, arguments.queries)
        else:
            speed(out, arguments.sentences)


if __name__ == "__main__":
    main()
