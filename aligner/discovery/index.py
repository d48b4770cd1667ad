"""The sentences of all documents, in memory and in one order whichever parts hold them."""

from collections.abc import Sequence
from functools import cached_property, lru_cache
from itertools import accumulate, pairwise

import numpy as np
import pyarrow as pa

from aligner.core.encodings import Array
from aligner.core.natural import natural
from aligner.discovery.candidates import Sentences
from aligner.discovery.indexed import Indexed, telling_tokens
from aligner.discovery.vectors import vectors_in
from aligner.store.output import Store
from aligner.store.parts import read_table
from aligner.store.record import Part
from aligner.tables.schema import EVIDENCE, VECTOR_BYTES

# The mean strangeness of Manx is 0.95, and that of sixteenth-century Basque 0.5.
_STRANGE = 0.75


class Index:
    def __init__(self, store: Store, parts: Sequence[Part]) -> None:
        self.fingerprints = {name: made for part in parts for name, made in part.succeeded.items()}
        about, rows = {}, {}
        for part in parts:
            table, start = read_table(store, part, "index"), 0
            for row in read_table(store, part, "catalogue").to_pylist():
                about[row["document"]] = row
                rows[row["document"]] = table.slice(start, row["sentences"])
                start += row["sentences"]
        # By date, then by name. Of two documents, the one that comes first is the source.
        self.names = sorted(about, key=lambda name: (about[name]["date"] or "~", natural(name)))
        self.numbers = {name: number for number, name in enumerate(self.names)}
        # The rows of `catalogue`.
        self.about = about
        self._rows = rows
        self.table = pa.concat_tables([EVIDENCE["index"].empty_table(), *map(rows.get, self.names)])
        sizes = [len(rows[name]) for name in self.names]
        # Where each document starts in the table, and the end.
        self.starts = np.array([0, *accumulate(sizes)])
        self.documents = np.repeat(np.arange(len(sizes), dtype=np.int32), sizes)
        self.tokens = telling_tokens(self.table)
        self.document = lru_cache(256)(self._document)

    def _document(self, name: str) -> Indexed:
        return Indexed.of(name, self.about[name]["lang"], self._rows[name])

    def is_strange(self, name: str) -> bool:
        """Whether the encoder lacks its language. One that could not be read is not."""
        return name in self._rows and self._strangeness[self.numbers[name]] > _STRANGE

    @cached_property
    def _strangeness(self) -> Array:
        weighted = self.tokens * self.table["strangeness"].to_numpy()
        sums, totals = (
            np.bincount(self.documents, w, len(self.names)) for w in (weighted, self.tokens)
        )
        return sums / totals.clip(1)

    @cached_property
    def telling(self) -> Array:
        """The rows that are searched."""
        return np.flatnonzero(self.tokens)

    @cached_property
    def spans(self) -> dict[str, range]:
        """Each document's places among the rows that are searched."""
        edges = pairwise(np.searchsorted(self.telling, self.starts).tolist())
        return {name: range(*span) for name, span in zip(self.names, edges, strict=True)}

    def searched(self) -> tuple[Array, Sentences]:
        """The vectors of those rows, and whose they are."""
        rows = self.telling
        vectors = np.empty((len(rows), VECTOR_BYTES), np.int8)
        # A document at a time, so that the corpus is copied only once.
        for (name, span), start in zip(self.spans.items(), self.starts, strict=False):
            own = slice(span.start, span.stop)
            vectors[own] = vectors_in(self._rows[name]["vector"])[rows[own] - start]
        return vectors, Sentences(self.documents[rows], self.tokens[rows])
