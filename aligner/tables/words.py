"""The table `words`, made and read by columns: a book has hundreds of thousands of rows."""

from typing import TYPE_CHECKING

import numpy as np
import pyarrow as pa

from aligner.core.alignment import Alignment
from aligner.core.encodings import Array
from aligner.core.words import Words
from aligner.tables.schema import SCHEMAS, SIDES, conformed

if TYPE_CHECKING:
    import polars as pl


def words_table(alignments: dict[str, Alignment]) -> pa.Table:
    """The words of these alignments, by pair id."""
    schema = SCHEMAS["words"]
    batches = [
        _side_rows(pair, side, alignment, *sides)
        for pair, alignment in alignments.items()
        if (wording := alignment.wording)
        for side, sides in zip(SIDES, (wording, wording[::-1]), strict=True)
    ]
    if not batches:
        return pa.Table.from_batches([], schema)
    return conformed(pa.Table.from_batches(batches), schema)


def _side_rows(
    pair: str, side: str, alignment: Alignment, words: Words, others: Words
) -> pa.RecordBatch:
    document = getattr(alignment, side)
    starts = np.array([sentence.start for sentence in document.sentences], np.int32)
    sentences = (np.searchsorted(starts, words.start, "right") - 1).astype(np.int32)
    links = [0] * len(document)
    for number, link in enumerate(alignment.links):
        for index in getattr(link, side):
            links[index] = number
    spans = [others.start[words.partners], others.end[words.partners]]
    return pa.record_batch(
        {
            "pair": pa.repeat(pair, len(words)),
            "side": pa.repeat(side, len(words)),
            "sentence": sentences,
            "link": np.array(links, np.int32)[sentences],
            "text": _slices(document.text, words.start, words.end),
            "start": words.start,
            "end": words.end,
            "difference": words.difference,
            "marked": words.marked,
            "partners": pa.ListArray.from_arrays(
                words.offsets, pa.StructArray.from_arrays(spans, ["start", "end"])
            ),
        }
    )


def _slices(text: str, starts: Array, ends: Array) -> pa.Array:
    """`text[start:end]` for each, cut from its UTF-8."""
    data = np.frombuffer(text.encode(), np.uint8)
    code_points = np.append(np.flatnonzero(data & 0xC0 != 0x80), len(data))
    first, sizes = code_points[starts], code_points[ends] - code_points[starts]
    offsets = np.append(0, np.cumsum(sizes)).astype(np.int32)
    chosen = data[np.repeat(first - offsets[:-1], sizes) + np.arange(offsets[-1])]
    return pa.StringArray.from_buffers(len(starts), pa.py_buffer(offsets), pa.py_buffer(chosen))


def read_wording(table: "pl.LazyFrame") -> dict[str, tuple[Words, Words]]:
    """By pair, for those that have rows."""
    import polars as pl

    columns = ["pair", "start", "end", "difference", "marked"]
    partners = pl.col("partners").list
    rows = table.select(
        *columns,
        is_source=pl.col("side") == SIDES[0],
        count=partners.len(),
        partners=partners.eval(pl.element().struct.field("start")),
    ).collect()
    wording = {}
    for (pair,), own in rows.partition_by("pair", as_dict=True).items():
        # As they were written: the source's first, each side in the order of its text.
        sources = int(own["is_source"].sum())
        source, target = own[:sources], own[sources:]
        wording[str(pair)] = _words(source, target), _words(target, source)
    return wording


def _words(own: "pl.DataFrame", other: "pl.DataFrame") -> Words:
    partners = own["partners"].explode().drop_nulls().to_numpy()
    return Words(
        start=own["start"].to_numpy(),
        end=own["end"].to_numpy(),
        difference=own["difference"].to_numpy(),
        marked=own["marked"].to_numpy(),
        offsets=np.append(0, np.cumsum(own["count"].to_numpy())).astype(np.int32),
        partners=np.searchsorted(other["start"].to_numpy(), partners).astype(np.int32),
    )
