"""Locations: local paths and URIs behind one interface.

Local paths do without pyarrow, which is slow to import and cannot sync a file.
"""

import errno
import os
import secrets
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import cache
from io import FileIO
from itertools import islice
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from aligner.core.errors import InputError, UsageError
from aligner.core.locations import Location, absolute, is_uri, join, suffix_of

if TYPE_CHECKING:
    from tempfile import TemporaryDirectory

    from pyarrow.fs import FileSystem

Item = TypeVar("Item")
Result = TypeVar("Result")

_PIECE_BYTES = 32 << 20
_COPIES_LOCK = threading.Lock()


class FileEntry(NamedTuple):
    size: int
    modified: float


def open_filesystem(location: Location) -> "tuple[FileSystem, str]":
    name = absolute(location)
    if not is_uri(name):
        return _filesystem("file:///"), name
    base, mark, options = name.partition("?")
    scheme, _, path = base.partition("://")
    bucket = path.partition("/")[0]
    if ":" in bucket and scheme == "s3":
        raise UsageError("A URI would show its key in logs. Set AWS_ACCESS_KEY_ID and its kin.")
    return _filesystem(f"{scheme}://{bucket}{mark}{options}"), path


@cache
def _filesystem(bucket: str) -> "FileSystem":
    from pyarrow import fs

    try:
        return fs.FileSystem.from_uri(bucket)[0]
    except ValueError as error:
        raise UsageError(f"{bucket} cannot be opened ({error}). Give a path or s3://.") from None


def read_bytes(location: Location, limit: int | None = None) -> bytes:
    """A user's file. One of more than `limit` bytes is refused without being read."""
    try:
        with open_file(absolute(location)) as file:
            if limit is not None and _size(file) > limit:
                raise InputError(
                    f"{location} is larger than the limit of {limit >> 20} MiB. "
                    "Divide it into several pairs."
                )
            return bytes(file.read())
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno else error
        raise InputError(f"{location} cannot be read ({cause}). Check the path.") from None


def read_file(location: str) -> bytes:
    """One of the product's own files; the caller tells a missing one from a broken store."""
    with open_file(location) as file:
        return bytes(file.read())


def exists(location: str) -> bool:
    """Whether there is a file that can be read."""
    with suppress(OSError), open_file(location):
        return True
    return False


def read_pieces(location: str) -> Iterator[bytes]:
    with open_file(location) as file:
        while piece := file.read(_PIECE_BYTES):
            yield piece


def on_disk(location: str, data: bytes) -> str:
    """A path with a file's `data`. That of a URI is a copy, which lasts as long as the process.

    Libraries that open URIs themselves each look for credentials in their own way.
    """
    if not is_uri(location):
        return location
    path = scratch_path()
    write_file(path, data, durable=False)
    return path


def scratch_path() -> str:
    """A new name for a file or folder, which lasts no longer than the process."""
    # Of two folders made at once, one would be deleted while it is in use.
    with _COPIES_LOCK:
        return join(_copies().name, secrets.token_hex(8))


@cache
def _copies() -> "TemporaryDirectory[str]":
    from tempfile import TemporaryDirectory

    return TemporaryDirectory(prefix="aligner-", ignore_cleanup_errors=True)


def map_at(
    location: str, function: Callable[[Item], Result], items: Iterable[Item]
) -> Iterator[Result]:
    """`map` for work on files there. Threads hide the latency of S3, but slow a disk down."""
    if is_uri(location):
        with ThreadPoolExecutor(32) as threads:
            # Each waiting call takes memory.
            rest = iter(items)
            while some := list(islice(rest, 4096)):
                yield from threads.map(function, some)
    else:
        yield from map(function, items)


def open_file(location: str) -> Any:
    if not is_uri(location):
        return FileIO(location)
    filesystem, path = open_filesystem(location)
    return filesystem.open_input_file(path)


def _size(file: Any) -> int:
    return os.fstat(file.fileno()).st_size if isinstance(file, FileIO) else int(file.size())


def read_ranges(location: str, ranges: Sequence[tuple[int, int]]) -> list[bytes]:
    """Each (offset, length), cut short where the file ends. A URI takes one request for all."""
    with open_file(location) as file:
        size = _size(file)
        if isinstance(file, FileIO):
            pieces = []
            for at, n in ranges:
                file.seek(min(at, size))
                pieces.append(file.read(min(n, size)))
            return pieces
        start = min(size, *(at for at, _ in ranges))
        end = min(size, max(at + n for at, n in ranges))
        block = file.read_at(end - start, start)
    return [block[at - start : at - start + n] for at, n in ranges]


def write_file(location: str, data: bytes, *, durable: bool = True) -> None:
    """The file appears whole or not at all; if `durable`, also after a power cut."""
    if is_uri(location):
        return _upload(location, [data])
    folder, name = os.path.split(location)
    os.makedirs(folder, exist_ok=True)
    temporary = f"{folder}/.{name}.{secrets.token_hex(4)}.tmp"
    try:
        with open(temporary, "wb") as file:
            file.write(data)
            if durable:
                file.flush()
                os.fsync(file.fileno())
        os.replace(temporary, location)
    finally:
        delete_file(temporary)


def move_file(path: str, location: str) -> None:
    """From the same disk, or to a URI. The file appears whole or not at all."""
    if is_uri(location):
        _upload(location, read_pieces(path))
    else:
        os.replace(path, location)


def _upload(location: str, pieces: Iterable[bytes]) -> None:
    def send() -> None:
        filesystem, path = open_filesystem(location)
        with filesystem.open_output_stream(path, compression=None) as stream:
            for number, piece in enumerate(pieces):
                if number:
                    # Or all would wait in memory.
                    stream.flush()
                stream.write(piece)

    # pyarrow publishes a stream that an exception closes, and Ctrl-C spares other threads.
    with ThreadPoolExecutor(1) as thread:
        thread.submit(send).result()


def sync_folder(folder: str) -> None:
    """Make the names in a local folder survive a power cut, where the system offers that."""
    try:
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
    except OSError as error:
        # Windows opens no folder, and some network file systems sync none.
        if error.errno not in (errno.EACCES, errno.EINVAL, errno.ENOTSUP, errno.EBADF):
            raise


def list_files(folder: str) -> dict[str, FileEntry]:
    """The files at any depth, by their path below the folder. A missing folder has none."""
    if is_uri(folder):
        from pyarrow.fs import FileSelector

        filesystem, path = open_filesystem(folder)
        found = filesystem.get_file_info(FileSelector(path, allow_not_found=True, recursive=True))
        return {
            info.path[len(path) + 1 :]: FileEntry(info.size, info.mtime_ns / 1e9)
            for info in found
            if info.is_file
        }
    files = {}
    for parent, _, names in os.walk(folder):
        for name in names:
            path = f"{parent}/{name}".replace(os.sep, "/")
            with suppress(FileNotFoundError):
                status = os.stat(path)
                files[path[len(folder) + 1 :]] = FileEntry(status.st_size, status.st_mtime)
    return files


def list_folder(folder: str, *, ahead: bool = False) -> dict[str, bool]:
    """Each name in the folder, and whether it is a folder. A missing folder has none.

    With `ahead`, also the paths further down where that saves requests.
    """
    if is_uri(folder):
        from pyarrow.fs import FileSelector

        filesystem, path = open_filesystem(folder)
        found = filesystem.get_file_info(FileSelector(path, allow_not_found=True, recursive=ahead))
        return {info.path[len(path) + 1 :]: not info.is_file for info in found}
    with suppress(FileNotFoundError, NotADirectoryError), os.scandir(folder) as items:
        # A link to nowhere is what an unmounted share leaves of a folder.
        return {
            item.name: item.is_dir() or not (item.is_file() or suffix_of(item.name))
            for item in items
        }
    return {}


def is_folder(location: str, file_suffixes: Iterable[str]) -> bool:
    """An object store has no folders, so there the name decides."""
    return suffix_of(location) not in file_suffixes if is_uri(location) else os.path.isdir(location)


def delete_folder(folder: str, own: Callable[[str], object]) -> None:
    """Delete the files whose path below it is `own`, and then the folders that are empty."""
    if os.path.islink(folder):
        return delete_file(folder)
    if is_uri(folder):
        for name in filter(own, list_files(folder)):
            delete_file(join(folder, name))
        # pyarrow leaves a marker in place of a folder's last file.
        if not list_files(folder):
            filesystem, path = open_filesystem(folder)
            with suppress(FileNotFoundError):
                filesystem.delete_dir(path)
    for parent, _, names in os.walk(folder, topdown=False):
        for path in (f"{parent}/{name}".replace(os.sep, "/") for name in names):
            if own(path[len(folder) + 1 :]):
                delete_file(path)
        with suppress(OSError):
            os.rmdir(parent)


def delete_file(location: str) -> None:
    with suppress(FileNotFoundError):
        if is_uri(location):
            filesystem, path = open_filesystem(location)
            filesystem.delete_file(path)
        else:
            os.unlink(location)


def decode_text(data: bytes, name: str) -> str:
    """The text, with every kind of line ending as a newline."""
    import chardet

    found = chardet.detect(data, max_bytes=len(data) + 1, prefer_superset=True)
    try:
        text = data.decode(found["encoding"] or "utf-8")
    except (LookupError, UnicodeError):
        raise InputError(f"{name} is not text in a known encoding. Save it as UTF-8.") from None
    return text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
