"""Where a file is: a path or a URI with its `?options`, and then a `#selector`.

Absolute locations are divided by `/` on every system.
"""

import os
import posixpath
import re
from collections.abc import Iterable
from urllib.parse import urlsplit

Location = str | os.PathLike[str]
_SELECTOR = re.compile(r"#(\w+=[^#&/]+(?:&\w+=[^#&/]+)*)$")
# How Python holds the bytes of a file name that are not UTF-8.
_RAW_BYTE = re.compile("[\udc80-\udcff]")
# A folder's name may hold spaces, so a path ends at a name such as `a.xml, line 1`.
_FOLDER = r"(?!\s)(?:(?!\.[A-Za-z]\w*[\s,:])[^/\\\n|])*[^/\\\s|<][/\\]+"
_FOLDERS = re.compile(rf"""(?:\b\w+://[^/\s]*|(?<![^\s'"(:=])(?:[A-Z]:)?)[/\\](?:{_FOLDER})+""")


def is_uri(location: Location) -> bool:
    return "://" in os.fspath(location)


def is_absolute(location: Location) -> bool:
    """Whether it means the same in any working folder."""
    return is_uri(location) or os.path.isabs(os.path.expanduser(location))


def absolute(location: Location) -> str:
    name = os.fspath(location)
    if name.startswith("file://"):
        from urllib.request import url2pathname

        name = url2pathname(urlsplit(name).path)
    if not is_uri(name):
        return os.path.abspath(os.path.expanduser(name)).replace(os.sep, "/")
    base, mark, options = name.partition("?")
    return base.rstrip("/") + mark + options


def real(location: str) -> str:
    """With symbolic links followed."""
    return location if is_uri(location) else os.path.realpath(location).replace(os.sep, "/")


def join(location: str, *names: str) -> str:
    """A URI's options, as in `s3://bucket/out?region=eu-west-1`, stay at its end."""
    base = bare(location)
    return "/".join([base.removesuffix("/"), *names]) + location[len(base) :]


def split_selector(address: str) -> tuple[str, dict[str, str]]:
    """`edition.xml#witness=A&layer=first` to the file and what to read of it."""
    match = _SELECTOR.search(address)
    if match is None:
        return address, {}
    return address[: match.start()], dict(part.split("=", 1) for part in match[1].split("&"))


def bare(location: str) -> str:
    return location.partition("?")[0] if "://" in location else location


def folder_of(location: str) -> str:
    path = bare(location)
    return os.path.dirname(path) + location[len(path) :]


def name_of(address: str) -> str:
    """The file's name as text, with its selector."""
    location = split_selector(address)[0]
    return as_text(bare(location).rpartition("/")[2] + address[len(location) :])


def as_text(name: str) -> str:
    """With `%E4` for each byte of a file name that is not UTF-8."""
    if name.isascii():
        return name
    return _RAW_BYTE.sub(lambda byte: f"%{ord(byte[0]) - 0xDC00:X}", name)


def below(folder: str, path: str) -> str:
    """A relative path from a folder, with `.` and `..` worked out, as a URI's server does not."""
    base = bare(folder)
    scheme, mark, rest = base.rpartition("://")
    return scheme + mark + posixpath.normpath(posixpath.join(rest, path)) + folder[len(base) :]


def inside(folder: str, location: str) -> str | None:
    """The path from the folder down to the location, as text. None if it lies elsewhere."""
    top, path = bare(folder).removesuffix("/") + "/", bare(location)
    return as_text(path[len(top) :]) if path.startswith(top) else None


def suffix_of(location: str) -> str:
    return os.path.splitext(bare(location))[1].lower()


def without_folders(message: str, folders: Iterable[str] = ()) -> str:
    """For tables and pages, which get published. Paths below `folders` become relative to them."""
    for folder in sorted(set(folders), key=len, reverse=True):
        path = bare(folder)
        if options := folder[len(path) :]:
            message = message.replace(options, "")
        if path.strip("/"):
            message = re.sub(rf"(?<![\w/]){re.escape(path)}/", "", message)
    return as_text(_FOLDERS.sub("", message))
