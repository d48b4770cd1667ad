"""Which links differ from those of the run before."""

from collections.abc import Collection, Iterator, Sequence

import polars as pl
import pyarrow as pa

from aligner.store.output import Store
from aligner.store.record import Part
from aligner.tables.schema import CHANGES, conformed

# A link is known by its text, so an insertion above it is no change. `nth` tells repeats apart.
_IDENTITY = ["pair", "source_text", "target_text", "nth"]


def changed_links(
    store: Store,
    before: Sequence[Part],
    after: Sequence[Part],
    pairs: Collection[str],
) -> Iterator[pa.Table]:
    """The added and removed links of these pairs, a part's worth at a time."""
    old_part = {pair: part.name for part in before for pair in part.fingerprints}
    for part in after:
        if chosen := [pair for pair in part.fingerprints if pair in pairs]:
            old = _links(store, sorted({old_part[pair] for pair in chosen}), chosen)
            new = _links(store, [part.name], chosen)
            removed = old.join(new, _IDENTITY, "anti").with_columns(status=pl.lit("removed"))
            added = new.join(old, _IDENTITY, "anti").with_columns(status=pl.lit("added"))
            both = pl.concat([removed, added]).sort("pair", "link", "status")
            yield conformed(both.to_arrow(), CHANGES)


def _links(store: Store, parts: Sequence[str], pairs: Sequence[str]) -> pl.DataFrame:
    links = store.tables({"links": parts}).links.filter(pl.col("pair").is_in(pairs))
    nth = pl.col("link").rank("ordinal").over(_IDENTITY[:-1])
    return links.with_columns(nth=nth).collect()
