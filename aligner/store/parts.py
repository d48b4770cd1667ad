"""Make the contents of a part: from outcomes, or from the rows of another that still hold."""

from collections.abc import Collection, Mapping, Sequence
from itertools import accumulate, groupby
from typing import Any, NamedTuple

import pyarrow as pa
import pyarrow.parquet as pq
from msgspec.structs import replace

from aligner.core import VERSION
from aligner.store.output import Store
from aligner.store.record import Part
from aligner.tables.rows import Outcome, to_table, to_tables
from aligner.tables.schema import SCHEMAS, conformed, schema_of

_BY_KEY = ("fingerprints", "errors", "outdated", "warnings", "gold_errors")
_MERGED_BYTES, _MOST_SMALL = 16 << 20, 32
# Offsets rise and never repeat. Stored as steps, the largest table takes a third of the room.
_RISING = ("start", "end", "partners.list.element.start", "partners.list.element.end")
_ENCODINGS: dict[str, dict[str, Any]] = {
    "words": {
        "use_dictionary": ["pair", "side", "text"],
        "column_encoding": dict.fromkeys(("sentence", "link", *_RISING), "DELTA_BINARY_PACKED"),
    },
    # A search fetches single sentences, and vectors never repeat.
    "index": {"row_group_size": 1 << 14, "use_dictionary": ["document", "role"]},
}


class Draft(NamedTuple):
    """A part that is not stored yet: its receipt, and a Parquet file for each table."""

    part: Part
    contents: dict[str, bytes]


def draft_of(part: Part, tables: Mapping[str, pa.Table]) -> Draft:
    contents = {}
    for name, table in tables.items():
        sink = pa.BufferOutputStream()
        pq.write_table(table, sink, compression="zstd", **_ENCODINGS.get(name, {}))
        contents[name] = sink.getvalue().to_pybytes()
    return Draft(part, contents)


def draft_pairs(outcomes: Sequence[Outcome], fingerprints: Mapping[str, str]) -> Draft:
    """A pair without a fingerprint is tried again by the next run."""
    tables = to_tables(outcomes)

    def column(name: str) -> dict[str, Any]:
        keys, values = (tables["pairs"][one].to_pylist() for one in ("pair", name))
        return {key: value for key, value in zip(keys, values, strict=True) if value}

    part = Part(
        fingerprints={pair.id: fingerprints.get(pair.id, "") for pair, *_ in outcomes},
        errors=column("error"),
        warnings=column("warnings"),
        gold_errors=column("gold_error"),
    )
    return draft_of(part, tables)


def read_table(store: Store, part: Part, name: str) -> pa.Table:
    """With today's columns. A table that the part is too old to have is empty."""
    if name not in part.sizes:
        return to_table([], schema_of(name))
    data = store.read_part(name, part.name)
    return conformed(pq.ParquetFile(pa.BufferReader(data)).read(), schema_of(name))


def trimmed(store: Store, part: Part, keep: Collection[str]) -> tuple[Part, dict[str, pa.Table]]:
    """The part with only these pairs or works."""
    import pyarrow.compute as pc

    tables, keys = {}, pa.array(list(keep))
    for name in SCHEMAS if part.key == "pair" else part.sizes:
        table = read_table(store, part, name)
        tables[name] = table.filter(pc.is_in(table[part.key], keys))
    kept = {
        field: {key: value for key, value in getattr(part, field).items() if key in keep}
        for field in _BY_KEY
    }
    return replace(part, **kept), tables


def only(store: Store, part: Part, keep: Collection[str]) -> Part:
    if len(keep) == len(part.fingerprints):
        return part
    return store.write_part(*draft_of(*trimmed(store, part, keep)))


def merged(store: Store, parts: Sequence[Part]) -> list[Part]:
    """Many small parts as a few, since opening a file takes longer than reading a small one."""
    small = [part for part in parts if sum(part.sizes.values()) < _MERGED_BYTES // 2]
    if len(small) <= _MOST_SMALL:
        return list(parts)
    joined = [part for part in parts if sum(part.sizes.values()) >= _MERGED_BYTES // 2]
    filled = accumulate(sum(part.sizes.values()) for part in small)
    for _, group in groupby(small, lambda _: next(filled) // _MERGED_BYTES):
        own = list(group)
        receipt = replace(
            own[0],
            precisions=sorted({one for part in own for one in part.precisions}),
            cache_packs=sorted({one for part in own for one in part.cache_packs}),
            **{f: dict(item for p in own for item in getattr(p, f).items()) for f in _BY_KEY},
        )
        tables = {
            name: pa.concat_tables(read_table(store, part, name) for part in own)
            for name in receipt.sizes
        }
        joined.append(store.write_part(*draft_of(receipt, tables)))
    return joined


def reuse(
    store: Store, candidates: Sequence[Part], wanted: dict[str, str], key: str, checked: bool = True
) -> list[Part]:
    """Parts with the rows of wanted fingerprints, and no others. Those found leave `wanted`."""
    reused = []
    for part in candidates:
        # Another release may succeed where this one failed.
        offered = part.fingerprints if part.release == VERSION else part.succeeded
        valid = {name for name, made in offered.items() if wanted.get(name) == made}
        if part.key == key and valid and (checked or not store.damage(part)):
            reused.append(only(store, part, valid))
            for name in valid:
                del wanted[name]
    return reused
