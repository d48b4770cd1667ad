"""A version's bytes, gathered where the files are so that they can be read anywhere."""

import hashlib
import os
from dataclasses import dataclass, field
from functools import cached_property
from typing import Self

from aligner.core.files import read_bytes
from aligner.core.pair import Version


@dataclass(frozen=True)
class File:
    location: str
    data: bytes = field(repr=False)

    @property
    def suffix(self) -> str:
        return os.path.splitext(self.location)[1].lower()


@dataclass(frozen=True)
class Bundle:
    name: str
    files: tuple[File, ...]
    language: str | None = None

    @classmethod
    def of_text(cls, text: str, name: str = "text", language: str | None = None) -> Self:
        return cls(name, (File(f"{name}.txt", text.encode("utf-8-sig")),), language)

    @property
    def size(self) -> int:
        return sum(len(file.data) for file in self.files)

    @cached_property
    def digest(self) -> str:
        content = hashlib.sha256(repr(self.language).encode())
        for file in self.files:
            content.update(f"{file.suffix} {len(file.data)}".encode())
            content.update(file.data)
        return content.hexdigest()[:32]


def gather(version: Version, root: str | None = None) -> Bundle:
    files = tuple(File(location, read_bytes(location)) for location in version.files)
    return Bundle(version.name, files, version.language)
