"""The pairs of a corpus, checked before any model loads."""

import dataclasses
import logging
import os
import re
import unicodedata

from msgspec.structs import replace

from aligner.core.document import Document, Pair
from aligner.core.errors import InputError, UsageError
from aligner.core.locations import (
    Location,
    absolute,
    bare,
    folder_of,
    is_uri,
    split_selector,
    suffix_of,
)
from aligner.corpus.folder import read_folder
from aligner.corpus.manifest import read_manifest
from aligner.corpus.tree import Entry, Tree
from aligner.settings.sections import Pairing, Reading
from aligner.text.bundle import gather
from aligner.text.documents import read_document

log = logging.getLogger(__name__)

_MANIFEST_SUFFIXES = {".csv", ".tsv", ".txt"}
_XML_GOLD_SUFFIXES = {".xml", ".xces", ".gz"}
_CORRECTIONS = re.compile(r"(?P<id>[^.].*)\.corrections(?P<copy>[ (_-].*)?\.json")


def list_pairs(corpus: Location, pairing: Pairing | None = None) -> list[Pair]:
    """`corpus` is a manifest, a folder that holds one as `corpus.csv`, or a folder of works."""
    location, root, tree = absolute(corpus), corpus_root(corpus), Tree()
    try:
        if location != root:
            pairs = read_manifest(_as_csv(location), tree)
        elif manifest := tree.find_in(root, "corpus.csv"):
            pairs = read_manifest(manifest.location, tree)
        else:
            folder = Entry(os.path.basename(bare(root)), root, is_folder=True)
            pairs = read_folder(folder, pairing or Pairing(), tree)
    except InputError as error:
        raise UsageError(str(error)) from None
    if not pairs:
        raise UsageError(
            f"{location} has no pairs. List them in a manifest as id,source,target, "
            "or give each work a subfolder with at least two versions."
        )
    return _with_corrections(pairs, root, tree)


def corpus_root(corpus: Location) -> str:
    """The folder that paths are relative to, and that includes may not leave."""
    location = absolute(corpus)
    is_folder = (
        suffix_of(location) not in _MANIFEST_SUFFIXES
        if is_uri(location)
        else os.path.isdir(location)
    )
    return location if is_folder else folder_of(location)


def reading_for(pair: Pair, reading: Reading) -> Reading:
    """Gold in beads counts lines, so a pair that has it is read a sentence a line."""
    if pair.gold is None or suffix_of(pair.gold) in _XML_GOLD_SUFFIXES:
        return reading
    return replace(reading, split="lines", unit="sentence")


def _as_csv(location: str) -> str:
    if suffix_of(location) in (".xlsx", ".xls", ".ods", ".numbers"):
        raise UsageError(f"{location} is a workbook. Save the manifest as CSV.")
    return location


def _with_corrections(pairs: list[Pair], root: str, tree: Tree) -> list[Pair]:
    """No file of corrections is passed over in silence, since it holds an editor's work."""
    ids = {unicodedata.normalize("NFC", pair.id): pair.id for pair in pairs}
    found: dict[str, str] = {}
    for entry in (e for folder in _homes(pairs, root, tree) for e in tree.entries(folder)):
        match = _CORRECTIONS.fullmatch(unicodedata.normalize("NFC", entry.name))
        if match is None:
            continue
        if match["id"] not in ids:
            log.warning("%s is not applied: no pair has the id %r.", entry.location, match["id"])
        elif match["copy"]:
            raise UsageError(
                f"{entry.location} is a numbered copy, as browsers save them. Rename it to "
                f"{match['id']}.corrections.json, in place of any older one, or remove it."
            )
        elif (first := found.setdefault(ids[match["id"]], entry.location)) != entry.location:
            raise UsageError(f"{first} and {entry.location} both correct one pair. Keep one.")
    return [dataclasses.replace(p, corrections=found[p.id]) if p.id in found else p for p in pairs]


def _homes(pairs: list[Pair], root: str, tree: Tree) -> list[str]:
    """The folders in which corrections are looked for."""
    beside_sources = {folder_of(split_selector(pair.source.files[0])[0]) for pair in pairs}
    named = (tree.find_in(root, name) for name in {"corrections", *(pair.work for pair in pairs)})
    return sorted({root, *beside_sources, *(e.location for e in named if e and e.is_folder)})


def read_pair(pair: Pair, reading: Reading, root: str | None = None) -> tuple[Document, Document]:
    own = reading_for(pair, reading)
    source, target = (read_document(gather(side, root), own) for side in (pair.source, pair.target))
    return source, target
