"""Every sentence of a run in memory, with its vector."""

import hashlib
import io
from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple

import numpy as np
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq

from aligner.core import VERSION
from aligner.core.encodings import Array
from aligner.discovery.indexed import encoded_columns, index_rows
from aligner.discovery.vectors import vectors_in
from aligner.scorers.cache.packs import Cache, cache_location
from aligner.scorers.local import LocalScorers
from aligner.settings.sections import Model
from aligner.tables.tables import Tables
from aligner.tables.witnesses import Witness, citations

_COLUMNS = ["document", "sentence", "text", "ref", "paragraph"]
# So many vectors fit the processor's cache as floats.
_AT_ONCE = 1024


class Stretch(NamedTuple):
    """Rows of the shelf that follow each other in one document."""

    first: int
    last: int

    @property
    def rows(self) -> range:
        return range(self.first, self.last + 1)


class Shelf:
    """A row a sentence. Those of a document are together, and in order."""

    def __init__(self, index: Iterator[pa.Table]) -> None:
        frames, self._vectors = [], []
        for part in index:
            frames.append(pl.DataFrame(part.select(_COLUMNS)))
            self._vectors += [vectors_in(pa.chunked_array([c])) for c in part["vector"].chunks]
        self._rows = pl.concat(frames) if frames else pl.DataFrame(schema=_COLUMNS)
        self._firsts = np.flatnonzero(self._rows["sentence"].to_numpy() == 0)
        self._names: list[str] = self._rows["document"].gather(self._firsts).to_list()
        ends = [*self._firsts[1:].tolist(), len(self._rows)]
        self.documents = {
            name: range(first, end)
            for name, first, end in zip(self._names, self._firsts.tolist(), ends, strict=False)
        }

    def document_at(self, row: int) -> str:
        return self._names[np.searchsorted(self._firsts, row, "right") - 1]

    def around(self, row: int, before: int, after: int) -> range:
        """The rows near this one, as far as its document reaches."""
        whole = self.documents[self.document_at(row)]
        return range(max(row - before, whole.start), min(row + after + 1, whole.stop))

    def texts(self, stretch: Stretch) -> list[str]:
        return self._rows["text"][stretch.first : stretch.last + 1].to_list()

    def citations(self, document: str) -> list[str]:
        rows = self.documents[document]
        own = self._rows[rows.start : rows.stop]
        return list(citations(own["ref"].to_list(), own["paragraph"].to_list()))

    def matching(self, pattern: str) -> list[int]:
        return self._rows["text"].str.contains(pattern).arg_true().to_list()

    def nearest(self, vectors: Array, count: int) -> list[list[int]]:
        """For each vector, the rows most like it, the best first. Each row is compared."""
        queries = vectors.astype(np.float32)
        rows, scores = np.zeros((len(queries), 0), int), np.zeros((len(queries), 0), np.float32)
        done = 0
        for part in self._vectors:
            blocks = (part[at : at + _AT_ONCE] for at in range(0, len(part), _AT_ONCE))
            scores = np.hstack(
                [scores, *(queries @ block.astype(np.float32).T for block in blocks)]
            )
            rows = np.hstack([rows, np.tile(np.arange(done, done + len(part)), (len(queries), 1))])
            best = np.argpartition(-scores, min(count, scores.shape[1]) - 1)[:, :count]
            rows, scores = (np.take_along_axis(kept, best, 1) for kept in (rows, scores))
            done += len(part)
        return list(np.take_along_axis(rows, np.lexsort((rows, -scores)), 1).tolist())


def stored_index(tables: Tables) -> Iterator[pa.Table]:
    for path in tables.fetch(tables.files["index"]):
        yield pq.ParquetFile(path).read([*_COLUMNS, "vector"])


def encoded_anew(
    index: Iterator[pa.Table], model: Model, scorers: LocalScorers
) -> Iterator[pa.Table]:
    """An index of too few layers or of an older release, with this model's vectors."""
    for part in index:
        for rows in pl.DataFrame(part).partition_by("document"):
            vectors = encoded_columns(rows["text"].to_list(), model, scorers)["vector"]
            yield rows.select(_COLUMNS).to_arrow().append_column("vector", vectors)


def computed_index(
    tables: Tables,
    witnesses: Mapping[str, Witness],
    model: Model,
    scorers: LocalScorers,
    progress: Callable[[int, int], None],
) -> Iterator[pa.Table]:
    """For a run that stores none. The cache keeps it a part at a time, as parts never change."""
    cache = Cache(cache_location(scorers.runtime), f"index-{VERSION}-{model}")
    names = {witness.sides[0]: name for name, witness in witnesses.items()}
    done, total = 0, sum(witness.sentences for witness in witnesses.values())
    for part in tables.batches(1):
        pairs = part.pairs.select("pair").collect()["pair"]
        sides = ((pair, side) for pair in pairs for side in ("source", "target"))
        own = {side: names[side] for side in sides if side in names}
        if not own:
            continue
        key = hashlib.sha256(repr([part.files["pairs"], own]).encode()).digest()[:16]
        if (data := cache.get([key])[0]) is None:
            rows = []
            for pair, alignment in part.alignments():
                for side in ("source", "target"):
                    if name := own.get((pair.id, side)):
                        rows.append(index_rows(name, getattr(alignment, side), model, scorers))
                        progress(done + sum(map(len, rows)), total)
            pq.write_table(pa.concat_tables(rows), sink := io.BytesIO())
            cache.put({key: (data := sink.getvalue())})
        table = pq.ParquetFile(pa.BufferReader(data)).read([*_COLUMNS, "vector"])
        done += len(table)
        yield table
