"""Which links differ from those of the run before.

In pyarrow, since importing polars would be a tenth of a night with one edit.
"""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence

import pyarrow as pa
import pyarrow.compute as pc

from aligner.store.output import Store
from aligner.store.parts import read_table
from aligner.store.record import Part
from aligner.tables.schema import CHANGES, conformed

# A link is known by its text, so an insertion above it is no change.
_IDENTITY = ["pair", "source_text", "target_text"]


def changed_links(
    store: Store,
    before: Sequence[Part],
    after: Sequence[Part],
    pairs: Collection[str],
) -> Iterator[pa.Table]:
    """The added and removed links of these pairs, a part's worth at a time."""
    old_place = {pair: place for place, part in enumerate(before) for pair in part.fingerprints}
    for part in after:
        if chosen := [pair for pair in part.fingerprints if pair in pairs]:
            old_parts = [before[place] for place in {old_place[pair] for pair in chosen}]
            old, new = _links(store, old_parts, chosen), _links(store, [part], chosen)
            both = pa.concat_tables([_beyond(old, new, "removed"), _beyond(new, old, "added")])
            order = [(name, "ascending") for name in ("pair", "link", "status")]
            yield conformed(both.sort_by(order), CHANGES)


def _links(store: Store, parts: Sequence[Part], pairs: Sequence[str]) -> pa.Table:
    links = pa.concat_tables(read_table(store, part, "links") for part in parts)
    return links.filter(pc.is_in(links["pair"], pa.array(pairs)))


def _beyond(links: pa.Table, others: pa.Table, status: str) -> pa.Table:
    """Those that the others lack. Of a link that is repeated, the last ones."""
    spare, lacking = Counter(_identities(others)), []
    for identity in _identities(links):
        spare[identity] -= 1
        lacking.append(spare[identity] < 0)
    found = links.filter(pa.array(lacking, pa.bool_()))
    return found.append_column("status", pa.repeat(status, len(found)))


def _identities(links: pa.Table) -> Iterator[tuple[str, ...]]:
    return zip(*(links[name].to_pylist() for name in _IDENTITY), strict=True)
