"""Looks up names in local folders and under URIs, listing each folder once."""

import difflib
import os
import re
import unicodedata
from contextlib import suppress
from typing import NamedTuple

from aligner.core.files import is_uri, join, list_files
from aligner.text.addresses import bare, folder_of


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

    def visible(self, folder: str) -> list[Entry]:
        """In natural order, so 2 comes before 10. Hidden, private and lock files are left out."""
        entries = (
            e for e in self._listing(folder).values() if not e.name.startswith((".", "_", "~"))
        )
        return sorted(entries, key=lambda entry: _natural(entry.name))

    def nearest(self, location: str) -> str | None:
        names = {e.name.lower(): e.name for e in self._listing(folder_of(location)).values()}
        close = difflib.get_close_matches(os.path.basename(bare(location)).lower(), names, 1, 0.8)
        return names[close[0]] if close else None

    def _listing(self, folder: str) -> dict[str, Entry]:
        if folder not in self._folders:
            self._folders[folder] = {}
            if is_uri(folder):
                self._list_uri(folder)
            else:
                with suppress(FileNotFoundError, NotADirectoryError), os.scandir(folder) as found:
                    for item in found:
                        self._add(folder, Entry(item.name, item.path, item.is_dir()))
        return self._folders[folder]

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
