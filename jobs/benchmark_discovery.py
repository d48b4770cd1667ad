"""Time and memory of discovery by the number of documents, in one process and without a model.

The files, the store, faiss, the votes and the findings are real. Two stand-ins replace the model:
a document's vectors are synthetic, and two candidates' alike sentences count as their links.
Of ten documents, one translates the one before, and one quotes five sentences of it.
"""

import argparse
import resource
import sys
import time
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import pyarrow as pa

from aligner.cluster.batches import cut_in_order
from aligner.core.alignment import Link
from aligner.core.document import Document, Sentence, Version
from aligner.core.encodings import Array, unit
from aligner.corpus.listing import read_listing
from aligner.discovery.candidates import Sentences, Votes, in_blocks, votes_of
from aligner.discovery.comparing import Shared
from aligner.discovery.findings import discover
from aligner.discovery.neighbours import build_shard
from aligner.discovery.stretches import nearest_of, stretches
from aligner.discovery.tasks import Comparison, ComparisonOrder, Entry, draft_index, draft_matches
from aligner.discovery.vectors import UNIT, vector_column
from aligner.scorers.bert.projection import rotation
from aligner.settings.recipe import Recipe
from aligner.settings.sections import Pairing
from aligner.store.output import Store
from aligner.store.parts import Draft
from aligner.store.update import Update
from aligner.tables.schema import EVIDENCE, VECTOR_BYTES
from aligner.text.bundle import gather

SENTENCES, TOKENS, BATCH_BYTES = 100, 25, 128 << 10
# That of a translation. And real vectors spread over about a hundred directions.
COSINE, SPECTRUM = 0.65, (np.arange(VECTOR_BYTES) + 10.0) ** -0.5
AXES = (SPECTRUM[:, None] * rotation(VECTOR_BYTES)).astype(np.float32)


def texts_of(number: int) -> list[str]:
    words = np.random.default_rng(number).integers(10_000, size=(SENTENCES, TOKENS)).tolist()
    return [" ".join(map(str, sentence)) for sentence in words]


def vectors_of(number: int) -> Array:
    vectors = unit(np.random.default_rng(number).normal(size=(SENTENCES, VECTOR_BYTES)) @ AXES)
    if taken := {1: slice(None), 5: slice(40, 45)}.get(number % 10):
        own = vectors[taken] * (1 - COSINE**2) ** 0.5
        vectors[taken] = unit(own + COSINE * vectors_of(number - 1)[taken])
    return vectors


class StandIns:
    def __init__(self) -> None:
        self.counts = Counter[str]()

    def work_off(
        self, items: Sequence[Any], sizes: Mapping[Version, int], store: Callable[[Draft], None]
    ) -> None:
        for batch, _ in cut_in_order(items, sizes, BATCH_BYTES):
            do: Any = self._index if isinstance(batch[0], Entry) else self._compare
            store(do(batch))

    def _index(self, entries: Sequence[Entry]) -> Draft:
        indexed, made, count = {}, {}, SENTENCES
        for entry in entries:
            bundle = gather(entry.version)
            text = bundle.files[0].data.decode()
            vectors = np.rint(vectors_of(int(Path(entry.name).stem)) * UNIT).clip(-127, 127)
            columns = {
                "document": [entry.name] * count,
                "text": text.split("\n"),
                "role": ["body"] * count,
                "tokens": [TOKENS] * count,
                "strangeness": [0] * count,
                "vector": vector_column(vectors.astype(np.int8)),
            }
            columns |= dict.fromkeys(("sentence", "paragraph"), np.arange(count))
            columns |= dict.fromkeys(("ref", "section"), pa.nulls(count))
            document = Document(entry.name, text, (Sentence(0, 0),) * count)
            indexed[entry.name] = document, pa.table(columns, EVIDENCE["index"])
            made[entry.name] = entry.fingerprint(Recipe(), bundle.digest)
        return draft_index(indexed, made, {})

    def _compare(self, comparisons: Sequence[Comparison]) -> Draft:
        compared = []
        for one in comparisons:
            source, target = one.fetch(one.source), one.fetch(one.target)
            runs = [
                [Link((i,), (j,)) for i, j in np.column_stack(hits).tolist()]
                for evidence, *hits in (
                    found[:3] for found in stretches(source, target, nearest_of(source, target))
                )
                if evidence > 0.6
            ]
            order = ComparisonOrder(one.name, one.fingerprint, source, target)
            compared.append((order, Shared(runs, 0)))
        self.counts["comparisons"] += len(comparisons)
        return draft_matches(compared, {})

    def search(self, spans: Sequence[range], vectors: Array, index: Sentences) -> list[Votes]:
        started = time.process_time()
        shards = [build_shard(vectors, 0, sum(map(len, spans)))]
        votes = [
            one
            for block in in_blocks(spans)
            for one in votes_of(block, vectors[np.concatenate(block)], shards, index)
        ]
        self.counts["seconds of search"] = round(time.process_time() - started)
        return votes


def night(folder: Path) -> str:
    started, workers = time.process_time(), StandIns()
    update = Update(Store(folder / "out"), [], Recipe())
    listing = read_listing(folder / "texts", Pairing(pairing="discover"))
    discover(listing, True, update, lambda: workers)
    found = update.publish({}).found
    assert found
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return (
        f"{time.process_time() - started:.1f} s of processor time, {dict(workers.counts)}, "
        f"peak {peak >> (20 if sys.platform == 'darwin' else 10):,} MiB, "
        f"{found.works:,} works, {found.passages:,} passages"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("documents", type=int, nargs="*", default=[1000, 10_000])
    for count in parser.parse_args().documents:
        with TemporaryDirectory() as name:
            Path(name, "texts").mkdir()
            first = [number for number in range(count + 1) if number != 1]
            for label, numbers in ((f"{count:,} documents", first), ("One more", [1])):
                for number in numbers:
                    Path(name, "texts", f"{number}.txt").write_text("\n".join(texts_of(number)))
                with ProcessPoolExecutor(1, get_context("spawn")) as process:
                    print(f"{label}: {process.submit(night, Path(name)).result()}", flush=True)


if __name__ == "__main__":
    main()
