"""Bytes by key, on a disk or on S3, for any number of writers and without locks.

Each `put` writes an immutable pack of values, then an index of it, sorted by key. Indexes are
merged, so that opening stays quick; packs are never rewritten.
"""

import hashlib
import logging
import os
import secrets
import time
import zlib
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import numpy as np

from aligner.core import files
from aligner.core.encodings import Array
from aligner.core.locations import Location, absolute, is_uri, join
from aligner.settings.sections import Runtime

log = logging.getLogger(__name__)

# `key` is the first half of a key. The checksum covers the whole key and the value.
_ROW = np.dtype(
    [("key", "<u8"), ("pack", "<u8"), ("offset", "<u8"), ("length", "<u4"), ("checksum", "<u4")],
    align=True,
)
_MOST_INDEXES = 32
_SHARE_OF_TIME_FOR_LOOKING = 0.02


def cache_location(runtime: Runtime) -> str:
    return absolute(runtime.cache or os.environ.get("ALIGNER_CACHE") or "~/.cache/aligner")


class Cache:
    """Keys are 16-byte digests. A damaged or lost entry is a miss, and the newest entry wins."""

    def __init__(self, location: Location, namespace: str) -> None:
        # Packs read or written, which the current result of a run protects from pruning.
        self.used_packs: set[str] = set()
        self._root = absolute(location)
        self._folder = hashlib.sha256(namespace.encode()).hexdigest()[:16]
        self._index_folder = join(self._root, "indexes", self._folder)
        self._indexes: list[Array] = []
        self._known: set[str] = set()
        self._next_look = 0.0
        self._writable = True

    def get(self, keys: Sequence[bytes]) -> list[bytes | None]:
        self._look_for_indexes()
        wanted = _prefixes(keys)
        rows = np.zeros(len(keys), _ROW)
        for index in self._indexes:
            found = index[np.searchsorted(index["key"], wanted, side="right") - 1]
            better = (found["key"] == wanted) & (found["pack"] > rows["pack"])
            rows[better] = found[better]
        by_pack = defaultdict(list)
        for position, (_, pack, offset, length, checksum) in enumerate(rows.tolist()):
            if pack:
                by_pack[pack].append((position, (offset, length), checksum))
        values: list[bytes | None] = [None] * len(keys)
        for pack, entries in by_pack.items():
            positions, ranges, checksums = zip(*entries, strict=True)
            with suppress(OSError):
                read = files.read_ranges(self._use(pack), ranges)
                for position, value, checksum in zip(positions, read, checksums, strict=True):
                    if _checksum(keys[position], value) == checksum:
                        values[position] = value
        return values

    def put(self, entries: Mapping[bytes, bytes]) -> None:
        if not entries:
            return
        # Later packs have greater numbers; the random bits keep writers apart.
        pack = time.time_ns() >> 16 << 16 | secrets.randbits(16)
        index = np.zeros(len(entries), _ROW)
        index["key"], index["pack"] = _prefixes(entries), pack
        index["length"] = [len(value) for value in entries.values()]
        index["offset"] = np.cumsum(index["length"]) - index["length"]
        index["checksum"] = [_checksum(key, value) for key, value in entries.items()]
        index = _merge([index])
        try:
            files.write_file(self._use(pack), b"".join(entries.values()), durable=False)
            self._known.add(_write_index(self._index_folder, index))
        except OSError as error:
            if self._writable:
                log.warning("The cache %s cannot be written (%s). Going on.", self._root, error)
            self._writable = False
        else:
            self._remember(index)

    def _use(self, pack: int) -> str:
        name = f"{self._folder}/{pack:016x}"
        self.used_packs.add(name)
        return join(self._root, "packs", name)

    def _look_for_indexes(self) -> None:
        """Take in what other writers have added, as often as that is cheap."""
        started = time.monotonic()
        if started < self._next_look:
            return
        with suppress(OSError):
            if not self._known:
                merge_indexes(self._index_folder)
            names = [name for name in _list_indexes(self._index_folder) if name not in self._known]
            for index in _read_indexes(self._index_folder, names):
                self._remember(index)
            self._known.update(names)
        self._next_look = started + (time.monotonic() - started) / _SHARE_OF_TIME_FOR_LOOKING

    def _remember(self, index: Array) -> None:
        """Merging indexes of like size keeps their number logarithmic."""
        while self._indexes and len(self._indexes[-1]) <= len(index):
            index = _merge([self._indexes.pop(), index])
        self._indexes.append(index)


def merge_indexes(folder: str, deleted_packs: Sequence[int] = ()) -> None:
    """Make one index of many, without the rows of deleted packs. Safe beside other writers."""
    with suppress(OSError):
        sizes = _list_indexes(folder)
        if not deleted_packs:
            if len(sizes) <= _MOST_INDEXES:
                return
            # An index larger than all the smaller ones together is not worth rewriting.
            for name, size in list(sizes.items()):
                if 2 * size > sum(sizes.values()):
                    del sizes[name]
        merged = _merge(_read_indexes(folder, list(sizes)))
        gone = np.isin(merged["pack"], np.array(deleted_packs, np.uint64))
        kept = _write_index(folder, merged[~gone])
        for name in sizes.keys() - {kept}:
            # Windows keeps a file that another process has mapped. A later merge removes it.
            with suppress(PermissionError):
                files.delete_file(join(folder, name))


def _list_indexes(folder: str) -> dict[str, int]:
    """Sizes by name, largest first."""
    found = sorted(files.list_files(folder).items(), key=lambda item: -item[1].size)
    return {name: entry.size for name, entry in found if not name.startswith(".")}


def _read_indexes(folder: str, names: Sequence[str]) -> list[Array]:
    locations = [join(folder, name) for name in names]
    contents: Iterable[bytes | memoryview]
    if is_uri(folder):
        with ThreadPoolExecutor(16) as threads:
            contents = list(threads.map(files.read_file, locations))
    else:
        contents = (
            np.memmap(path, mode="r").data
            if os.path.getsize(path) > 2**20
            else files.read_file(path)
            for path in locations
        )
    return [
        np.frombuffer(data, _ROW)
        for name, data in zip(names, contents, strict=True)
        if len(data) and name == _index_name(data)
    ]


def _write_index(folder: str, index: Array) -> str:
    data = index.tobytes()
    name = _index_name(data)
    files.write_file(join(folder, name), data, durable=False)
    return name


def _index_name(data: bytes | memoryview) -> str:
    """It shows damage, and two writers who merge the same indexes leave one file."""
    return f"{zlib.crc32(data):08x}-{len(data)}"


def _merge(indexes: Sequence[Array]) -> Array:
    """Sorted by key, with the newest row of each."""
    rows = np.concatenate([np.zeros(0, _ROW), *indexes])
    rows = rows[np.lexsort((rows["pack"], rows["key"]))]
    newest = np.ones(len(rows), bool)
    newest[:-1] = rows["key"][:-1] != rows["key"][1:]
    return rows[newest]


def _prefixes(keys: Iterable[bytes]) -> Array:
    return np.frombuffer(b"".join(keys), "<u8")[::2]


def _checksum(key: bytes, value: bytes) -> int:
    return zlib.crc32(value, zlib.crc32(key))
