"""From what a user writes to the files of a version."""

import logging
import os
import re

from aligner.core.document import Version
from aligner.core.errors import InputError, UsageError
from aligner.core.locations import (
    Location,
    absolute,
    below,
    inside,
    is_absolute,
    split_selector,
    suffix_of,
)
from aligner.corpus.products import without_products
from aligner.corpus.shards import is_shard
from aligner.corpus.tree import Entry, Tree
from aligner.corrections.file import pair_named
from aligner.settings.sections import Reading
from aligner.text.language import language_code
from aligner.text.readers.formats import DOCUMENT_SUFFIXES, select

log = logging.getLogger(__name__)

# What is kept beside the texts, and is no cause for a warning.
_COMPANIONS = {".json", ".gold", ".beads", ".toml", ".csv", ".dtd", ".rng", ".xsd", ".css"} | {
    ".jpg",
    ".jpeg",
    ".png",
    ".tif",
    ".tiff",
    ".svg",
}
_ABOUT = re.compile(r"(?:readme|licen[cs]e|changelog)(?:\.\w+)?", re.IGNORECASE)


def version_at(
    spec: Location, language: str | None = None, folder: str | None = None, tree: Tree | None = None
) -> Version:
    """A file, a folder of files, or several divided by `|`. Each may end in a `#selector`."""
    written, tree = os.fspath(spec), tree or Tree()
    # Pages that a browser has saved often have a bar in their names.
    is_one = re.fullmatch(r"[^|]*\|[^/]*", written) and tree.find(_location(written, folder))
    parts = [written] if is_one else [part.strip() for part in written.split("|")]
    names: list[str] = []
    files: list[str] = []
    for part in parts:
        path, selection = split_selector(part)
        if selection:
            try:
                select(Reading(), selection, part)
            except InputError as error:
                raise UsageError(str(error)) from None
        entry = locate(path, folder, tree)
        found = files_below(entry, tree) if entry.is_folder else [entry.location]
        if not found:
            raise UsageError(f"The folder {path} holds no text. Name a file.")
        files += [location + part[len(path) :] for location in found]
        names.append(_name(path, entry, folder) + part[len(path) :])
    return Version("|".join(names), tuple(files), checked_language(language))


def _name(path: str, entry: Entry, folder: str | None) -> str:
    """A manifest's relative paths tell its versions apart; others would only show a disk."""
    if folder is None:
        return entry.name
    return inside(folder, entry.location) or entry.name if is_absolute(path) else path


def locate(path: str, folder: str | None, tree: Tree) -> Entry:
    """A path that is relative to `folder`, or else to the working directory."""
    location = _location(path, folder)
    entry = tree.find(location) if path else None
    if entry is None:
        nearest = tree.nearest(location)
        remedy = f"Did you mean {nearest}?" if nearest else "Check the path."
        raise UsageError(f"There is no file {location if path else repr(path)}. {remedy}")
    return entry


def _location(path: str, folder: str | None) -> str:
    return absolute(path) if folder is None or is_absolute(path) else below(folder, path)


def files_below(folder: Entry, tree: Tree) -> list[str]:
    return [
        location
        for entry in texts_in(folder.location, tree)
        for location in (files_below(entry, tree) if entry.is_folder else [entry.location])
    ]


def texts_in(folder: str, tree: Tree) -> list[Entry]:
    """The documents and the folders in a folder."""
    texts = []
    for entry in without_products(folder, tree):
        suffix = suffix_of(entry.name)
        if entry.name == "corrections" or pair_named(entry.name) or _ABOUT.fullmatch(entry.name):
            continue
        if entry.is_folder or suffix in DOCUMENT_SUFFIXES:
            texts.append(entry)
        elif is_shard(entry.name):
            log.warning("%s is not read. Keep a table apart from texts.", entry.location)
        elif suffix not in _COMPANIONS:
            log.warning("%s is not read. If it is text, end its name in .txt.", entry.location)
    return texts


def is_text(name: str) -> bool:
    return suffix_of(name) in DOCUMENT_SUFFIXES and not _ABOUT.fullmatch(name)


def checked_language(written: str | None) -> str | None:
    code = language_code(written)
    if code is None and written and written not in ("und", "auto"):
        raise UsageError(f"{written!r} is no language. Write a code such as de or en.")
    return code
