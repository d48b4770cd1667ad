"""Attach files of corrections to their pairs, and find editors' work that fits no pair."""

import dataclasses
import re
import unicodedata
from collections.abc import Sequence

from aligner.core.document import Pair
from aligner.core.errors import UsageError
from aligner.corpus.tree import Tree

_CORRECTIONS = re.compile(r"(?P<id>[^.].*)\.corrections(?P<copy>[ (_-].*)?\.json")


def with_corrections(
    pairs: Sequence[Pair], root: str, works: Sequence[str], tree: Tree
) -> tuple[list[Pair], dict[str, str]]:
    """The pairs, and the id that each stray file names. `works` are a folder corpus's folders."""
    ids = {unicodedata.normalize("NFC", pair.id): pair.id for pair in pairs}
    found: dict[str, str] = {}
    strays = _stray_gold(pairs, works, tree)
    for entry in (e for folder in _homes(pairs, root, works, tree) for e in tree.entries(folder)):
        if not entry.name.endswith(".json"):
            continue
        match = _CORRECTIONS.fullmatch(unicodedata.normalize("NFC", entry.name))
        if match is None:
            continue
        if match["id"] not in ids:
            strays[entry.location] = match["id"]
        elif match["copy"]:
            raise UsageError(
                f"{entry.location} is a numbered copy, as browsers save them. Rename it to "
                f"{match['id']}.corrections.json, in place of any older one, or remove it."
            )
        elif (first := found.setdefault(ids[match["id"]], entry.location)) != entry.location:
            raise UsageError(f"{first} and {entry.location} both correct one pair. Keep one.")
    attached = [
        dataclasses.replace(p, corrections=found[p.id]) if p.id in found else p for p in pairs
    ]
    return attached, strays


def with_gold(pairs: Sequence[Pair], folder: str, tree: Tree) -> list[Pair]:
    """Each pair with the file `ID.gold`, if the folder has it."""
    found = ((pair, tree.find_in(folder, f"{pair.id}.gold")) for pair in pairs)
    return [dataclasses.replace(pair, gold=gold.location) if gold else pair for pair, gold in found]


def _stray_gold(pairs: Sequence[Pair], works: Sequence[str], tree: Tree) -> dict[str, str]:
    attached = {pair.gold for pair in pairs}
    return {
        entry.location: entry.name.removesuffix(".gold")
        for folder in works
        for entry in tree.entries(folder)
        if re.fullmatch(r"[^._~].*\.gold", entry.name) and entry.location not in attached
    }


def _homes(pairs: Sequence[Pair], root: str, works: Sequence[str], tree: Tree) -> list[str]:
    """The folders in which corrections are looked for."""
    beside = {folder for pair in pairs for folder in (*pair.source.folders, *pair.target.folders)}
    named = (tree.find_in(root, name) for name in {"corrections", *(pair.work for pair in pairs)})
    return sorted({root, *works, *beside, *(e.location for e in named if e and e.is_folder)})
