"""A corpus without a manifest: a subfolder is a work, and a file or folder in it a version."""

import logging
import os
import re
from collections import Counter
from collections.abc import Iterable
from itertools import combinations, pairwise

from aligner.core.document import Pair, Version
from aligner.core.errors import InputError, UsageError
from aligner.core.locations import suffix_of
from aligner.corpus.tree import Entry, Tree
from aligner.corpus.versions import files_below, texts_in
from aligner.settings.sections import Pairing
from aligner.text.bundle import XML_SUFFIXES, gather_file, members_of

log = logging.getLogger(__name__)


def read_folder(corpus: Entry, pairing: Pairing, tree: Tree) -> list[Pair]:
    """A folder with no subfolders is itself a work."""
    entries = texts_in(corpus.location, tree)
    works = [entry for entry in entries if entry.is_folder]
    if not works:
        return _pairs_of(corpus, _versions(entries, corpus.location, tree), pairing, tree)
    for entry in entries:
        if not entry.is_folder:
            log.warning("%s is not read. Move it into the folder of its work.", entry.location)
    pairs = []
    for work in works:
        versions = _versions(texts_in(work.location, tree), corpus.location, tree)
        pairs += _pairs_of(work, versions, pairing, tree)
    for pair_id, count in Counter(pair.id.casefold() for pair in pairs).items():
        if count > 1:
            raise UsageError(
                f"Two pairs of {corpus.location} have the id {pair_id}. Rename a file."
            )
    return pairs


def _pairs_of(work: Entry, versions: list[Version], pairing: Pairing, tree: Tree) -> list[Pair]:
    if len(versions) == 1:
        log.warning("%s holds one version, so it has no pair yet.", work.location)
    if len(versions) < 2:
        return []
    pairs = []
    for source, target in _couples(versions, pairing, work):
        pair_id = re.sub(r"[/\\\0-\x1f]|^\.", "_", f"{work.name}--{source.name}--{target.name}")
        gold = tree.find_in(work.location, f"{pair_id}.gold")
        pairs.append(Pair(pair_id, work.name, source, target, gold.location if gold else None))
    return pairs


def _versions(entries: list[Entry], root: str, tree: Tree) -> list[Version]:
    stems = [e.name if e.is_folder else os.path.splitext(e.name)[0] for e in entries]
    uses = Counter(stem.casefold() for stem in stems)
    versions = []
    for entry, stem in zip(entries, stems, strict=True):
        name = stem if uses[stem.casefold()] == 1 else entry.name
        if entry.is_folder:
            versions.append(Version(name, tuple(files_below(entry, tree))))
        elif len(members := _members(entry.location, root)) > 1:
            versions += [Version(f"{name}.{m}", (f"{entry.location}#member={m}",)) for m in members]
        else:
            versions.append(Version(name, (entry.location,)))
    return [version for version in versions if version.files]


def _members(location: str, root: str) -> list[str]:
    """A file that cannot be read stays one version, and fails its own pairs later."""
    try:
        return (
            list(members_of(gather_file(location, root)))
            if suffix_of(location) in XML_SUFFIXES
            else []
        )
    except InputError:
        return []


def _couples(
    versions: list[Version], pairing: Pairing, work: Entry
) -> Iterable[tuple[Version, Version]]:
    if pairing.pairing == "sequence":
        return pairwise(versions)
    if pairing.pairing == "all":
        return combinations(versions, 2)
    base = versions[0] if pairing.base is None else _base(versions, pairing.base, work)
    return [(base, version) for version in versions if version is not base]


def _base(versions: list[Version], wanted: str, work: Entry) -> Version:
    exact = [v for v in versions if v.name in (wanted, os.path.splitext(wanted)[0])]
    found = exact or [version for version in versions if wanted in version.name]
    if len(found) != 1:
        raise UsageError(
            f"The base {wanted!r} fits {len(found)} versions in {work.location}, and must fit "
            f"one of: {', '.join(version.name for version in versions)}."
        )
    return found[0]
