"""Locations: local paths and URIs behind one interface."""

import os
from typing import TYPE_CHECKING

from aligner.core.errors import InputError

if TYPE_CHECKING:
    from pyarrow.fs import FileSystem

Location = str | os.PathLike[str]


def is_uri(location: Location) -> bool:
    return "://" in os.fspath(location)


def absolute(location: Location) -> str:
    name = os.fspath(location)
    return name.rstrip("/") if is_uri(name) else os.path.abspath(os.path.expanduser(name))


def open_filesystem(location: Location) -> "tuple[FileSystem, str]":
    from pyarrow import fs

    if is_uri(location):
        filesystem, path = fs.FileSystem.from_uri(absolute(location))
        return filesystem, path
    return fs.LocalFileSystem(), absolute(location)


def read_bytes(location: Location) -> bytes:
    try:
        filesystem, path = open_filesystem(location)
        with filesystem.open_input_stream(path, compression=None) as stream:
            return bytes(stream.read())
    except OSError as error:
        raise InputError(f"{location} cannot be read ({error}). Check the path.") from None
