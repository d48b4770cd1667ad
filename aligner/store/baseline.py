"""Hold strict F1 to the last accepted result, however many nights ago that was."""

from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from aligner.store.output import Store
from aligner.store.parts import read_table
from aligner.store.previous import Previous
from aligner.store.record import Part, Tally, names_by_table


class Baseline(NamedTuple):
    """The fields of the record by these names."""

    tallies: dict[str, Tally]
    accepted: dict[str, Tally]
    f1: tuple[float, float] | None


def compare_f1(
    store: Store, previous: Previous, after: Sequence[Part], new: Collection[str], accept: bool
) -> Baseline:
    """`new` are the pairs whose rows are not the previous run's.

    A result that is no worse is accepted by itself. Small falls are not, so they add up.
    """
    run = previous.run
    if run and run.accepted is None:
        old = accepted = _tally(store, previous.pair_parts, previous.fingerprints)
    else:
        old, accepted = (run.tallies, run.accepted or {}) if run else ({}, {})
    made = {key: made for part in after for key, made in part.results.items()}
    tallies = {key: tally for key, tally in old.items() if key in made and key not in new}
    tallies |= _tally(store, after, new)
    # On the same pairs both times: adding a hard pair is no fall.
    common = tallies.keys() & accepted.keys()
    then, now = (_f1(side[key] for key in common) for side in (accepted, tallies))
    f1 = (now if accept else then, now) if common and (then != now or common & {*new}) else None
    return Baseline(
        tallies, accepted | tallies if accept or now >= then else tallies | accepted, f1
    )


def _tally(store: Store, parts: Sequence[Part], pairs: Collection[str]) -> dict[str, Tally]:
    holders = (part for part in parts if any(key in pairs for key in part.fingerprints))
    chosen = [part for part in holders if len(read_table(store, part, "gold"))]
    if not chosen:
        return {}
    from aligner.evaluation.accuracy import strict_counts

    return strict_counts(store.tables(names_by_table(chosen)), pairs)


def _f1(tallies: Iterable[Tally]) -> float:
    right, found, recalled, gold = map(sum, zip((0, 0, 0, 0), *tallies, strict=True))
    precision, recall = right / max(found, 1), recalled / max(gold, 1)
    return 2 * precision * recall / (precision + recall or 1)
