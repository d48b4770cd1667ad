"""Looks up names in local folders and under URIs, listing each folder once."""

import os
import unicodedata
from collections.abc import Iterable, KeysView
from typing import NamedTuple

from aligner.core.errors import UsageError
from aligner.core.files import list_folder
from aligner.core.locations import as_text, folder_of, join, name_of
from aligner.core.natural import natural


class Entry(NamedTuple):
    # As text, which the location need not be.
    name: str
    location: str
    is_folder: bool


class Tree:
    def __init__(self) -> None:
        self._folders: dict[str, dict[str, Entry]] = {}
        self._visible: dict[str, list[Entry]] = {}
        # The files that the ledgers seen so far list as aligner's output.
        self.products: set[str] = set()

    def find(self, location: str) -> Entry | None:
        return self.find_in(folder_of(location), name_of(location))

    def find_in(self, folder: str, name: str) -> Entry | None:
        return self._listing(folder).get(_key(name))

    def names(self, folder: str) -> KeysView[str]:
        return self._listing(folder).keys()

    def entries(self, folder: str) -> Iterable[Entry]:
        return self._listing(folder).values()

    def visible(self, folder: str) -> list[Entry]:
        """In natural order, so 2 comes before 10. Hidden, private and lock files are left out."""
        if folder not in self._visible:
            entries = (e for e in self.entries(folder) if not e.name.startswith((".", "_", "~")))
            self._visible[folder] = sorted(entries, key=lambda entry: _by_stem(entry.name))
        return self._visible[folder]

    def nearest(self, location: str) -> str | None:
        from rapidfuzz import fuzz, process

        names = [entry.name for entry in self.entries(folder_of(location))]
        wanted = name_of(location)
        close = process.extractOne(
            wanted, names, scorer=fuzz.ratio, processor=str.lower, score_cutoff=80
        )
        return close[0] if close else None

    def _listing(self, folder: str) -> dict[str, Entry]:
        if folder not in self._folders:
            self._folders[folder] = {}
            try:
                self._list(folder)
            except OSError as error:
                raise UsageError(
                    f"{folder} cannot be listed ({error}). Check your access."
                ) from None
        return self._folders[folder]

    def _list(self, top: str) -> None:
        for path, is_folder in list_folder(top, ahead=True).items():
            folder, names = top, path.split("/")
            for depth, name in enumerate(names, 1):
                entry = Entry(as_text(name), join(folder, name), is_folder or depth < len(names))
                self._folders.setdefault(folder, {})[_key(entry.name)] = entry
                folder = entry.location


def _key(name: str) -> str:
    """macOS decomposes the umlauts of a file name, and a manifest does not."""
    return unicodedata.normalize("NFC", name)


def _by_stem(name: str) -> tuple[list[str | int], str]:
    return natural(os.path.splitext(name)[0])[0], name
