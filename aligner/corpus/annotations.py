"""Attach files of corrections to their pairs, and find editors' work that fits no pair."""

import dataclasses
import os
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cache

from aligner.core.document import Pair, Version
from aligner.core.errors import InputError, UsageError
from aligner.core.locations import folder_of, name_of
from aligner.corpus.labels import label_of, plain_id
from aligner.corpus.manifest import Manifest
from aligner.corpus.pairing import pair_id
from aligner.corpus.tree import Tree
from aligner.corrections.file import pair_named
from aligner.corrections.log import with_mends


def with_corrections(
    pairs: Sequence[Pair], root: str, works: Sequence[str], tree: Tree
) -> tuple[list[Pair], dict[str, str]]:
    """The pairs, and the id that each stray file names. `works` are a folder corpus's folders."""
    ids = {_composed(pair.id): pair.id for pair in pairs}
    by_plain_id = cache(lambda: _by_plain_id(pairs))

    def owner(key: str, folder: str) -> str | None:
        """A page from `align` knows no corpus, and names its file after the texts."""
        named = by_plain_id().get(key, [])
        near = named if len(named) == 1 else [pair for pair in named if folder in _beside(pair)]
        return near[0].id if len(near) == 1 else None

    found: defaultdict[str, list[str]] = defaultdict(list)
    strays = _stray_gold(pairs, works, tree)
    for key, location in _files_in(_homes(pairs, root, works, tree), tree):
        if own := ids.get(key) or owner(key, folder_of(location)):
            found[own].append(location)
        else:
            strays[location] = key
    attached = [
        dataclasses.replace(p, corrections=tuple(sorted(found[p.id]))) if p.id in found else p
        for p in pairs
    ]
    return with_mends(attached), strays


def files_beside(source: Version, target: Version, given: Sequence[str] = ()) -> Pair:
    """Two texts as a pair: with the `given` files, others of their ids, and those beside the texts.

    It takes the id of the first file, since a page saves under the pair's id.
    """
    tree, plain = Tree(), plain_id(source, target)
    pair = Pair(plain, plain, source, target)
    named = [_id_in(name_of(file)) for file in given]
    homes = {*_beside(pair), *map(folder_of, given)}
    below = (tree.find_in(home, "corrections") for home in homes)
    files = _files_in(sorted({*homes, *(e.location for e in below if e and e.is_folder)}), tree)
    ids = set(map(_composed, [plain, *named]))
    if any(key not in ids for key, _ in files):
        ids.update(map(_composed, _ids_in_corpora(pair, tree)))
    found = [*given, *(location for key, location in files if key in ids)]
    key = named[0] if named else plain
    return with_mends([Pair(key, key, source, target, corrections=tuple(dict.fromkeys(found)))])[0]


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
    beside = {folder for pair in pairs for folder in _beside(pair)}
    named = (tree.find_in(root, name) for name in {"corrections", *(pair.work for pair in pairs)})
    return sorted({root, *works, *beside, *(e.location for e in named if e and e.is_folder)})


def _beside(pair: Pair) -> set[str]:
    """The folders that hold its texts, and those that hold a folder of chapters."""
    sides = pair.source, pair.target
    homes = filter(None, (label_of(side).home for side in sides))
    return {*homes, *(folder for side in sides for folder in side.folders)}


def _files_in(folders: Iterable[str], tree: Tree) -> list[tuple[str, str]]:
    """Each file of corrections: the id in its name, and its location."""
    entries = (entry for folder in folders for entry in tree.entries(folder))
    return sorted((key, e.location) for e in entries if (key := pair_named(e.name)))


def _by_plain_id(pairs: Sequence[Pair]) -> dict[str, list[Pair]]:
    named = defaultdict(list)
    for pair in (pair for pair in pairs if pair.source.files and pair.target.files):
        named[_composed(plain_id(pair.source, pair.target))].append(pair)
    return named


def _ids_in_corpora(pair: Pair, tree: Tree) -> Iterator[str]:
    """What `run` calls it: as a work's folder, or in a manifest beside the texts or above."""
    homes = set(filter(None, (label_of(side).home for side in (pair.source, pair.target))))
    yield from (pair_id(name_of(home), pair.id) for home in homes)
    for folder in homes | set(map(folder_of, homes)):
        # It need not be a manifest of ours, or a sound one.
        with suppress(InputError, UsageError):
            manifest = tree.find_in(folder, "corpus.csv")
            for own in Manifest(manifest.location).pairs(folder, tree) if manifest else ():
                if (own.source.files, own.target.files) == (pair.source.files, pair.target.files):
                    yield own.id


def _id_in(file_name: str) -> str:
    return pair_named(file_name) or os.path.splitext(file_name)[0]


def _composed(name: str) -> str:
    return unicodedata.normalize("NFC", name)
