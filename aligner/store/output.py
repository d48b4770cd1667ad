"""An output folder: immutable parts, a record a run, and a pointer to the latest complete one.

    parts/TABLE/NAME.parquet     rows of some pairs
    parts/NAME.json              their receipt
    runs/ID/run.json             the record; on a disk also TABLE/NAME.parquet, as hard links
    current                      on a disk a link to runs/ID; on S3 it holds a copy of run.json

Nothing is changed in place and nothing is locked, so runs may overlap or die at any point.
"""

import logging
import os
import secrets
import time
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import TYPE_CHECKING
from urllib.parse import parse_qsl

import msgspec

from aligner.core import files
from aligner.core.errors import AlignerError, UsageError
from aligner.core.locations import Location, absolute, is_uri, join
from aligner.store.record import Part, Run
from aligner.tables.schema import FORMAT_VERSION

if TYPE_CHECKING:
    from aligner.tables.tables import Tables

log = logging.getLogger(__name__)

# Runs and parts alike. Pruning touches no other name.
NAME_PATTERN = r"\d{8}T\d{6}\.\d{6}-[0-9a-f]{8}"


def new_name() -> str:
    seconds, nanoseconds = divmod(time.time_ns(), 10**9)
    stamp = time.strftime("%Y%m%dT%H%M%S", time.gmtime(seconds))
    return f"{stamp}.{nanoseconds // 1000:06}-{secrets.token_hex(4)}"


def read_run(location: Location) -> Run:
    """The record of the latest complete run."""
    if run := Store(location).current():
        return run
    raise UsageError(f"{location} holds no complete run. Give the --out of `aligner run`.")


class Store:
    def __init__(self, location: Location) -> None:
        self.location = absolute(location)

    def path(self, *names: str) -> str:
        return join(self.location, *names)

    def part_file(self, table: str, part: str) -> str:
        return self.path("parts", table, f"{part}.parquet")

    def current(self) -> Run | None:
        return self.record("current")

    def record(self, folder: str) -> Run | None:
        location = self.path(folder, "run.json")
        try:
            fields = msgspec.json.decode(files.read_file(location), type=dict)
            if fields.get("format", 0) > FORMAT_VERSION:
                raise UsageError(
                    f"{self.location} was written by a later aligner. Upgrade this one."
                )
            return msgspec.convert(fields, Run)
        except (FileNotFoundError, NotADirectoryError):
            return None
        except OSError as error:
            raise UsageError(f"{location} cannot be read ({error}).") from None
        except msgspec.DecodeError as error:
            raise UsageError(
                f"{location} is damaged ({error}). Delete it and run again; no pair is redone."
            ) from None

    def tables(self, parts: Mapping[str, Sequence[str]]) -> "Tables":
        from aligner.tables.tables import Tables

        folder, options = self.location, {}
        if is_uri(folder):
            folder, _, query = folder.partition("?")
            options = {"storage_options": _storage_options(dict(parse_qsl(query))) or None}
        paths = {
            table: [f"{folder}/parts/{table}/{name}.parquet" for name in names]
            for table, names in parts.items()
        }
        return Tables(paths, options)

    def check_writable(self) -> None:
        pointer = self.path("current")
        if os.path.exists(pointer) and not os.path.islink(pointer) and not self.current():
            raise UsageError(f"{pointer} is not aligner's. Move it away, or choose another --out.")
        with self._writing(UsageError):
            probe = self.path("parts", f"{new_name()}.probe")
            files.write_file(probe, b"", durable=False)
            files.delete_file(probe)

    def write_part(self, part: Part, contents: Mapping[str, bytes]) -> Part:
        """Store a Parquet file for each table, under a new name."""
        sizes = {table: len(data) for table, data in contents.items()}
        part = msgspec.structs.replace(part, name=new_name(), sizes=sizes)
        with self._writing():
            for table, data in contents.items():
                files.write_file(self.part_file(table, part.name), data)
            files.write_file(self.path("parts", f"{part.name}.json"), msgspec.json.encode(part))
        return part

    def whole_parts(self, names: Sequence[str] | None = None) -> list[Part]:
        """Of these parts, or of all, those whose files are there at their full size."""
        found = files.list_files(self.path("parts"))
        if names is None:
            names = sorted((name[:-5] for name in found if name.endswith(".json")), reverse=True)

        def read(name: str) -> Part | None:
            try:
                receipt = files.read_file(self.path("parts", f"{name}.json"))
                part = msgspec.json.decode(receipt, type=Part)
                sizes = {table: found[f"{table}/{name}.parquet"].size for table in part.sizes}
            except (FileNotFoundError, KeyError, msgspec.DecodeError):
                return None
            return part if sizes == part.sizes else None

        with ThreadPoolExecutor(16) as threads:
            return [part for part in threads.map(read, names) if part]

    def publish(self, run: Run) -> None:
        """Make the run current, unless one that started later has finished in the meantime."""
        record = msgspec.json.format(msgspec.json.encode(run))
        with self._writing():
            found = files.list_files(self.path("parts"))
            needed = [
                f"{table}/{name}.parquet" for table in run.tables for name in run.tables[table]
            ]
            if not found.keys() >= set(needed):
                raise AlignerError(f"Files were deleted from {self.location} meanwhile. Run again.")
            files.write_file(self.path("runs", run.id, "run.json"), record)
            latest = self.current()
            if latest and latest.id != run.previous and latest.id > run.id:
                log.warning("A run that started later has finished first, and stays current.")
            elif is_uri(self.location):
                files.write_file(self.path("current", "run.json"), record)
            else:
                self._link_current(run, needed)

    def _link_current(self, run: Run, needed: Sequence[str]) -> None:
        for table in run.tables:
            os.mkdir(self.path("runs", run.id, table))
        for name in needed:
            os.link(self.path("parts", name), self.path("runs", run.id, name))
        link, pointer = self.path("runs", run.id, "pointer"), self.path("current")
        os.symlink(f"runs/{run.id}", link)
        for parent in ("parts", f"runs/{run.id}"):
            for folder in (*run.tables, "."):
                files.sync_folder(self.path(parent, folder))
        files.sync_folder(self.path("runs"))
        # A copy of an output folder may hold a real folder in place of the link.
        if os.path.isdir(pointer) and not os.path.islink(pointer):
            os.rename(pointer, self.path("runs", new_name()))
        os.replace(link, pointer)
        files.sync_folder(self.location)

    @contextmanager
    def _writing(self, kind: type[AlignerError] = AlignerError) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise kind(
                f"{self.location} cannot be written ({error.strerror or error}). Check its free "
                "space and permissions, then run again: finished pairs are kept."
            ) from error


def _storage_options(query: Mapping[str, str]) -> dict[str, str]:
    """pyarrow's URI options in the words of polars."""
    options = {"aws_region": query["region"]} if "region" in query else {}
    if endpoint := query.get("endpoint_override"):
        scheme = "" if is_uri(endpoint) else f"{query.get('scheme', 'https')}://"
        options["aws_endpoint_url"] = scheme + endpoint
    return options
