"""Where a file is: a path or a URI with its `?options`, and then a `#selector`."""

import os
import re
from urllib.parse import unquote, urlsplit

Location = str | os.PathLike[str]
_SELECTOR = re.compile(r"#(\w+=[^#&/]+(?:&\w+=[^#&/]+)*)$")


def is_uri(location: Location) -> bool:
    return "://" in os.fspath(location)


def absolute(location: Location) -> str:
    name = os.fspath(location)
    if name.startswith("file://"):
        name = unquote(urlsplit(name).path)
    if not is_uri(name):
        return os.path.abspath(os.path.expanduser(name))
    base, mark, options = name.partition("?")
    return base.rstrip("/") + mark + options


def join(location: str, *names: str) -> str:
    """A URI's options, as in `s3://bucket/out?region=eu-west-1`, stay at its end."""
    base, mark, options = location.partition("?") if is_uri(location) else (location, "", "")
    return "/".join([base, *names]) + mark + options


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
