"""A corpus without a manifest: a subfolder is a work, and a file or folder in it a version."""

import logging
import os
from collections import Counter

from aligner.core.document import Pair, Version
from aligner.core.errors import InputError, UsageError
from aligner.core.locations import suffix_of
from aligner.corpus.annotations import with_gold
from aligner.corpus.chapters import are_chapters
from aligner.corpus.pairing import couples, pair_id
from aligner.corpus.tree import Entry, Tree
from aligner.corpus.versions import files_below, texts_in
from aligner.settings.sections import Pairing
from aligner.text.bundle import XML_SUFFIXES, gather_file, members_of

log = logging.getLogger(__name__)


class Folder:
    def __init__(self, corpus: Entry, pairing: Pairing, tree: Tree) -> None:
        self._corpus, self._pairing, self._tree = corpus, pairing, tree
        # Filled by `read`: the works' folders, and by work a file whose members cannot be told.
        self.works: list[str] = []
        self.broken: dict[str, str] = {}
        # Each work that has one version, with that version.
        self.alone: list[tuple[str, Version]] = []

    def read(self) -> list[Pair]:
        pairs = []
        for work, entries in self._find_works().items():
            self.works.append(work.location)
            pairs += self._pairs_of(work, self._versions(work, entries))
        for key, count in Counter(pair.id.casefold() for pair in pairs).items():
            if count > 1:
                raise UsageError(
                    f"Two pairs of {self._corpus.location} have the id {key}. Rename a file."
                )
        return pairs

    def _find_works(self) -> dict[Entry, list[Entry]]:
        """The folder is itself the work if its subfolders hold no texts, or only chapters."""
        entries = texts_in(self._corpus.location, self._tree)
        loose = [entry for entry in entries if not entry.is_folder]
        folders = {e: texts_in(e.location, self._tree) for e in entries if e.is_folder}
        filled = [own for own in folders.values() if own]
        if len(loose) + len(filled) > 1:
            # Beside two versions, a single file is no work either.
            if all(_are_chapters(own) or (len(own) == 1 and len(loose) > 1) for own in filled):
                return {self._corpus: entries}
        elif not filled:
            return {self._corpus: entries}
        if len(loose) > 1 and len(filled) < len(loose):
            raise UsageError(
                f"{self._corpus.location} holds both texts and folders, which may be versions of "
                "one work or works of their own. If they are one work, move them all into one "
                f"subfolder. If not, move {', '.join(entry.name for entry in loose)} away."
            )
        for entry in loose:
            log.warning("%s is not read. Move it into the folder of its work.", entry.location)
        return folders

    def _pairs_of(self, work: Entry, versions: list[Version]) -> list[Pair]:
        if len(versions) == 1:
            self.alone.append((work.name, versions[0]))
            state = "cannot be read" if work.name in self.broken else "is its only version"
            log.warning("%s has no pair, since %s %s.", work.location, versions[0].name, state)
        if len(versions) < 2:
            return []
        pairs = []
        for source, target in couples(versions, self._pairing, work.location):
            key = pair_id(work.name, source.name, target.name)
            pairs.append(Pair(key, work.name, source, target, root=self._corpus.location))
        return with_gold(pairs, work.location, self._tree)

    def _versions(self, work: Entry, entries: list[Entry]) -> list[Version]:
        if _are_chapters(entries):
            raise UsageError(
                f"{entries[0].name} and {entries[1].name} in {work.location} look like parts of "
                "one version, and would be aligned with each other. Move each version's files "
                "into a subfolder, or list the pairs in a manifest."
            )
        stems = [e.name if e.is_folder else os.path.splitext(e.name)[0] for e in entries]
        uses = Counter(stem.casefold() for stem in stems)
        versions = []
        for entry, stem in zip(entries, stems, strict=True):
            name, location = stem if uses[stem.casefold()] == 1 else entry.name, entry.location
            if entry.is_folder:
                versions.append(Version(name, tuple(files_below(entry, self._tree))))
            elif len(members := self._members(work, location)) > 1:
                versions += [Version(f"{name}.{m}", (f"{location}#member={m}",)) for m in members]
            else:
                versions.append(Version(name, (location,)))
        return [version for version in versions if version.files]

    def _members(self, work: Entry, location: str) -> list[str]:
        """A file that cannot be read stays one version, and fails its own pairs later."""
        if (members := member_names(location, self._corpus.location)) is None:
            self.broken[work.name] = location
        return members or []


def member_names(location: str, root: str) -> list[str] | None:
    """Those of the texts in a `teiCorpus` or `group`. None if the file cannot be read."""
    if suffix_of(location) not in XML_SUFFIXES:
        return []
    try:
        return list(members_of(gather_file(location, root)))
    except InputError:
        return None


def _are_chapters(entries: list[Entry]) -> bool:
    return are_chapters([entry.name for entry in entries])
