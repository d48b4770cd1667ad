"""The parts of a file's address: `FOLDER/NAME.SUFFIX`, a URI's `?options`, then a `#selector`."""

import os
import re

from aligner.core.files import is_uri

_SELECTOR = re.compile(r"#(\w+=[^#&/]+(?:&\w+=[^#&/]+)*)$")


def split_selector(address: str) -> tuple[str, dict[str, str]]:
    """`edition.xml#witness=A&layer=first` to the file and what to read of it."""
    match = _SELECTOR.search(address)
    if match is None:
        return address, {}
    return address[: match.start()], dict(part.split("=", 1) for part in match[1].split("&"))


def bare(location: str) -> str:
    return location.partition("?")[0] if is_uri(location) else location


def folder_of(location: str) -> str:
    path = bare(location)
    return os.path.dirname(path) + location[len(path) :]


def below(folder: str, path: str) -> str:
    """A relative path from a folder, with `.` and `..` worked out, as a URI's server does not."""
    base = bare(folder)
    scheme, mark, rest = base.rpartition("://")
    return scheme + mark + os.path.normpath(os.path.join(rest, path)) + folder[len(base) :]


def suffix_of(location: str) -> str:
    return os.path.splitext(bare(location))[1].lower()
