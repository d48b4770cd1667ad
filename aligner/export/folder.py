"""A folder of the user's, in which a command replaces only what it wrote and nobody has changed."""

import os
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Self

import msgspec

from aligner.core import files
from aligner.core.errors import UsageError
from aligner.core.locations import Location, absolute, join, real
from aligner.export.ledger import LEDGERS, Command, content_digest, file_digest, read_ledger
from aligner.export.output import write_files

_BYTES_AT_ONCE = 16 << 20
_OWNERS = {"report": "a report's", "export": "an export's", "compare": "a comparison's"}


class ForeignFileError(UsageError):
    """Writing would replace a file that is somebody's work."""


def place_digest(location: str) -> str:
    """Tells a file again without saying where it lies."""
    return content_digest(os.fsencode(real(location)))


class OutputFolder:
    def __init__(self, location: Location, command: Command, inputs: Collection[str] = ()) -> None:
        """`inputs` has the `place_digest` of earlier output that a corpus now reads."""
        self.location = absolute(location)
        self._command, self._inputs = command, set(inputs)
        self._ledger = read_ledger(self.location, command)
        self._waiting: dict[str, bytes] = {}
        self._waiting_bytes = 0
        self._written: dict[str, list[str]] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._flush()
        if self._written:
            self._ledger |= self._written
            self._save_ledger()

    def check(self, names: Iterable[str]) -> None:
        for name in names:
            self._check(name, None)

    def write(self, contents: Mapping[str, bytes]) -> list[str]:
        """All these files or none. They are in place when the `with` block ends."""
        for name, data in contents.items():
            self._check(name, content_digest(data))
        self._waiting |= contents
        self._waiting_bytes += sum(map(len, contents.values()))
        if self._waiting_bytes >= _BYTES_AT_ONCE:
            self._flush()
        return [join(self.location, name) for name in contents]

    def move_in(self, paths: Mapping[str, Path]) -> list[str]:
        """As `write`, for finished files on the same disk, which may not fit in memory."""
        digests = {name: file_digest(str(path)) for name, path in paths.items()}
        for name, digest in digests.items():
            self._check(name, digest)
        with self._listing(digests):
            for name, path in paths.items():
                files.move_file(str(path), real(join(self.location, name)))
        return [join(self.location, name) for name in paths]

    def remove_others(self) -> None:
        """Delete what the command wrote earlier and has not written again."""
        self._flush()
        gone = self._ledger.keys() - self._written.keys()
        for name in gone & files.list_files(self.location).keys() if gone else ():
            if not self._objection(name, None):
                files.delete_file(join(self.location, name))
        self._ledger.clear()

    def _check(self, name: str, digest: str | None) -> None:
        if objection := self._objection(name, digest):
            raise ForeignFileError(
                f"{join(self.location, name)} {objection}, and would be lost. Move it away, or "
                "name another folder."
            )

    def _objection(self, name: str, digest: str | None) -> str | None:
        location = join(self.location, name)
        if os.path.exists(location) and not os.path.isfile(location):
            return "is no plain file"
        try:
            present = file_digest(location)
        except (FileNotFoundError, NotADirectoryError):
            return None
        except OSError as error:
            return f"cannot be read ({error.strerror or error})"
        if present == digest:
            return None
        if self._inputs and place_digest(location) in self._inputs:
            return "is one of the inputs"
        if name not in self._ledger:
            return f"is not {_OWNERS[self._command]}"
        return None if present in self._ledger[name] else "has been edited"

    def _flush(self) -> None:
        waiting, self._waiting, self._waiting_bytes = self._waiting, {}, 0
        if waiting:
            with self._listing({name: content_digest(data) for name, data in waiting.items()}):
                write_files(self.location, waiting)

    @contextmanager
    def _listing(self, digests: Mapping[str, str]) -> Iterator[None]:
        """The ledger goes first, so that after a kill it knows every file, old or new."""
        self._ledger |= {name: [*self._ledger.get(name, ()), digests[name]] for name in digests}
        self._save_ledger()
        yield
        self._written |= {name: [digest] for name, digest in digests.items()}

    def _save_ledger(self) -> None:
        data = msgspec.json.format(msgspec.json.encode(self._ledger, order="sorted"), indent=1)
        write_files(self.location, {LEDGERS[self._command]: data})
