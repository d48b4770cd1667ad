"""What a pair's rows are made from. They are stale when that differs, whatever the dates say."""

import hashlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, partial
from typing import NamedTuple, TypeVar

import msgspec

from aligner.core import files
from aligner.core.document import Pair, Version
from aligner.core.errors import InputError
from aligner.core.locations import name_of
from aligner.corrections.file import Log
from aligner.corrections.log import pair_log
from aligner.store.readers import readers_digest
from aligner.tables.schema import FORMAT_VERSION, SCHEMAS, schema_of
from aligner.text.bundle import measure

Item = TypeVar("Item")
Result = TypeVar("Result")


class Annotations(NamedTuple):
    """The bytes of a pair's gold, and its corrections."""

    gold: bytes | None
    corrections: Log
    # Gold that cannot be read stops no alignment.
    gold_error: str | None = None


class Survey(NamedTuple):
    # By pair id. A pair with an unreadable file has an error in place of a fingerprint.
    fingerprints: dict[str, str]
    errors: dict[str, str]
    # Of the versions that can be read.
    sizes: dict[Version, int]
    digests: dict[Version, str]


def survey(pairs: Sequence[Pair], root: str, recipe_digest: str) -> Survey:
    """Read every file once, and keep none."""

    def identify(pair: Pair) -> str:
        digests = []
        for found in (measured[pair.source], measured[pair.target]):
            if isinstance(found, InputError):
                raise found
            digests.append(found[0])
        return fingerprint(pair, recipe_digest, digests, read_annotations(pair))

    versions = dict.fromkeys(version for pair in pairs for version in (pair.source, pair.target))
    measured = dict(
        zip(versions, try_each(partial(measure, root=root), versions, root), strict=True)
    )
    result = Survey({}, {}, {}, {})
    for version, found in measured.items():
        if not isinstance(found, InputError):
            result.digests[version], result.sizes[version] = found
    for pair, made in zip(pairs, try_each(identify, pairs, root), strict=True):
        (result.errors if isinstance(made, InputError) else result.fingerprints)[pair.id] = str(
            made
        )
    return result


def read_annotations(pair: Pair) -> Annotations:
    log = pair_log(pair)
    corrections = log._replace(warnings=tuple(map(pair.without_folders, log.warnings)))
    try:
        return Annotations(files.read_bytes(pair.gold) if pair.gold else None, corrections)
    except InputError as error:
        return Annotations(None, corrections, pair.without_folders(str(error)))


def fingerprint(
    pair: Pair, recipe_digest: str, version_digests: Sequence[str], annotations: Annotations
) -> str:
    """Names count, since the tables hold them. Folders do not, so a corpus can be moved."""
    locations = (*pair.source.files, *pair.target.files, pair.gold or "")
    names = [pair.id, pair.work, pair.source.name, pair.target.name]
    names += map(name_of, locations)
    return digest_of([code_digest(), recipe_digest, names, version_digests, annotations])


@cache
def code_digest() -> str:
    """A new reader gives other sentences, and a new column or table is filled by aligning again."""
    return digest_of([FORMAT_VERSION, readers_digest(), *map(columns_of, SCHEMAS)])


def columns_of(table: str) -> list[str]:
    return [table, *(f"{column.name} {column.type}" for column in schema_of(table))]


def digest_of(value: object) -> str:
    return hashlib.blake2b(msgspec.msgpack.encode(value), digest_size=12).hexdigest()


def try_each(
    read: Callable[[Item], Result], items: Iterable[Item], root: str
) -> Iterator[Result | InputError]:
    """Each result or error, in order."""

    def attempt(item: Item) -> Result | InputError:
        try:
            return read(item)
        except InputError as error:
            return InputError(str(error))

    return files.map_at(root, attempt, items)
