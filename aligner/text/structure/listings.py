"""Finds tables of contents and indexes by their shape."""

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise

from aligner.text.fold import fold
from aligner.text.structure.labels import LONGEST_HEADING
from aligner.text.structure.layout import Paragraph
from aligner.text.structure.vocabulary import INDEXES, LISTINGS

_PAGE = re.compile(r"[.…·_ ](\d{1,4}|[ivxl]{1,6})\.?$")
_LEADER = re.compile(r"(?:[.·_] ?[.·_] ?[.·_]|…) ?(\d{1,4})\b")
_LOCATOR = re.compile(
    r"(?<=[^\d\s])([,，、]?) ?((?:\d{1,4} ?(?:ff?\.?|n\.?)?[,;，、–-] ?)*)\d{1,4}(?: ?ff?| ?n)?\.?$"
)
_NO_LETTERS = re.compile(r"[\W_]+")
# In paragraphs: the summary under an entry of the contents, and the lines between two of an index.
_LONGEST_SUMMARY, _LONGEST_GAP = 25, 6
_PROSE_LENGTH = 700


def bare_title(text: str) -> str:
    """In small letters and without punctuation."""
    words = _NO_LETTERS.sub(" ", fold(text).lower()).split()
    return ("" if all(len(word) == 1 for word in words) else " ").join(words)


def find_contents(paragraphs: Sequence[Paragraph]) -> None:
    entries = _Entries(paragraphs)
    place = 0
    while place < len(paragraphs):
        titled = _is_titled(paragraphs[place], LISTINGS)
        end = entries.end_of_table(place + titled, titled=titled)
        for paragraph in paragraphs[place:end] if end else ():
            paragraph.role = "contents"
        place = end or place + 1


class _Entries:
    """An entry names a heading of the text, or ends in a page's number."""

    def __init__(self, paragraphs: Sequence[Paragraph]) -> None:
        self._paragraphs = paragraphs
        self._headings: defaultdict[str, list[int]] = defaultdict(list)
        for place, paragraph in enumerate(paragraphs):
            for key in _keys(paragraph) if paragraph.role == "heading" else ():
                self._headings[key].append(place)
        # A run that was no table need not be tried again from its second line.
        self._tried = 0

    def end_of_table(self, start: int, *, titled: bool) -> int:
        """0 if none starts here. Without a title, only a close run of sure entries is one."""
        if not titled and start < self._tried:
            return 0
        found: list[int] = []
        promised: set[int] = set()
        for place in range(start, len(self._paragraphs)):
            paragraph = self._paragraphs[place]
            gap = place - (found[-1] + 1 if found else start)
            far = gap > (0 if not titled else _LONGEST_SUMMARY if found else 2)
            if far or paragraph.role not in ("body", "heading") or _is_prose(paragraph):
                break
            named = self._named(place, backwards=titled)
            is_target = place in promised and not _page(paragraph)
            if is_target and (gap or not named or self._heads_prose(place)):
                break
            if (
                named
                or _has_leaders(paragraph)
                or (titled and not gap and _may_be_entry(paragraph))
            ):
                if not named and (self._heads_prose(place) or self._opens_chapter(place)):
                    break
                found.append(place)
                promised.update(named)
        self._tried = found[-1] if found else start
        is_table = found and self._is_table(found, promised.difference(found), titled=titled)
        return self._after_summary(found) if is_table else 0

    def _is_table(self, found: list[int], targets: set[int], *, titled: bool) -> bool:
        """A refrain recurs too, but heads no text, and the numbers of a list rise and fall."""
        entries = [self._paragraphs[place] for place in found]
        sections = sum(
            p.role == "body" for place in targets for p in self._paragraphs[place + 1 : place + 2]
        )
        pages = [
            int(page)
            for entry in entries
            for page in _LEADER.findall(entry.text) or [_page(entry)]
            if page.isdecimal()
        ]
        rising = len(pages) if 10 * sum(a > b for a, b in pairwise(pages)) < len(pages) else 0
        if not titled:
            return sections > 3 or rising > 4
        chapters = sum(bool(entry.label and entry.label.rank is not None) for entry in entries)
        return max(len(targets), rising, chapters) > 1

    def _named(self, place: int, *, backwards: bool) -> list[int]:
        """Where the headings stand that this line repeats."""
        keys = _keys(self._paragraphs[place], paged=True) if self._headings else ()
        places = (self._headings.get(key, ()) for key in keys)
        others = [other for some in places if len(some) < 30 for other in some if other != place]
        is_rear = backwards and 2 * place > len(self._paragraphs) and not self._heads_prose(place)
        return [other for other in others if other > place or is_rear]

    def _heads_prose(self, place: int) -> bool:
        paragraph, following = self._paragraphs[place], self._paragraphs[place + 1 : place + 2]
        is_heading = paragraph.role == "heading" and not _page(paragraph)
        return is_heading and any(p.role == "body" and len(p.text) > 300 for p in following)

    def _opens_chapter(self, place: int) -> bool:
        """A bare number, then a title, then text."""
        number, *rest = self._paragraphs[place : place + 3]
        is_bare = number.label and not number.label.title
        return bool(is_bare) and [paragraph.role for paragraph in rest] == ["heading", "body"]

    def _after_summary(self, found: list[int]) -> int:
        """The last entry has a summary if most others have."""
        gaps = [b - a - 1 for a, b in pairwise(found)]
        end = found[-1] + 1
        if 2 * sum(map(bool, gaps)) > len(gaps):
            for place, paragraph in enumerate(self._paragraphs[end : end + max(gaps) + 1], end):
                if paragraph.role != "body":
                    return place
                if _is_prose(paragraph):
                    break
        return end


def _keys(paragraph: Paragraph, *, paged: bool = False) -> list[str]:
    """What an entry and its heading may have in common."""
    if len(paragraph.text) > LONGEST_HEADING:
        return []
    label = paragraph.label
    title = label.title if label else paragraph.text
    keys = [bare_title(title)]
    if paged and _page(paragraph):
        keys.append(bare_title(_PAGE.sub("", title)))
    if label and (label.rank is not None or not label.title):
        keys.append(f"{label.style} {label.value}")
    return [key for key in keys if key]


def _page(entry: Paragraph) -> str:
    """The number at its end, unless that is its own, as in "Chapter 3"."""
    match = _PAGE.search(entry.text[-12:])
    return match[1] if match and not (entry.label and not entry.label.title) else ""


def _has_leaders(paragraph: Paragraph) -> bool:
    """As one entry, or many in a row. A whole text may be one paragraph with a few ellipses."""
    count = len(_LEADER.findall(paragraph.text)) if paragraph.text[-1].isdecimal() else 0
    return count == 1 or len(paragraph.text) <= _PROSE_LENGTH * count


def _may_be_entry(paragraph: Paragraph) -> bool:
    return len(paragraph.text) <= LONGEST_HEADING and bool(_page(paragraph) or paragraph.label)


def _is_prose(paragraph: Paragraph) -> bool:
    return len(paragraph.text) > _PROSE_LENGTH and not _has_leaders(paragraph)


def _is_titled(paragraph: Paragraph, titles: frozenset[str]) -> bool:
    is_free = paragraph.role in ("body", "heading")
    return is_free and len(paragraph.text) < 40 and bare_title(paragraph.text) in titles


def find_indexes(paragraphs: Sequence[Paragraph]) -> None:
    """Long runs of lines that end in page numbers, in the order of the alphabet."""
    runs: list[list[int]] = []
    for place, paragraph in enumerate(paragraphs):
        if paragraph.role in ("body", "heading") and _locator(paragraph):
            gap = paragraphs[runs[-1][-1] + 1 : place][: _LONGEST_GAP + 1] if runs else []
            if not runs or len(gap) > _LONGEST_GAP or any(len(p.text) > 200 for p in gap):
                runs.append([])
            runs[-1].append(place)
    for run in runs:
        above = range(run[0] - 1, max(run[0] - 5, -1), -1)
        title = next((place for place in above if _is_titled(paragraphs[place], INDEXES)), None)
        dense = 2 * len(run) > run[-1] - run[0]
        if dense and _is_index([paragraphs[place] for place in run], titled=title is not None):
            for paragraph in paragraphs[run[0] if title is None else title : run[-1] + 1]:
                paragraph.role = "index"


def _locator(paragraph: Paragraph) -> re.Match[str] | None:
    end = paragraph.text[-60:]
    return _LOCATOR.search(end) if end.rstrip(".fn ")[-1:].isdecimal() else None


def _is_index(entries: list[Paragraph], *, titled: bool) -> bool:
    """A bibliography is in that order too, but ends in years, and a table has one number a line."""
    initials = [entry.text[0] for entry in entries if not entry.text[0].islower()]
    initials = initials if 4 * len(initials) > len(entries) else [e.text[0] for e in entries]
    steps = [b > a for a, b in pairwise(initials) if a != b]
    if titled:
        caseless = all(initial.lower() == initial.upper() for initial in initials)
        return len(entries) > 2 and (caseless or 3 * sum(steps) >= 2 * len(steps))
    locators = list(filter(None, map(_locator, entries)))
    several = sum(", " in locator[2] for locator in locators)
    dated = sum(bool(re.search(r"\b(?:1[5-9]|20)\d\d\b", entry.text)) for entry in entries)
    is_sorted = len(steps) > 4 and 5 * sum(steps) >= 4 * len(steps)
    return (
        len(entries) >= 15
        and is_sorted
        and 10 * min(several, len(entries) // 3 - dated) > len(entries)
    )
