"""Put exported files in place."""

import os
from collections.abc import Collection, Mapping

from aligner.core.errors import UsageError
from aligner.core.files import write_file
from aligner.core.locations import join, real, split_selector


def write_files(folder: str, contents: Mapping[str, bytes]) -> list[str]:
    """Write each file whole or not at all."""
    locations = [join(folder, name) for name in contents]
    for location in locations:
        check_destination(location, ())
    for location, data in zip(locations, contents.values(), strict=True):
        try:
            _write(location, data)
        except OSError as error:
            raise UsageError(
                f"{location} cannot be written ({error.strerror or error}). "
                "Check its folder's permissions and free space."
            ) from None
    return locations


def check_destination(
    location: str, spare: Collection[str], remedy: str = "Name another file."
) -> None:
    if os.path.isdir(location):
        raise UsageError(f"{location} is a folder. Name a file.")
    if any(_same_file(location, split_selector(kept)[0]) for kept in spare):
        raise UsageError(f"{location} is one of the inputs, and would be lost. {remedy}")


def _same_file(one: str, other: str) -> bool:
    """Also where the file system ignores letter case."""
    try:
        return os.path.samefile(one, other)
    except OSError:
        return one == other


def _write(location: str, data: bytes) -> None:
    # Writing whole is a rename, which must not replace a device, a pipe or a symbolic link.
    if os.path.exists(location) and not os.path.isfile(location):
        with open(location, "wb") as stream:
            stream.write(data)
    else:
        write_file(real(location), data, durable=False)
