"""The TEI files behind some pairs, with anchors added, and their names in an export."""

import logging
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import takewhile
from typing import NamedTuple

from aligner.core.document import Document, Pair, Version
from aligner.core.errors import InputError, UsageError
from aligner.core.files import read_bytes
from aligner.core.groups import Groups
from aligner.core.locations import bare, below, folder_of, inside, join, real
from aligner.corrections.mending import mend_document
from aligner.settings.sections import Reading
from aligner.text.bundle import Bundle, File, gather, gather_file
from aligner.text.documents import read_document
from aligner.text.tei.anchors import Range, add_anchors, is_tei
from aligner.text.tei.includes import gather_includes

log = logging.getLogger(__name__)

# For files outside the corpus's folder whose names are taken by files inside it.
_OUTSIDE = "outside"

_Text = tuple[Version, Reading]


class Original(NamedTuple):
    """One version."""

    # The anchors around each sentence. They name their files by location.
    ranges: Sequence[Range]
    document: Document
    # By location, with the anchors of every version that stands in them. What only their headers
    # include is among them, or the copies would lack it.
    files: Mapping[str, bytes]


class Originals:
    """Versions that share a file get their anchors together, when the first is asked for."""

    def __init__(self, readings: Mapping[Pair, Reading], root: str | None = None) -> None:
        self._root = root
        self._sides = {
            pair.id: [(pair.source, reading), (pair.target, reading)]
            for pair, reading in readings.items()
        }
        self._uses = Counter(text for sides in self._sides.values() for text in sides)
        # What is in neither of these is no TEI.
        self._locations: dict[_Text, list[str]] = {}
        self._faults: dict[_Text, InputError] = {}
        # The files that it includes and that hold none of its text.
        self._unread: dict[_Text, set[str]] = {}
        for text in self._uses:
            self._survey(text)
        if not self._locations and not self._faults:
            raise UsageError(
                "None of the texts is TEI, so there is no file to add anchors to. The format tei "
                "writes a TEI copy of any text."
            )
        self._sharing: Groups[_Text] = Groups()
        first: dict[str, _Text] = {}
        for text, locations in self._locations.items():
            self._sharing.join([text, *(first.setdefault(one, text) for one in locations)])
        # A file that some version reads is written once, with that version's anchors.
        self._unread = {text: own - first.keys() for text, own in self._unread.items()}
        self.names = _names([*first, *set().union(*self._unread.values())], root)
        self._anchored: dict[_Text, Original] = {}

    def check_spared(self, folder: str) -> None:
        """The copies have the originals' names, so the wrong folder would replace those."""
        originals = set(map(real, self.names))
        for name in self.names.values():
            if real(join(folder, name)) in originals:
                raise UsageError(
                    f"{join(folder, name)} is one of the edition's own files, and would be "
                    "replaced by its copy. Name another folder."
                )

    def take(self, pair: str, documents: Sequence[Document]) -> list[Original | None]:
        """Each side, or None if it is no TEI. It must still read as these documents do."""
        if pair not in self._sides:
            raise InputError(
                f"The corpus no longer lists {pair}. Run `aligner run` again, or name the corpus "
                "that it was in with --corpus."
            )
        texts = self._sides[pair]
        originals = [self._take(text) for text in texts]
        for text, original, document in zip(texts, originals, documents, strict=True):
            if text in self._faults:
                raise InputError(f"{pair} is not exported: {self._faults[text]}")
            if original and original.document.texts != document.texts:
                raise InputError(
                    f"{pair} is not exported: {', '.join(text[0].files)} no longer reads as it did "
                    "when it was aligned. Align it again, then export."
                )
        return originals

    def _survey(self, text: _Text) -> None:
        version = text[0]
        try:
            bundle = gather(version, self._root) if version.files else Bundle(version.name, ())
            tei = list(map(is_tei, bundle.files))
        except InputError as error:
            self._faults[text] = error
            return
        if tei and all(tei):
            self._locations[text] = list(_locations(bundle, self._root))
            self._unread[text] = {one for f in bundle.files for one in _included(f, self._root)}
        elif any(tei):
            log.warning("Not all files of %s are TEI, so none of them gets anchors.", version.name)

    def _take(self, text: _Text) -> Original | None:
        if text in self._locations and text not in self._anchored and text not in self._faults:
            self._anchor(self._sharing.of(text))
        self._uses[text] -= 1
        # An edition may not fit in memory.
        return self._anchored.get(text) if self._uses[text] else self._anchored.pop(text, None)

    def _anchor(self, texts: Sequence[_Text]) -> None:
        try:
            anchored = add_anchors(
                [(gather(version, self._root), how) for version, how in texts],
                self._root,
                lambda number, document: mend_document(document, texts[number][0].mends),
            )
        except InputError as error:
            # A broken version must not hold up those that only share a file with it.
            sound = [text for text in texts if self._is_readable(text)]
            if len(sound) == len(texts):
                self._faults |= dict.fromkeys(texts, error)
            elif sound:
                self._anchor(sound)
            return
        for text, ranges, document in zip(texts, anchored.ranges, anchored.documents, strict=True):
            files = {location: anchored.files[location] for location in self._locations[text]}
            files |= {location: read_bytes(location) for location in sorted(self._unread[text])}
            self._anchored[text] = Original(ranges, document, files)

    def _is_readable(self, text: _Text) -> bool:
        try:
            read_document(gather(text[0], self._root), text[1])
        except InputError as error:
            self._faults[text] = error
        return text not in self._faults


def _locations(bundle: Bundle, root: str | None) -> Iterator[str]:
    for file in bundle.files:
        # A member of a teiCorpus comes without the files that it was put together from.
        whole = gather_file(file.location, root) if "member" in file.selection else file
        yield file.location
        yield from (below(folder_of(file.location), path) for path in whole.includes)


def _included(file: File, root: str | None) -> list[str]:
    """Also by its header, whose includes no reader follows."""
    data = read_bytes(file.location) if "member" in file.selection else file.data
    try:
        paths = gather_includes(file.location, data, root, skipped=frozenset())
    except InputError as error:
        log.warning("%s Until then, the files that its header includes are not copied.", error)
        return []
    return [below(folder_of(file.location), path) for path in paths]


def _names(locations: Collection[str], root: str | None) -> dict[str, str]:
    """Paths that keep files of one name apart, and includes where their files look for them."""
    names = {one: name for one in locations if root and (name := inside(root, one))}
    if others := {one: bare(one).split("/") for one in locations if one not in names}:
        shared = _shared_length([parts[:-1] for parts in others.values()])
        paths = {one: "/".join(filter(None, parts[shared:])) for one, parts in others.items()}
        clash = not {*map(str.casefold, names.values())}.isdisjoint(
            map(str.casefold, paths.values())
        )
        names |= {one: f"{_OUTSIDE}/{path}" if clash else path for one, path in paths.items()}
    return names


def _shared_length(paths: Sequence[Sequence[str]]) -> int:
    return sum(1 for _ in takewhile(lambda parts: len(set(parts)) == 1, zip(*paths, strict=False)))
