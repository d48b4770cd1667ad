"""What a pair's log comes to. Only ids decide, never time or order, so logs merge by union."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from msgspec.structs import replace as with_fields

from aligner.core.correction import Correction
from aligner.core.document import Pair, Version
from aligner.core.errors import InputError
from aligner.corrections.file import Log, read_log, union


def live(corrections: Sequence[Correction]) -> list[Correction]:
    """The links, cuts and joins that nothing replaces. What was replaced once stays so."""
    replaced = {key for correction in corrections for key in correction.replaces}
    return [one for one in dict.fromkeys(corrections) if one.quotes and one.id not in replaced]


def pair_log(pair: Pair) -> Log:
    return union([read_log(pair.corrections), Log(tuple(borrowed(pair)))])


def borrowed(pair: Pair) -> Iterator[Correction]:
    """The cuts and joins that other pairs made in its versions, and their withdrawals."""
    yield from (one for one in pair.source.mends if one.pair != pair.id)
    for one in (one for one in pair.target.mends if one.pair != pair.id):
        yield with_fields(one, source=(), target=one.source)


def with_mends(pairs: Sequence[Pair]) -> list[Pair]:
    """Each version with the cuts and joins of all its pairs, so that it reads alike in them."""
    logs: defaultdict[Hashable, list[Correction]] = defaultdict(list)
    for pair in (pair for pair in pairs if pair.corrections):
        # A file that cannot be read fails its own pair.
        with suppress(InputError):
            corrections = read_log(pair.corrections).corrections
            for side in ("source", "target"):
                logs[_text_of(pair, getattr(pair, side))] += _on_side(corrections, side, pair.id)
    mends = {text: found for text, log in logs.items() if (found := _about_mends(log))}

    def mended(pair: Pair, version: Version) -> Version:
        return replace(version, mends=mends.get(_text_of(pair, version), ()))

    if not mends:
        return list(pairs)
    return [replace(p, source=mended(p, p.source), target=mended(p, p.target)) for p in pairs]


def _text_of(pair: Pair, version: Version) -> Hashable:
    """A table's text has no file, and is known by a name that outlasts its edits."""
    return version.files or (pair.work, version.name)


def _on_side(corrections: Iterable[Correction], side: str, pair: str) -> Iterator[Correction]:
    """Its mends, with their quotes as the source, and of other lines only what they replace."""
    for one in corrections:
        if one.is_mend and (quotes := getattr(one, side)):
            yield with_fields(one, source=quotes, target=(), pair=pair)
        elif one.replaces:
            yield with_fields(one, kind="withdraw", source=(), target=(), pair=pair)


def _about_mends(log: Sequence[Correction]) -> tuple[Correction, ...]:
    mends = {one.id for one in log if one.is_mend}
    return tuple(one for one in log if one.is_mend or not mends.isdisjoint(one.replaces))
