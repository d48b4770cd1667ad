"""The pairs of a corpus, checked before any model loads."""

import dataclasses
import os

from msgspec.structs import replace

from aligner.core.errors import InputError, UsageError
from aligner.core.files import Location, absolute, is_uri
from aligner.core.pair import Pair
from aligner.core.reading import Pairing, Reading
from aligner.corpus.folder import read_folder
from aligner.corpus.manifest import read_manifest
from aligner.corpus.tree import Entry, Tree
from aligner.text.addresses import bare, folder_of, split_selector, suffix_of

_MANIFEST_SUFFIXES = {".csv", ".tsv", ".txt"}
_XML_GOLD_SUFFIXES = {".xml", ".xces"}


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
        if not pairs:
            raise UsageError(
                f"{location} has no pairs. List them in a manifest as id,source,target, "
                "or give each work a subfolder with at least two versions."
            )
        return [_with_corrections(pair, root, tree) for pair in pairs]
    except InputError as error:
        raise UsageError(str(error)) from None
    except OSError as error:
        raise UsageError(f"{location} cannot be listed ({error}). Check your access.") from None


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


def _with_corrections(pair: Pair, root: str, tree: Tree) -> Pair:
    name = f"{pair.id}.corrections.json"
    beside_source = folder_of(split_selector(pair.source.files[0])[0])
    subfolders = (tree.find_in(root, child) for child in ("corrections", pair.work))
    folders = {root, beside_source, *(e.location for e in subfolders if e and e.is_folder)}
    found = sorted(entry.location for folder in folders if (entry := tree.find_in(folder, name)))
    if len(found) > 1:
        raise UsageError(f"{' and '.join(found)} both correct one pair. Keep one of them.")
    return dataclasses.replace(pair, corrections=found[0]) if found else pair
