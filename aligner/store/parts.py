"""Make the contents of a part: from outcomes, or from the rows of another that still hold."""

from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

import pyarrow as pa
import pyarrow.parquet as pq
from msgspec.structs import replace

from aligner.core import files
from aligner.store.output import Store
from aligner.store.record import Part
from aligner.tables.rows import Outcome, to_tables


class Draft(NamedTuple):
    """A part that is not stored yet: its receipt, and a Parquet file for each table."""

    part: Part
    contents: dict[str, bytes]


def draft_of(part: Part, tables: Mapping[str, pa.Table]) -> Draft:
    contents = {}
    for name, table in tables.items():
        sink = pa.BufferOutputStream()
        pq.write_table(table, sink, compression="zstd")
        contents[name] = sink.getvalue().to_pybytes()
    return Draft(part, contents)


def draft_pairs(outcomes: Sequence[Outcome], fingerprints: Mapping[str, str]) -> Draft:
    """A pair without a fingerprint is tried again by the next run."""
    part = Part(
        fingerprints={pair.id: fingerprints.get(pair.id, "") for pair, *_ in outcomes},
        errors={outcome.pair.id: outcome.error for outcome in outcomes if outcome.error},
        warnings={
            pair.id: list(alignment.warnings)
            for pair, alignment, *_ in outcomes
            if alignment and alignment.warnings
        },
    )
    return draft_of(part, to_tables(outcomes))


def trim(store: Store, part: Part, keep: Collection[str]) -> Draft:
    """The part with only these pairs or works."""
    import pyarrow.compute as pc

    tables = {}
    for name in part.sizes:
        data = files.read_file(store.part_file(name, part.name))
        table = pq.ParquetFile(pa.BufferReader(data)).read()
        tables[name] = table.filter(pc.is_in(table[part.key], pa.array(list(keep))))
    trimmed = replace(
        part,
        fingerprints={key: value for key, value in part.fingerprints.items() if key in keep},
        errors={key: value for key, value in part.errors.items() if key in keep},
        warnings={key: value for key, value in part.warnings.items() if key in keep},
    )
    return draft_of(trimmed, tables)


def reuse(store: Store, candidates: Sequence[Part], wanted: dict[str, str], key: str) -> list[Part]:
    """Parts with the rows of wanted fingerprints, and no others. Those found leave `wanted`."""
    reused = []
    for part in candidates:
        valid = {name for name, made in part.fingerprints.items() if wanted.get(name) == made}
        if part.key == key and valid:
            whole = len(valid) == len(part.fingerprints)
            reused.append(part if whole else store.write_part(*trim(store, part, valid)))
            for name in valid:
                del wanted[name]
    return reused
