"""A version's bytes, gathered where the files are so that they can be read anywhere."""

import hashlib
import os
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

import msgspec

from aligner.core.document import Version
from aligner.core.errors import InputError
from aligner.core.files import read_bytes
from aligner.core.locations import as_text, bare, join, split_selector, suffix_of
from aligner.text.limits import MAX_FILE_BYTES

XML_SUFFIXES = {".xml", ".tei"}
# In messages, in place of a file's name. They are stored, so it must hold wherever the row moves.
_CELL = "The row"


@dataclass(frozen=True)
class File:
    location: str
    data: bytes = field(repr=False)
    # What to read of the file, such as {"witness": "A"}.
    selection: Mapping[str, str] = field(default_factory=dict)
    includes: Mapping[str, bytes] = field(default_factory=dict, repr=False)
    # Those of the larger file that this one was cut from.
    warnings: tuple[str, ...] = ()
    # The data is a JSON list of sentences.
    is_list: bool = False
    # The text was given in a table or a call, so the location is no file's.
    is_given: bool = False

    @property
    def name(self) -> str | None:
        return None if self.is_given else as_text(os.path.basename(bare(self.location)))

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
        return cls(
            name, (File(name + ".txt", text.encode(errors="replace"), is_given=True),), language
        )

    @classmethod
    def of_cell(cls, text: str | list[str | None], language: str | None) -> Self:
        # The byte order mark leaves no encoding to be guessed.
        data = text.encode("utf-8-sig") if isinstance(text, str) else msgspec.json.encode(text)
        return cls(
            _CELL, (File(_CELL, data, is_list=isinstance(text, list), is_given=True),), language
        )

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
    if cell := version.cell:
        if cell.fault:
            raise InputError(cell.fault)
        files = (
            File(
                _CELL,
                read_bytes(join(cell.folder, cell.digest)),
                is_list=cell.is_list,
                is_given=True,
            ),
        )
    return Bundle(version.name, files, version.language)


def measure(version: Version, root: str | None) -> tuple[str, int]:
    """The digest and size of its bundle. A table's were taken when it was listed."""
    found = version.cell if version.cell and not version.cell.fault else gather(version, root)
    return found.digest, found.size


def gather_file(address: str, root: str | None) -> File:
    location, selection = split_selector(address)
    file = File(location, read_bytes(location, MAX_FILE_BYTES), selection)
    if _mentions(file, "2001/XInclude"):
        from aligner.text.tei.includes import gather_includes

        file = replace(file, includes=gather_includes(location, file.data, root))
    wanted = selection.get("member", "all")
    if wanted == "all":
        return file
    from aligner.text.tei.members import pick_member

    return pick_member(_split(file), wanted, location)


def members_of(file: File) -> dict[str, File]:
    """The texts of a `teiCorpus` or `group`, by name; none for any other file."""
    if "member" in file.selection or not (
        _mentions(file, "teiCorpus") or _mentions(file, "group>")
    ):
        return {}
    return _split(file)


def _split(file: File) -> dict[str, File]:
    from aligner.text.tei.members import split_members

    members, warnings = split_members(file.location, file.data, tuple(file.includes.items()))
    return {
        name: replace(file, data=data, includes={}, warnings=warnings)
        for name, data in members.items()
    }


def _mentions(file: File, word: str) -> bool:
    """A cheap test before parsing, for XML in UTF-8 or UTF-16."""
    is_wide = file.data.startswith((b"\xff\xfe", b"\xfe\xff"))
    spelt = word.encode("utf-16-le")[:-1] if is_wide else word.encode()
    return file.suffix in XML_SUFFIXES and spelt in file.data
