"""Adds an anchor at each end of each sentence to TEI files, and changes nothing else in them."""

import os
import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import count, groupby
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from aligner.core.document import Document
from aligner.core.errors import InputError
from aligner.core.locations import folder_of, is_uri, join
from aligner.settings.sections import Reading
from aligner.text.blocks import BLANK, Content
from aligner.text.bundle import Bundle, File, gather_file
from aligner.text.documents import read_with_layout
from aligner.text.markup import Element, parse_mending, parse_xml
from aligner.text.readers.formats import is_tei, read_tei_tree
from aligner.text.structure.layout import Layout
from aligner.text.tei.anchor_places import HOLDERS, WRAPPERS
from aligner.text.tei.includes import expand_includes
from aligner.text.tei.members import find_members, pick_member, standalone
from aligner.text.tei.origins import stamp
from aligner.text.tei.source import Extent, Source
from aligner.text.tei.spans import index_ids

__all__ = ["Anchor", "Anchored", "Range", "add_anchors", "is_tei"]

Atoms = NDArray[np.int64]


class Anchor(NamedTuple):
    # Its location.
    file: str
    id: str


class Range(NamedTuple):
    start: Anchor
    end: Anchor
    # False where XML or TEI allow no anchor at the very place, or the file has the sentence's
    # words in another order, in several places or in two files.
    exact: bool


class Anchored(NamedTuple):
    # By location, with the files that they include.
    files: dict[str, bytes]
    documents: list[Document]
    # For each document, one a sentence.
    ranges: list[list[Range]]


def add_anchors(
    texts: Sequence[tuple[Bundle, Reading]],
    root: str | None = None,
    mend: Callable[[int, Document], Document] = lambda number, document: document,
) -> Anchored:
    """Several versions may be read from one file, which then gets the anchors of them all.

    `mend` may give the text of that number other sentence ends.
    """
    edition = _Edition(root)
    documents, ranges = [], []
    for number, (bundle, reading) in enumerate(texts):
        document, layout = read_with_layout(bundle, reading, edition.read)
        document = mend(number, document)
        documents.append(document)
        ranges.append(list(edition.anchor(document, layout, bundle)))
    return Anchored(edition.files(), documents, ranges)


class _Edition:
    def __init__(self, root: str | None) -> None:
        self._root = root
        self._sources: dict[str, Source] = {}
        self._own_ids: set[str] = set()
        # For each id that was added: its file, its offset, and the tag.
        self._added: dict[str, tuple[str, int, str]] = {}

    def read(self, file: File, reading: Reading, first_line: int) -> Content:
        if not is_tei(file):
            raise InputError(f"{file.location} is not TEI, so it cannot be given anchors.")
        member = file.selection.get("member", "all")
        # The bundle has a copy of the member alone.
        whole = file if member == "all" else gather_file(file.location, self._root)
        tree, warnings = self._parse(whole.data, file.location)

        def parse_part(data: bytes, path: str) -> tuple[Element, tuple[str, ...]]:
            location = join(folder_of(file.location), path)
            return self._parse(data, location if is_uri(location) else os.path.normpath(location))

        warnings += expand_includes(tree, file.location, whole.includes, parse_part)
        if member != "all":
            text = pick_member(find_members(tree), member, file.location)
            tree = parse_xml(standalone(text), file.location)
        return read_tei_tree(tree, replace(file, includes={}, warnings=warnings), reading)

    def _parse(self, data: bytes, location: str) -> tuple[Element, tuple[str, ...]]:
        tree, warnings = parse_mending(data, location)
        if location in self._sources:
            stamp(tree, self._sources[location].first_atom)
        else:
            first_atom = next(reversed(self._sources.values())).end_atom if self._sources else 0
            self._sources[location] = Source(data, location, tree, first_atom)
            self._own_ids.update(index_ids(tree))
        return tree, warnings

    def anchor(self, document: Document, layout: Layout, bundle: Bundle) -> Iterator[Range]:
        offsets, atoms, borrowed = _trace(layout)
        shift = len(layout.text) - len(document.text)
        spans = np.searchsorted(offsets, np.array([s[:2] for s in document.sentences]) + shift)
        sources = list(self._sources.values())
        firsts = np.array([source.first_atom for source in sources])
        first_paragraph = len(layout.paragraphs) - document.sentences[-1].paragraph - 1
        stems = [_id_stem(file) for file in bundle.files]
        numbers: defaultdict[str, count[int]] = defaultdict(lambda: count(1))
        # A note in mid-sentence is no part of that sentence, so each note is taken by itself.
        for _, group in groupby(range(len(document)), lambda n: document.sentences[n].note):
            indices = list(group)
            read = np.sort(atoms[spans[indices[0]][0] : spans[indices[-1]][1]])
            for index in indices:
                own = atoms[slice(*spans[index])]
                first, last = (sources[n - 1] for n in firsts.searchsorted(own[[0, -1]], "right"))
                start, end, exact = _enclose(own, read, first, last)
                paragraph = layout.paragraphs[first_paragraph + document.sentences[index].paragraph]
                name = f"{stems[paragraph.file]}-s{next(numbers[stems[paragraph.file]])}"
                yield Range(
                    self._add(f"{name}-start", first, start.start, start),
                    self._add(f"{name}-end", last, end.end, end),
                    exact and not borrowed[slice(*spans[index])].any(),
                )

    def _add(self, name: str, source: Source, offset: int, beside: Extent) -> Anchor:
        prefix = "".join(beside.parent.name.rpartition(":")[:2]) if beside.parent else ""
        for attempt in count(1):
            key = name if attempt == 1 else f"{name}-{attempt}"
            entry = source.location, offset, f'<{prefix}anchor xml:id="{key}"/>'
            if key not in self._own_ids and self._added.setdefault(key, entry) == entry:
                break
        return Anchor(source.location, key)

    def files(self) -> dict[str, bytes]:
        insertions = defaultdict(list)
        for location, offset, tag in self._added.values():
            insertions[location].append((offset, tag))
        return {
            location: source.with_insertions(sorted(insertions[location], key=lambda i: i[0]))
            for location, source in self._sources.items()
        }


def _trace(layout: Layout) -> tuple[Atoms, Atoms, NDArray[np.bool_]]:
    """For each character that is not blank: its offset, its atom, and whether that is borrowed."""
    characters = np.frombuffer(layout.text.encode("utf-32-le"), np.uint32)
    offsets = np.flatnonzero(~np.isin(characters, list(map(ord, BLANK))))
    timeline = layout.timelines["origin"]
    origins = np.array([origin or (0, 0, 0) for origin in timeline.values])
    run = np.searchsorted(timeline.offsets, offsets, "right") - 1
    within = np.arange(len(offsets)) - np.searchsorted(offsets, timeline.offsets)[run]
    return offsets, origins[run, 0] + origins[run, 1] * within, origins[run, 2] > 0


def _enclose(own: Atoms, read: Atoms, first: Source, last: Source) -> tuple[Extent, Extent, bool]:
    """What the two anchors stand before and after. `read` has the atoms of the whole text."""

    def between(low: int, high: int) -> int:
        return int(read.searchsorted(high) - read.searchsorted(low))

    local = own[(first.first_atom <= own) & (own < first.end_atom)]
    in_order = bool((local[1:] >= local[:-1]).all())
    low, high = (local.min(), local.max()) if first is last and own[0] > own[-1] else own[[0, -1]]
    start = _outermost(first.extent(low), lambda outer: not between(outer.first_atom, low))
    end = _outermost(last.extent(high), lambda outer: not between(high + 1, outer.end_atom))
    is_all = between(start.first_atom, end.end_atom) == len(local)
    return start, end, first is last and in_order and is_all


def _outermost(extent: Extent, is_at_edge: Callable[[Extent], bool]) -> Extent:
    """Out of what may hold no anchor, and out of the wrappers at whose edge it is."""
    chosen, hopeful = None, True
    while (parent := extent.parent) and (hopeful or chosen is None):
        name = parent.name.rpartition(":")[2]
        chosen = extent if name in HOLDERS and parent.is_tei else chosen
        hopeful = name in WRAPPERS and is_at_edge(Extent.of(parent))
        if parent.parent is None:
            break
        extent = Extent.of(parent)
    return chosen or extent


def _id_stem(file: File) -> str:
    """From its name and its selector, so that the ids do not depend on what else is exported."""
    parts = [os.path.splitext(file.name or "")[0], *(v for _, v in sorted(file.selection.items()))]
    stem = re.sub(r"[^A-Za-z0-9.]+", "-", "-".join(parts)).strip("-.")
    return stem if stem[:1].isalpha() else f"t{stem}"
