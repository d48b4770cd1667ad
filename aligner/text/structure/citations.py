"""Says how a scholar would cite a place: "1.7.19", "II, p. 16", "Introduction ¶ 3"."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cache
from textwrap import shorten
from typing import NamedTuple

from aligner.text.blocks import LineNumber
from aligner.text.structure.layout import Layout, Paragraph
from aligner.text.structure.outline import Path
from aligner.text.structure.timeline import Timeline

_LONGEST_TITLE = 32
_SECOND_SENTENCE = re.compile(r"(?<=\w{5})\. .*")


class Place(NamedTuple):
    section: tuple[str, ...] = ()
    page: str | None = None
    line: str | None = None
    ref: str | None = None


class Citations:
    def __init__(self, layout: Layout, sections: Timeline, names: Sequence[str]) -> None:
        """`names` are those of the files, without their suffixes."""
        self._timelines, self._sections, self._names = layout.timelines, sections, names
        self._cited = cache(_cite_sections)
        self._labels = cache(lambda path: tuple(section.label for section in path))
        body = [paragraph for paragraph in layout.paragraphs if not paragraph.block.note]
        self._has_sections = any(sections.values)
        self._counts: dict[Paragraph, int] = {}
        counted: Counter[object] = Counter()
        # A section that runs on into further files belongs to the first.
        homes: dict[Path, int] = {}
        files = defaultdict(set)
        for paragraph in body:
            path = sections.at(paragraph.start) or ()
            cited = self._cited(path)
            file = homes.setdefault(path[:1], paragraph.file) if path else paragraph.file
            if paragraph.role not in ("heading", "speaker"):
                counted[cited, file] += 1
                files[cited].add(file)
            self._counts[paragraph] = counted[cited, file] + (paragraph.role == "speaker")
        # Volumes may each have a first chapter.
        self._ambiguous = {cited for cited, some in files.items() if len(some) > 1}
        cited_by = (self._timelines[kind] for kind in ("page", "line", "citation", "paragraph"))
        self._changes = sorted({at for one in (sections, *cited_by) for at in one.offsets})
        self._latest: tuple[object, Place] = None, Place()

    def place(self, paragraph: Paragraph, offset: int) -> Place:
        """Most sentences have that of the one before."""
        if (stretch := (paragraph, bisect_right(self._changes, offset))) != self._latest[0]:
            self._latest = stretch, self._find(paragraph, offset)
        return self._latest[1]

    def changes_within(self, start: int, end: int) -> list[int]:
        return self._changes[bisect_right(self._changes, start) : bisect_left(self._changes, end)]

    def _find(self, paragraph: Paragraph, offset: int) -> Place:
        path = self._sections.at(offset) or ()
        page, line = self._timelines["page"].at(offset), self._timelines["line"].at(offset)
        ref = self._timelines["citation"].at(offset) or self._compose(
            paragraph, path, page, line or self._line_beside(paragraph, path), offset
        )
        if self._cited(path) in self._ambiguous:
            ref = _join(self._names[paragraph.file], ref)
        return Place(self._labels(path), page, line and line.number, ref or None)

    def _compose(
        self,
        paragraph: Paragraph,
        path: Path,
        page: str | None,
        line: LineNumber | None,
        offset: int,
    ) -> str:
        cited = self._cited(path)
        if line and not (line.of_page and page):
            if "." in line.number:
                return line.number
            by_number = path and path[0].number
            return f"{cited}.{line.number}" if by_number else _join(cited, f"l. {line.number}")
        own = self._timelines["paragraph"].at(offset)
        if page:
            return _join(cited, f"p. {page}", line and f"l. {line.number}", own and f"¶ {own}")
        is_countable = self._has_sections and not (path and path[-1].is_unit)
        count = own or (is_countable and self._counts[paragraph])
        is_title = paragraph.role == "heading" and cited
        return f"{cited} ¶ {count}".lstrip() if count and not is_title else cited

    def _line_beside(self, paragraph: Paragraph, path: Path) -> LineNumber | None:
        """A speaker is cited by the first line of the speech, a direction by the line before it."""
        if paragraph.role not in ("speaker", "stage"):
            return None
        lines = self._timelines["line"]
        before, after = (
            next((line for at, line in near if self._sections.at(at) == path), None)
            for near in (lines.nearest(paragraph.start, ahead=ahead) for ahead in (False, True))
        )
        if paragraph.role == "speaker":
            return after
        # As editions of plays cite the direction that opens a scene.
        if not before and after and after.number.rpartition(".")[2] == "1":
            return after._replace(number=f"{after.number[:-1]}0")
        return before


def of_note(call: Place, number: str | None, page: str | None) -> Place:
    """`page` is the note's own, if it stands on another than its call."""
    ref = _join(call.ref, f"n. {number}" if number else "note")
    return Place(call.section, page or call.page, None, ref)


def _cite_sections(path: Path) -> str:
    """Their numbers, after the outermost one's title if that has no number."""
    numbers = ""
    for number in (section.number for section in path if section.number):
        numbers = (
            number if number.startswith(f"{numbers}.") or not numbers else f"{numbers}.{number}"
        )
    if not path or path[0].number:
        return numbers
    return _join(_short_title(path[0].label), numbers)


def _short_title(title: str) -> str:
    title = _SECOND_SENTENCE.sub("", title).strip("_*.:") or title
    short = shorten(title, _LONGEST_TITLE, placeholder="…")
    # Some scripts have no spaces to cut at.
    return short if short != "…" else f"{title[: _LONGEST_TITLE // 2]}…"


def _join(*parts: str | None) -> str:
    return ", ".join(filter(None, parts))
