"""The vector by which the index knows a sentence."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa

from aligner.core.encodings import Array, Encodings
from aligner.decoders.fitted.side import prepare
from aligner.tables.schema import VECTOR_BYTES

# The length of a vector. Hardly any component reaches a third of it, so int8 holds them.
UNIT = 384


def sentence_vectors(folded: Sequence[str], encodings: Encodings) -> Array:
    """For the sentences of one text, as the decoder sees them: without the text's own mean,
    which is its language and its topic."""
    return np.rint(prepare(folded, encodings).vectors * UNIT).clip(-127, 127).astype(np.int8)


def vector_column(vectors: Array) -> pa.Array:
    data = pa.py_buffer(np.ascontiguousarray(vectors))
    return pa.Array.from_buffers(pa.binary(VECTOR_BYTES), len(vectors), [None, data])


def vectors_in(column: pa.ChunkedArray) -> Array:
    """The column `vector` of the table `index`, as a row a sentence."""
    if not len(column):
        return np.zeros((0, VECTOR_BYTES), np.int8)
    whole = column.chunk(0) if column.num_chunks == 1 else column.combine_chunks()
    start, size = whole.offset * VECTOR_BYTES, len(whole) * VECTOR_BYTES
    return np.frombuffer(whole.buffers()[1], np.int8, size, start).reshape(-1, VECTOR_BYTES)
