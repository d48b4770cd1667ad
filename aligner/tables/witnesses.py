"""The documents of a run, each once, however many pairs it is in."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from aligner.tables.schema import SIDES
from aligner.tables.tables import Tables

_DATE = re.compile(r"(?<![^\W_])(\d{4})(?:-(?:0[1-9]|1[0-2])(?:-[0-3]\d)?(?!\d))?(?![^\W_])")
_YEARS = range(1400, 2100)


class Witness(NamedTuple):
    # Its path in the corpus, or WORK/VERSION in a run without the table `documents`.
    name: str
    work: str
    language: str | None
    date: str | None
    sentences: int
    # The pairs that have it with the same sentence numbers, each with its side there.
    sides: list[tuple[str, str]]


def witnesses(tables: Tables) -> dict[str, Witness]:
    pairs = {
        row["pair"]: row for row in tables.aligned.sort("pair").collect().iter_rows(named=True)
    }
    documents = tables.documents.collect().iter_rows(named=True)
    # One that cannot be read keeps its last good sentences, if it had any.
    found = [_listed(row, pairs) for row in documents if row["sentences"]] or _paired(pairs)
    return {witness.name: witness for witness in _dated(found)}


def citations(refs: Sequence[str | None], paragraphs: Sequence[int]) -> Iterator[str]:
    """The edition's citation. Else paragraph and sentence, as in 12.3, or one number."""
    plain = len(set(paragraphs)) in (1, len(paragraphs))
    lengths: Counter[int] = Counter()
    for number, (ref, paragraph) in enumerate(zip(refs, paragraphs, strict=True), 1):
        lengths[paragraph] += 1
        yield ref or (str(number) if plain else f"{len(lengths)}.{lengths[paragraph]}")


def cited_range(first: str, last: str) -> str:
    """What the two have in common stands once, as in `II, p. 16–19`."""
    title, _, place = last.rpartition(" ")
    if first == last:
        return first
    return f"{first}–{place}" if first.rpartition(" ")[0] == title else f"{first} – {last}"


def _dated(found: Sequence[Witness]) -> Iterator[Witness]:
    """A year in a name outweighs another in the file, which may be that of its transcription."""
    numbers = [list(_DATE.finditer(witness.name)) for witness in found]
    # Where most such numbers are no years, they all count the documents.
    are_years = [int(number[1]) in _YEARS for own in numbers for number in own]
    numbered = 2 * sum(are_years) < len(are_years)
    for witness, own in zip(found, numbers, strict=True):
        named = [number[0] for number in own if int(number[1]) in _YEARS and not numbered]
        agrees = not named or (witness.date or "").startswith(named[-1])
        yield witness if agrees else witness._replace(date=named[-1])


def _listed(row: dict[str, Any], pairs: dict[str, dict[str, Any]]) -> Witness:
    sides = [
        (pair, side)
        for side in SIDES
        for pair in row[f"{side}_of"] or ()
        if pair in pairs and pairs[pair][f"{side}_sentences"] == row["sentences"]
    ]
    return Witness(row["document"], row["work"], row["lang"], row["date"], row["sentences"], sides)


def _paired(pairs: dict[str, dict[str, Any]]) -> list[Witness]:
    found: dict[str, Witness] = {}
    readings: dict[str, tuple[list[str], int]] = {}
    for pair, row in pairs.items():
        for side in SIDES:
            name, size = f"{row['work']}/{row[f'{side}_version']}", row[f"{side}_sentences"]
            reading = row[f"{side}_files"], size
            # Other files under the same name, or the same read by lines for the sake of gold.
            if readings.setdefault(name, reading) != reading:
                name = f"{name} ({pair}, {side})"
            about = row["work"], row[f"{side}_lang"], row.get(f"{side}_date"), size
            found.setdefault(name, Witness(name, *about, [])).sides.append((pair, side))
    return list(found.values())
