"""Keep a synopsis for each work with three or more versions."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

import pyarrow as pa

from aligner.core.document import Pair
from aligner.store.output import Store
from aligner.store.parts import Draft, draft_of, reuse
from aligner.store.record import Part, names_by_table
from aligner.store.staleness import columns_of, digest_of
from aligner.tables.synopsis import follow_passages

_PART_BYTES = 32 << 20


def synopsis_parts(
    store: Store,
    pairs: Sequence[Pair],
    aligned: Sequence[Part],
    collated: Sequence[Part],
    before: Sequence[Part],
) -> list[Part]:
    """Of the parts from `before`, those that still hold; and new ones for the other works."""
    made = {pair: fingerprint for part in aligned for pair, fingerprint in part.results.items()}
    works: defaultdict[str, list[Pair]] = defaultdict(list)
    for pair in pairs:
        if pair.id in made:
            works[pair.work].append(pair)
    collations = defaultdict(list)
    for part in collated:
        for work, fingerprint in part.succeeded.items():
            collations[work].append(fingerprint)
    columns = columns_of("synopsis")
    wanted = {
        work: digest_of([columns, sorted(made[pair.id] for pair in own), collations[work]])
        for work, own in works.items()
        if len({side.name for pair in own for side in (pair.source, pair.target)}) >= 3
    }
    parts = reuse(store, before, wanted, "work")
    if wanted:
        tables = _follow(store, [*aligned, *collated], {work: works[work] for work in wanted})
        parts += (store.write_part(*draft) for draft in _drafts(tables, wanted))
    return parts


def _follow(
    store: Store, parts: Sequence[Part], works: Mapping[str, Sequence[Pair]]
) -> Iterator[tuple[str, pa.Table]]:
    """Each work's table as soon as its pairs have been read, so that few are in memory."""
    read = defaultdict(list)
    ids = {pair.id for own in works.values() for pair in own}
    tables = store.tables(names_by_table(parts))
    bridges = tables.bridges(works)
    for pair, alignment in tables.alignments(ids):
        read[pair.work].append((pair, alignment))
        if len(read[pair.work]) == len(works[pair.work]):
            synopsis = follow_passages(read.pop(pair.work), bridges(pair.work))
            yield pair.work, synopsis.to_table(pair.work)


def _drafts(
    tables: Iterator[tuple[str, pa.Table]], fingerprints: Mapping[str, str]
) -> Iterator[Draft]:
    held: dict[str, pa.Table] = {}
    size = 0
    for number, (work, table) in enumerate(tables, 1):
        held[work] = table
        size += table.nbytes
        if size >= _PART_BYTES or number == len(fingerprints):
            part = Part(key="work", fingerprints={work: fingerprints[work] for work in held})
            yield draft_of(part, {"synopsis": pa.concat_tables(held.values())})
            held, size = {}, 0
