"""The driver's time and peak memory on a large table of documents, and those of a clean export.

Everything in the driver is real. The workers are stand-ins: they skip Ray's transport, the
splitter and the model, and link each pair's first lines.
"""

import argparse
import json
import random
import resource
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from itertools import islice
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from unittest.mock import patch

import pyarrow as pa
import pyarrow.parquet as pq

import aligner
from aligner.core.alignment import Alignment, Link
from aligner.store.parts import Draft, draft_pairs
from aligner.store.staleness import fingerprint, read_annotations
from aligner.tables.rows import Outcome
from aligner.text.bundle import gather
from aligner.text.documents import from_sentences

DATA = Path(__file__).parent.parent / "data"
# As on a cluster with eight GPUs.
BATCH_BYTES, BYTES_IN_FLIGHT = 2 << 20, 64 << 20
LINKS = 10


def documents(count: int, size: int, changed: int) -> Iterator[dict[str, str]]:
    """Lines of shuffled words. The first `changed` documents get one more."""
    rng, pools = random.Random(0), {}
    for language in ("de", "en"):
        words = (DATA / f"clocks.{language}.txt").read_text("utf-8").split()
        pools[language] = [" ".join(rng.choices(words, k=18)) for _ in range(50_000)]
    for number in range(count):
        language = ("de", "en")[number % 2]
        lines = ["New."] * (number < changed) + rng.choices(pools[language], k=size // 100)
        yield {"work": f"work-{number // 2}", "language": language, "text": "\n".join(lines)}


def pairs(count: int, size: int, changed: int) -> Iterator[dict[str, str]]:
    both = documents(2 * count, size // 2, 2 * changed)
    for source, target in zip(both, both, strict=True):
        yield {"id": source["work"], "de": source["text"], "en": target["text"]}


def write_table(path: Path, form: argparse.Namespace, changed: int) -> None:
    rows = (pairs if form.pairs else documents)(form.rows, form.bytes, changed)
    if path.suffix == ".parquet":
        batches = map(pa.RecordBatch.from_pylist, iter(lambda: list(islice(rows, 1000)), []))
        # One row group, which is the hardest to stream.
        pq.write_table(pa.Table.from_batches(batches), path, row_group_size=form.rows)
    else:
        with path.open("w", encoding="utf-8") as file:
            file.writelines(json.dumps(row, ensure_ascii=False) + "\n" for row in rows)


class Workers:
    def __init__(self, job: Any) -> None:
        self._job, self._recipe_digest = job, job.recipe.digest

    async def read(self, texts: Sequence[Any]) -> dict[Any, Any]:
        return {text.version: gather(text.version, self._job.root) for text in texts}

    async def encode(self, new: dict[Any, Any], *_: object) -> dict[Any, Any]:
        return new

    async def decode(self, pairs: Sequence[Any], prepared: Sequence[Any], _: object) -> Draft:
        bundles = {version: bundle for one in prepared for version, bundle in one.items()}
        outcomes, made = [], {}
        for pair in pairs:
            sides = bundles[pair.source], bundles[pair.target]
            source, target = (
                from_sentences(lines[:LINKS], side.name, side.language)
                for side in sides
                for lines in [side.files[0].data.decode("utf-8-sig").split("\n", LINKS)]
            )
            links = tuple(Link((n,), (n,)) for n in range(LINKS))
            outcomes.append(Outcome(pair, Alignment(source, target, links)))
            digests = [side.digest for side in sides]
            made[pair.id] = fingerprint(pair, self._recipe_digest, digests, read_annotations(pair))
        return draft_pairs(outcomes, made)


def align_without_workers(
    crew: Any, pairs: Sequence[Any], _: object, sizes: Any, store: Callable[[Draft], None]
) -> None:
    from aligner.cluster.batches import cut_batches
    from aligner.cluster.scheduler import Scheduler
    from aligner.cluster.waiting import run_loop

    stages: Any = Workers(crew._job)
    scheduler = Scheduler(stages, crew._job.recipe.reading, sizes, store, lambda size: None)
    run_loop(scheduler.run(cut_batches(pairs, sizes, BATCH_BYTES), BYTES_IN_FLIGHT))


def night(table: Path) -> str:
    with patch("aligner.cluster.driver.Crew.align", align_without_workers):
        run = aligner.run(table, table.with_name("out"), cache=str(table.with_name("cache")))
    return f"{len(run.added) + len(run.changed):,} of {run.pairs:,} pairs redone"


def export(folder: Path, format: str) -> str:
    to = folder / "export" / f"corpus.{format}"
    return f"{aligner.write_export(folder / 'out', to, format=format, one_file=True).units:,} units"


def measured(step: Callable[..., str], *arguments: Any) -> str:
    started, result = time.perf_counter(), step(*arguments)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return (
        f"{result}, {time.perf_counter() - started:.1f} s, {time.process_time():.1f} s of "
        f"processor time, peak {peak >> (20 if sys.platform == 'darwin' else 10):,} MiB"
    )


def in_new_process(function: Callable[..., Any], *arguments: Any) -> Any:
    with ProcessPoolExecutor(1, get_context("spawn")) as process:
        return process.submit(function, *arguments).result()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=100_000)
    parser.add_argument("--bytes", type=int, default=12_000, help="of a row, roughly")
    parser.add_argument("--pairs", action="store_true", help="a row a pair, not a row a document")
    arguments = parser.parse_args()
    with TemporaryDirectory() as name:
        for label, file, changed in (
            ("First run", "table.parquet", 0),
            ("Unchanged", "table.parquet", 0),
            ("Saved as JSON Lines, 100 rows changed", "table.jsonl", 100),
        ):
            if not (table := Path(name, file)).exists():
                in_new_process(write_table, table, arguments, changed)
            result = in_new_process(measured, night, table)
            print(f"{label} ({table.stat().st_size >> 20:,} MiB): {result}", flush=True)
        for format in ("tmx", "parquet", "parallel"):
            print(f"{format}: {in_new_process(measured, export, Path(name), format)}", flush=True)


if __name__ == "__main__":
    main()
