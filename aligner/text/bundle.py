"""A version's bytes, gathered where the files are so that they can be read anywhere."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Self

from aligner.core.files import read_bytes
from aligner.core.pair import Version
from aligner.text.addresses import split_selector, suffix_of
from aligner.text.limits import MAX_FILE_BYTES

XML_SUFFIXES = {".xml", ".tei"}


@dataclass(frozen=True)
class File:
    location: str
    data: bytes = field(repr=False)
    # What to read of the file, such as {"witness": "A"}.
    selection: Mapping[str, str] = field(default_factory=dict)
    includes: Mapping[str, bytes] = field(default_factory=dict, repr=False)

    @property
    def suffix(self) -> str:
        return suffix_of(self.location)


@dataclass(frozen=True)
class Bundle:
    name: str
    files: tuple[File, ...]
    language: str | None = None

    @classmethod
    def of_text(cls, text: str, name: str = "text", language: str | None = None) -> Self:
        return cls(name, (File(name + ".txt", text.encode(errors="replace")),), language)

    @property
    def size(self) -> int:
        return sum(
            len(data) for file in self.files for data in (file.data, *file.includes.values())
        )

    @cached_property
    def digest(self) -> str:
        """Of all that decides the document; names and places do not."""
        digest = hashlib.sha256(repr(self.language).encode())
        for file in self.files:
            contents = [file.data, *file.includes.values()]
            layout = file.suffix, sorted(file.selection.items()), list(map(len, contents))
            digest.update(repr(layout).encode())
            for data in contents:
                digest.update(data)
        return digest.hexdigest()[:32]


def gather(version: Version, root: str | None = None) -> Bundle:
    """Includes must lie below `root`; without one, below the folder of the including file."""
    files = tuple(gather_file(address, root) for address in version.files)
    return Bundle(version.name, files, version.language)


def mentions(data: bytes, word: str) -> bool:
    """In UTF-8 or UTF-16: a cheap test before parsing."""
    return word.encode() in data or word.encode("utf-16-le")[:-1] in data


def gather_file(address: str, root: str | None) -> File:
    location, selection = split_selector(address)
    data = read_bytes(location, MAX_FILE_BYTES)
    if not (mentions(data, "2001/XInclude") and suffix_of(location) in XML_SUFFIXES):
        return File(location, data, selection)
    from aligner.text.includes import gather_includes

    return File(location, data, selection, gather_includes(location, data, root))
