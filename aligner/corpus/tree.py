"""Looks up names in local folders and under URIs, listing each folder once."""

import os
import re
import unicodedata
from collections.abc import Iterable
from contextlib import suppress
from typing import NamedTuple

from aligner.core.errors import UsageError
from aligner.core.files import list_files
from aligner.core.locations import bare, folder_of, is_uri, join


class Entry(NamedTuple):
    name: str
    location: str
    is_folder: bool


class Tree:
    def __init__(self) -> None:
        self._folders: dict[str, dict[str, Entry]] = {}

    def find(self, location: str) -> Entry | None:
        return self.find_in(folder_of(location), os.path.basename(bare(location)))

    def find_in(self, folder: str, name: str) -> Entry | None:
        return self._listing(folder).get(_key(name))

    def entries(self, folder: str) -> Iterable[Entry]:
        return self._listing(folder).values()

    def visible(self, folder: str) -> list[Entry]:
        """In natural order, so 2 comes before 10. Hidden, private and lock files are left out."""
        entries = (e for e in self.entries(folder) if not e.name.startswith((".", "_", "~")))
        return sorted(entries, key=lambda entry: _natural(entry.name))

    def nearest(self, location: str) -> str | None:
        from rapidfuzz import fuzz, process

        names = [entry.name for entry in self.entries(folder_of(location))]
        wanted = os.path.basename(bare(location))
        close = process.extractOne(
            wanted, names, scorer=fuzz.ratio, processor=str.lower, score_cutoff=80
        )
        return close[0] if close else None

    def _listing(self, folder: str) -> dict[str, Entry]:
        if folder not in self._folders:
            self._folders[folder] = {}
            try:
                (self._list_uri if is_uri(folder) else self._list_local)(folder)
            except OSError as error:
                raise UsageError(
                    f"{folder} cannot be listed ({error}). Check your access."
                ) from None
        return self._folders[folder]

    def _list_local(self, folder: str) -> None:
        with suppress(FileNotFoundError, NotADirectoryError), os.scandir(folder) as found:
            for item in found:
                self._add(folder, Entry(item.name, item.path, item.is_dir()))

    def _list_uri(self, top: str) -> None:
        """One listing for all that lies below, since each is a request."""
        for path in list_files(top):
            folder, names = top, path.split("/")
            for depth, name in enumerate(names, 1):
                entry = Entry(name, join(folder, name), depth < len(names))
                self._add(folder, entry)
                folder = entry.location

    def _add(self, folder: str, entry: Entry) -> None:
        self._folders.setdefault(folder, {})[_key(entry.name)] = entry


def _key(name: str) -> str:
    """macOS decomposes the umlauts of a file name, and a manifest does not."""
    return unicodedata.normalize("NFC", name)


def _natural(name: str) -> tuple[list[str | int], str]:
    parts = re.split(r"([0-9]+)", os.path.splitext(name)[0].casefold())
    return [int(part) if index % 2 else part for index, part in enumerate(parts)], name
