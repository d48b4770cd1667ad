"""A pair that fails keeps the rows of its last good result, marked as out of date."""

from collections.abc import Iterator, Mapping, Sequence

from msgspec.structs import replace

from aligner.store.output import Store
from aligner.store.parts import draft_of, only, trimmed
from aligner.store.record import Part
from aligner.tables.rows import to_table
from aligner.tables.schema import SCHEMAS


def with_last_good(
    store: Store, before: Sequence[Part], after: Sequence[Part], works: Mapping[str, str]
) -> Iterator[Part]:
    """The parts of `after`, in which failures have the rows that `before` has for them."""
    good = {key: made for part in before for key, made in part.results.items()}
    failures: dict[str, Part] = {}
    for part in after:
        bare = {key for key in part.errors if key in good and part.outdated.get(key) != good[key]}
        failures |= dict.fromkeys(bare, part)
        if not bare:
            yield part
        elif rest := part.fingerprints.keys() - bare:
            yield only(store, part, rest)
    for holder in before if failures else ():
        if keys := [key for key in holder.fingerprints if key in failures]:
            part, tables = trimmed(store, holder, keys)
            part = replace(
                part,
                fingerprints={key: failures[key].fingerprints[key] for key in keys},
                errors={key: failures[key].errors[key] for key in keys},
                outdated={key: good[key] for key in keys},
            )
            rows = tables["pairs"].to_pylist()
            for row in rows:
                key = row["pair"]
                row.update(status="failed", error=part.errors[key], outdated=True, work=works[key])
            tables["pairs"] = to_table(rows, SCHEMAS["pairs"])
            yield store.write_part(*draft_of(part, tables))
