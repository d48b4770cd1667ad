"""An output folder: immutable parts, a record a run, and a pointer to the latest complete one.

    parts/TABLE/NAME.parquet     rows of some pairs
    parts/NAME.json              their receipt
    runs/ID/run.json             the record, written last; beside it, links to the run's parts
    current                      shows the run with the highest id
    .use-ray                     some pair may kill the process that aligns it

Nothing is changed in place and nothing is locked, so runs may overlap or die at any point.
"""

import hashlib
import re
import secrets
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from functools import cache, partial
from typing import TYPE_CHECKING

import msgspec

from aligner.core import VERSION, files
from aligner.core.errors import AlignerError, UsageError
from aligner.core.locations import Location, absolute, join
from aligner.store.record import Part, Run, decode_receipt, encode_receipt
from aligner.tables.schema import FORMAT_VERSION

if TYPE_CHECKING:
    from aligner.tables.tables import Tables

# Runs and parts alike. Pruning touches no other name.
NAME_PATTERN = r"\d{8}T\d{6}\.\d{6}-[0-9a-f]{8}"
HAZARD_MARK = ".use-ray"
_STAMP = "%Y%m%dT%H%M%S.%f"


class DamagedPartError(AlignerError):
    def __init__(self, location: str) -> None:
        super().__init__(location)
        self.location = location

    def __str__(self) -> str:
        return f"{self.location} is damaged or missing. The next `aligner run` makes it again."


def new_name(after: str | None = None) -> str:
    """It sorts by time, and behind `after` even if that came from a clock that is fast."""
    now = datetime.now(UTC)
    if after:
        now = max(now, time_of(after) + timedelta(microseconds=1))
    return f"{now.strftime(_STAMP)}-{secrets.token_hex(4)}"


def time_of(name: str) -> datetime:
    return datetime.fromisoformat(name.partition("-")[0]).replace(tzinfo=UTC)


def read_run(location: Location) -> Run:
    """The record of the latest complete run."""
    if run := Store(location).current():
        return run
    raise UsageError(f"{location} holds no complete run. Give the --out of `aligner run`.")


class Store:
    def __init__(self, location: Location) -> None:
        self.location = absolute(location)
        self.receipt = cache(self._read_receipt)
        self._fetched: dict[str, str] = {}

    def __reduce__(self) -> tuple[type["Store"], tuple[str]]:
        """The copies that were fetched end with this process."""
        return Store, (self.location,)

    def path(self, *names: str) -> str:
        return join(self.location, *names)

    def part_file(self, table: str, part: str) -> str:
        return self.path("parts", table, f"{part}.parquet")

    def current(self) -> Run | None:
        """The latest complete run. The pointer lags behind it while that is being published."""
        shown = self.record("current")
        with self._reading(self.path("runs")):
            names = sorted(files.list_folder(self.path("runs")), reverse=True)
        for name in (name for name in names if re.fullmatch(NAME_PATTERN, name)):
            if shown and name <= shown.id:
                break
            if (run := self.record(f"runs/{name}")) and run.id == name:
                return run
        return shown

    def record(self, folder: str) -> Run | None:
        location = self.path(folder, "run.json")
        try:
            with self._reading(location):
                fields = msgspec.json.decode(files.read_file(location), type=dict)
            if fields.get("format", 0) > FORMAT_VERSION:
                raise UsageError(
                    f"{self.location} was written by a later aligner. Upgrade this one."
                )
            return msgspec.convert(fields, Run)
        except (FileNotFoundError, NotADirectoryError):
            return None
        except (msgspec.DecodeError, UnicodeError) as error:
            raise UsageError(
                f"{location} is damaged ({error}). Delete it and run again; no pair is redone."
            ) from None

    def tables(self, parts: Mapping[str, Sequence[str]]) -> "Tables":
        """Each file is checked when its table is first asked for."""
        from aligner.tables.tables import Tables

        places = {
            self.part_file(table, name): (table, name) for table in parts for name in parts[table]
        }
        return Tables(
            {table: [self.part_file(table, name) for name in parts[table]] for table in parts},
            partial(self._fetch, places),
        )

    def _fetch(self, places: Mapping[str, tuple[str, str]], locations: Sequence[str]) -> list[str]:
        def fetch(location: str) -> str:
            if location not in self._fetched:
                self._fetched[location] = files.on_disk(location, self.read_part(*places[location]))
            return self._fetched[location]

        return list(files.map_at(self.location, fetch, locations))

    def write_part(self, part: Part, contents: Mapping[str, bytes]) -> Part:
        """Store a Parquet file for each table, under a new name."""
        part = msgspec.structs.replace(
            part,
            name=new_name(),
            release=VERSION,
            sizes={table: len(data) for table, data in contents.items()},
            digests={table: _digest(data) for table, data in contents.items()},
        )
        with self.writing():
            for table, data in contents.items():
                files.write_file(self.part_file(table, part.name), data)
            files.write_file(self.path("parts", f"{part.name}.json"), encode_receipt(part))
        return part

    def read_part(self, table: str, name: str) -> bytes:
        """The file as it was written, or an error that names it."""
        part, location = self.receipt(name), self.part_file(table, name)
        if part is None:
            raise DamagedPartError(self.path("parts", f"{name}.json"))
        try:
            with self._reading(location):
                data = files.read_file(location)
        except FileNotFoundError:
            raise DamagedPartError(location) from None
        if not (_digest(data) == part.digests[table] if part.digests else _parses(data)):
            raise DamagedPartError(location)
        return data

    def damage(self, part: Part) -> DamagedPartError | None:
        try:
            for table in part.sizes:
                self.read_part(table, part.name)
        except DamagedPartError as error:
            return error
        return None

    def whole_parts(self) -> list[Part]:
        """The parts whose writing came to an end, the latest first."""
        found = files.list_folder(self.path("parts"))
        names = sorted((name[:-5] for name in found if name.endswith(".json")), reverse=True)
        return list(filter(None, files.map_at(self.location, self.receipt, names)))

    def _read_receipt(self, name: str) -> Part | None:
        location = self.path("parts", f"{name}.json")
        try:
            with self._reading(location):
                return decode_receipt(files.read_file(location))
        except FileNotFoundError:
            return None

    @contextmanager
    def _reading(self, location: str) -> Iterator[None]:
        try:
            yield
        except (FileNotFoundError, NotADirectoryError):
            raise
        except OSError as error:
            raise UsageError(f"{location} cannot be read ({error}). Check your access.") from None

    @contextmanager
    def writing(self, kind: type[AlignerError] = AlignerError) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise kind(
                f"{self.location} cannot be written ({error.strerror or error}). Check its free "
                "space and permissions, then run again: finished pairs are kept."
            ) from error


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:32]


def _parses(data: bytes) -> bool:
    """All that can be asked of a file of the first release, which kept no digests."""
    import pyarrow as pa
    import pyarrow.parquet as pq

    try:
        pq.ParquetFile(pa.BufferReader(data)).read().validate(full=True)
    except (pa.ArrowException, OSError, ValueError):
        return False
    return True
