"""Nests a text's divisions and headings into sections."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

from aligner.core.document import PARATEXT
from aligner.text.blocks import CAPTION, Section
from aligner.text.seams import is_closed
from aligner.text.structure.labels import LONGEST_HEADING, Label, label_of
from aligner.text.structure.layout import Paragraph
from aligner.text.structure.listings import bare_title
from aligner.text.structure.timeline import Timeline
from aligner.text.structure.vocabulary import ENDINGS, LISTINGS, OUTER_PARTS

Path = tuple[Section, ...]

# In paragraphs.
_LONGEST_TITLE = 6


class _Open(NamedTuple):
    """A section that a heading has opened."""

    section: Section
    level: int | None
    label: Label | None


def outline(body: Sequence[Paragraph], divisions: Timeline, names: Sequence[str]) -> Timeline:
    """The sections around each place. `names` stand for those of several files that have none."""
    walk = _Outline(body)
    for file, group in groupby(body, lambda paragraph: paragraph.file):
        first, paragraphs = len(walk.paths), list(group)
        walk.start_file(paragraphs)
        for paragraph in paragraphs:
            walk.read(paragraph, divisions)
        if len(names) > 1 and file not in walk.divided:
            own = (Section(names[file]),)
            walk.paths[first:] = [(offset, own) for offset, _ in walk.paths[first:]]
    timeline = Timeline()
    for offset, path in _without_title(walk.paths):
        timeline.add(offset, path)
    return timeline


class _Outline:
    def __init__(self, body: Sequence[Paragraph]) -> None:
        self.paths: list[tuple[int, Path]] = []
        # The files that have a division or a heading.
        self.divided: set[int] = set()
        self._labels = _true_labels(body)
        self._outer = _outer_parts(body, self._labels)
        self._idle = _idle_headings(body, self._labels, self._outer)
        self._divisions: Path = ()
        self._open: list[_Open] = []
        # The section that has had nothing but its heading so far, and that heading.
        self._fresh: Section | None = None
        self._above: Paragraph | None = None
        self._listing: Path = ()
        # The sections in which the text last was, and those that a file takes over from them.
        self._latest: Path = ()
        self._continued: Path = ()

    def start_file(self, paragraphs: Sequence[Paragraph]) -> None:
        """It goes on in the last file's section, unless it opens with a title of its own."""
        first = next((p for p in paragraphs if p.role not in PARATEXT), paragraphs[0])
        is_titled = first.role == "heading" and first not in self._labels
        self._continued = () if first.role == "heading" else self._latest
        if is_titled and first.block.level is None:
            self._open = []

    def read(self, paragraph: Paragraph, divisions: Timeline) -> None:
        for start, _, path in divisions.spans(paragraph.start, paragraph.end):
            self._enter(path or ())
            if start == paragraph.start:
                self._read_start(paragraph)
            if own := (*self._divisions, *(entry.section for entry in self._open)):
                self._latest, self._continued = own, ()
            path = self._listing or own or self._continued
            self.paths.append((start, () if paragraph.role == "boilerplate" else path))
        if self._divisions:
            self.divided.add(paragraph.file)
        self._above = paragraph

    def _enter(self, divisions: Path) -> None:
        if divisions != self._divisions:
            is_new = divisions and divisions[-1] not in self._divisions
            self._fresh = divisions[-1] if is_new else None
            self._divisions, self._open, self._listing = divisions, [], ()

    def _read_start(self, paragraph: Paragraph) -> None:
        if self._above and self._above.role != paragraph.role:
            # No chapter goes on after the index.
            self._open = [] if self._listing and self._above.role == "index" else self._open
            self._listing = ()
        if paragraph.role in PARATEXT:
            self._name_listing(paragraph)
        elif paragraph.role == "heading" and paragraph not in self._idle:
            self.divided.add(paragraph.file)
            if self._fresh and self._continues_title(paragraph, self._fresh):
                _entitle(self._fresh, paragraph.text)
            else:
                self._open_section(paragraph)
            return
        self._fresh = None

    def _name_listing(self, paragraph: Paragraph) -> None:
        if self._fresh and not self._fresh.title and paragraph.block.heading:
            self._fresh.title = paragraph.text
        elif not self._listing and bare_title(paragraph.text[:40]) in LISTINGS:
            self._listing = (Section(paragraph.text),)

    def _continues_title(self, paragraph: Paragraph, section: Section) -> bool:
        if not section.title:
            return True
        level, above = paragraph.block.level, self._above
        if above is None or above.file != paragraph.file or len(section.title) > LONGEST_HEADING:
            return False
        if not self._open:
            return level is None
        if paragraph in self._labels or paragraph in self._outer:
            return False
        label, outer_level = self._open[-1].label, self._open[-1].level
        if label and not label.title and section.title == above.text:
            return level is None or outer_level is None or level >= outer_level
        return level is None and outer_level is None and label is None and above not in self._outer

    def _open_section(self, paragraph: Paragraph) -> None:
        level, label = paragraph.block.level, self._labels.get(paragraph)
        # Equal type does not make a heading with no number the equal of a chapter.
        in_chapter = any(entry.label and entry.level == level for entry in self._open)
        if in_chapter and not (label or paragraph.block.marked or paragraph in self._outer):
            level = None
        if level is not None:
            kept = [e for e in self._open if e.level is not None and _is_above(e, level, label)]
        elif paragraph in self._outer:
            kept = []
        else:
            kept = self._around(label)
        self._fresh = Section(paragraph.text, label.number if label else None)
        self._open = [*kept, _Open(self._fresh, level, label)]

    def _around(self, label: Label | None) -> list[_Open]:
        """For a heading with no level. A style of numbering that is new lies below the others."""
        kept = []
        for entry in self._open:
            if entry.level is None and entry.label is None:
                break
            if label and entry.label and _closes(label, entry.label):
                break
            kept.append(entry)
        return kept


def _is_above(entry: _Open, level: int, label: Label | None) -> bool:
    """Acts and scenes, or 2 and 2.1, are often set alike."""
    if entry.level != level or not (label and entry.label):
        return (entry.level or 0) < level
    if label.rank is not None and entry.label.rank is not None:
        return entry.label.rank < label.rank
    return label.number.startswith(f"{entry.label.number}.")


def _closes(label: Label, earlier: Label) -> bool:
    if label.rank is None:
        # I and V are letters too.
        next_letter = len(label.number) == 1 and earlier.number == chr(ord(label.number) - 1)
        after_49 = label.number == "L" and earlier.number == "XLIX"
        return label.style == earlier.style or next_letter or after_49
    return earlier.rank is None or earlier.rank >= label.rank


def _entitle(section: Section, heading: str) -> None:
    if section.title:
        goes_on = is_closed(section.title) or not heading[0].isupper() or section.title[-1] in ",;"
        section.title += f" {heading}" if goes_on else f". {heading}"
    else:
        label = label_of(heading)
        section.title, section.number = heading, section.number or (label and label.number)


def _true_labels(body: Sequence[Paragraph]) -> dict[Paragraph, Label]:
    """A bare number counts if it is one of a series: "12 Angry Men" has none."""
    labels = {p: p.label for p in body if p.role == "heading" and p.label}
    values = defaultdict(set)
    for label in labels.values():
        values[label.style].add(label.value)
    return {
        paragraph: label
        for paragraph, label in labels.items()
        if label.rank is not None
        or label.value == 1
        or values[label.style] & {label.value - 1, label.value + 1}
        or (label.number == "L" and 49 in values["I"])
        or (label.style != "A" and _is_set_off(paragraph, label))
    }


def _is_set_off(paragraph: Paragraph, label: Label) -> bool:
    if not label.title:
        return paragraph.block.level is not None or label.style == "I"
    return not paragraph.text.startswith(f"{label.number} ") or "." in label.number


def _outer_parts(body: Sequence[Paragraph], labels: dict[Paragraph, Label]) -> set[Paragraph]:
    """A preface or an appendix, but not the introduction of a chapter that others follow."""
    numbered = [paragraph.start for paragraph in labels]
    first, last = min(numbered, default=0), max(numbered, default=0)
    return {
        paragraph
        for above, paragraph in zip([None, *body], body, strict=False)
        if paragraph.role == "heading"
        and not first <= paragraph.start <= last
        and above not in labels
        and bare_title(paragraph.text[:40]).partition(" ")[0] in OUTER_PARTS
    }


def _idle_headings(
    body: Sequence[Paragraph], labels: dict[Paragraph, Label], outer: set[Paragraph]
) -> set[Paragraph]:
    """What is set like a heading, and heads no section: a caption, a cry, "THE END"."""
    guessed = [
        p for p in body if p.role == "heading" and p.block.level is None and not p.block.marked
    ]
    in_capitals = 5 * sum(p.text.isupper() for p in guessed) > 4 * len(guessed) > 20
    headings = (paragraph for paragraph in body if paragraph.role == "heading")
    idle = {p for p in headings if p.block.level == CAPTION or not any(map(str.isalnum, p.text))}
    # So many short lines in a row are verse or a list.
    for is_guessed, group in groupby(body, set(guessed).difference(labels).__contains__):
        run = list(group)
        idle.update(run if is_guessed and len(run) > _LONGEST_TITLE else ())
    padded: list[Paragraph | None] = [None, *body, None]
    for above, paragraph, below in zip(padded, body, padded[2:], strict=False):
        if paragraph.role != "heading" or paragraph.block.marked:
            continue
        label = labels.get(paragraph)
        if label:
            # The items of a list follow each other with no text between them.
            beside = (labels.get(other) for other in (above, below) if other)
            is_idle = label.rank is None and any(b and b.style == label.style for b in beside)
        else:
            is_last = below is None or below.role in PARATEXT or below in outer
            is_idle = above not in labels and (
                is_last
                or bare_title(paragraph.text) in ENDINGS
                or not any(map(str.isalpha, paragraph.text))
                or (in_capitals and not paragraph.text.isupper() and paragraph not in outer)
            )
        if is_idle:
            idle.add(paragraph)
    return idle


def _without_title(paths: list[tuple[int, Path]]) -> list[tuple[int, Path]]:
    """Drops the divisions that have no name, and a title that stands over all the chapters."""
    named = {path: tuple(s for s in path if s.label) for _, path in paths}
    while True:
        texts = [p for p in named.values() if p and bare_title(p[0].label) not in LISTINGS]
        tops, below = {path[0] for path in texts}, {path[1] for path in texts if path[1:]}
        if len(tops) != 1 or len(below) < 2 or (top := tops.pop()).number:
            return [(offset, named[path]) for offset, path in paths]
        named = {key: p[1:] if p[1:] and p[0] is top else p for key, p in named.items()}
