"""ZIP archives, which DOCX and EPUB files are."""

import io
import posixpath
import unicodedata
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from urllib.parse import unquote

from aligner.core.errors import InputError
from aligner.text.limits import MAX_UNPACKED_BYTES
from aligner.text.markup import Element, parse_mending, too_deep

_MEDIA = (".png", ".jpg", ".jpeg", ".gif", ".tif", ".tiff", ".bmp", ".emf", ".wmf", ".mp3", ".mp4")
_DAMAGE = (zipfile.BadZipFile, zlib.error, OSError, EOFError, LookupError, ValueError, RuntimeError)


class Archive:
    def __init__(self, zipped: zipfile.ZipFile, name: str) -> None:
        self.name = name
        self.warnings: list[str] = []
        self._zipped = zipped
        # Files made on Windows or a Mac often spell a link unlike the member that it means.
        self._members = {_loosely(member): member for member in zipped.namelist()}
        self._members |= {member: member for member in zipped.namelist()}

    def __contains__(self, path: str) -> bool:
        return _loosely(path) in self._members

    def read(self, path: str) -> bytes:
        return self._zipped.read(self._members.get(path) or self._members.get(_loosely(path), path))

    def xml(self, path: str) -> Element:
        root, warnings = parse_mending(self.read(path), f"{path} in {self.name}")
        self.warn(path, *warnings)
        return root

    def warn(self, path: str, *warnings: str) -> None:
        self.warnings += [f"has a part {posixpath.basename(path)} that {w}" for w in warnings]


def linked(origin: str, link: str) -> str:
    """The path that a link in the member `origin` means."""
    path = posixpath.join(posixpath.dirname(origin), unquote(link.partition("#")[0]))
    return posixpath.normpath(path).lstrip("/")


def _loosely(path: str) -> str:
    return unicodedata.normalize("NFC", unquote(path)).replace("\\", "/").lower()


@contextmanager
def opened(data: bytes, name: str, kind: str) -> Iterator[Archive]:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if sum(map(_cost, archive.infolist())) > MAX_UNPACKED_BYTES:
                raise InputError(
                    f"{name} unpacks to more than the limit of {MAX_UNPACKED_BYTES >> 20} MiB. "
                    "Divide it into several files."
                )
            yield Archive(archive, name)
    except RecursionError:
        raise too_deep(name) from None
    except _DAMAGE as error:
        raise InputError(
            f"{name} cannot be opened as {kind} ({error}). Save it again, without a password."
        ) from None


def _cost(member: zipfile.ZipInfo) -> int:
    """Pictures and sound are not read. They hardly shrink, so only their growth counts."""
    is_media = member.filename.lower().endswith(_MEDIA)
    return max(0, member.file_size - member.compress_size * is_media)
