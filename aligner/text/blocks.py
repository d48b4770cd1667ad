"""What every format is read into: paragraphs of clean text, not yet split into sentences."""

import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from aligner.text.scripts import UNSPACED


@dataclass(eq=False)
class Section:
    # Its heading.
    title: str = ""
    number: str | None = None
    # What its markup calls it, such as "Act 1".
    name: str = ""
    # The edition numbers it for citing, so its paragraphs need no numbers.
    is_unit: bool = False

    @property
    def label(self) -> str:
        return self.title or self.name


class LineNumber(NamedTuple):
    number: str
    # It counts the lines of a page, and not the verses of a work.
    of_page: bool = False


@dataclass(eq=False)
class Note:
    number: str | None = None
    type: str | None = None
    # Every name by which `drop_notes` may mean it, in small letters, beside its type.
    kinds: frozenset[str] = frozenset()
    # What a call may name in place of the note itself.
    keys: list[object] = field(default_factory=list)


class Call(NamedTuple):
    """The place that a note annotates."""

    key: object
    # As it is printed there.
    number: str | None = None


MarkKind = Literal[
    "divisions",
    "page",
    "line",
    "paragraph",
    "citation",
    "role",
    "emphasis",
    "id",
    "printed",
    "call",
    "origin",
]


class Mark(NamedTuple):
    """But for a call, its value holds up to the next mark of its kind."""

    offset: int
    kind: MarkKind
    value: Any


class Passage(NamedTuple):
    text: str
    xml_id: str | None = None
    # The file itself says that this is one sentence.
    given: bool = False
    line: int | None = None
    marks: tuple[Mark, ...] = ()


# The level of a heading that opens no section, such as a table's.
CAPTION = -1


class Block(NamedTuple):
    passages: tuple[Passage, ...]
    heading: bool = False
    note: Note | None = None
    # A heading's, from 1 for the outermost, if the file gives one.
    level: int | None = None
    # The markup says that it is a heading, and not just its shape.
    marked: bool = False


class Content(NamedTuple):
    blocks: list[Block]
    language: str | None = None
    # Each goes on from the file's name: "has a bare &".
    warnings: tuple[str, ...] = ()
    date: str | None = None

    def warned(self, earlier: tuple[str, ...]) -> "Content":
        return self._replace(warnings=earlier + self.warnings)


# Unicode's noncharacters stand for breaks until `tidy` has seen what lies on both sides.
LINE_BREAK, PAGE_BREAK, NO_BREAK = "\ufdd0", "\ufdd1", "\ufdd2"
# The edge of something that is no part of a word, but may touch brackets and punctuation.
WORD_BREAK = "\ufdd3"
# A break that the author made, and which may end a line of verse.
FORCED_BREAK = "\ufdd4"
BREAKS = LINE_BREAK + PAGE_BREAK + NO_BREAK + WORD_BREAK + FORCED_BREAK

_OTHER_SPACE = "\t\n\r\v\f\x1c-\x1f\x85\u2028\u2029"
_INVISIBLE = " \x1a\xa0\xad\u1680\u202f\u205f\u2060\u3000\ufeff" + "".join(
    map(chr, range(0x2000, 0x200C))
)
BLANK = _INVISIBLE + _OTHER_SPACE.replace("-", "\x1d\x1e") + BREAKS
_SPACE = re.compile(f"[ {_OTHER_SPACE}]+")
_ODD_SPACE = re.compile(f"[{_OTHER_SPACE}]")
_BREAKS = re.compile(f"[{BREAKS}][ {BREAKS}]*")
_WRAPPED_UNSPACED = re.compile(f"\n(?<=[{UNSPACED}]\n)[ \t]*(?=[{UNSPACED}])")
# Tibetan is wrapped after the dot that ends a syllable.
_BETWEEN_UNSPACED = re.compile(f"[{UNSPACED}][{UNSPACED}“‘]|[”’][{UNSPACED}]|་[ཀ-ྼ]")
_CLINGS = re.compile(r"[^.][,.](?!\w| ?\.)")
_HYPHENS = ("-", "‐", "¬", "⸗", "\u00ad")
_SUSPENDED = re.compile(r"(?:und|oder|bzw|sowie)\b|u\.")
_SUSPENDED_COMPOUND = re.compile(r"(?:and|or) \w+-")
_WORD = re.compile(r"\w*")
# Characters enough for a word.
_REACH = 40

# Told the word as it would be with its hyphen, says whether the hyphen belongs to it.
IsCompound = Callable[[str], bool]


def squeeze(text: str) -> str:
    """One space for each run of white space. No-break spaces are part of the edition."""
    if "  " in text or _ODD_SPACE.search(text):
        text = _SPACE.sub(" ", _WRAPPED_UNSPACED.sub("", text))
    return text.strip(_INVISIBLE)


def tidy(text: str, is_compound: IsCompound = lambda word: False) -> str:
    """Resolve the breaks, so that no word is broken and no two are glued together."""
    text = squeeze(text)
    pieces, position = [], 0
    for match in _BREAKS.finditer(text):
        before = text[position : match.start()]
        after = text[match.end() : match.end() + _REACH]
        pieces.append(_close_break(before, match[0], after, is_compound))
        position = match.end()
    return squeeze("".join([*pieces, text[position:]]).replace("\u00ad", ""))


def is_divided(text: str) -> bool:
    """Whether it ends in the first half of a word."""
    return text.endswith(_HYPHENS) and _is_in_word(text[-2:-1])


def _close_break(before: str, marks: str, after: str, is_compound: IsCompound) -> str:
    """The text before a break, ending as the text after it requires."""
    kept = before.rstrip(" ")
    last, first = kept[-1:], after[:1]
    if kept == before and not marks.strip(WORD_BREAK):
        apart = last not in "([“„‘«»—" and (first.isalnum() or first in "([")
        return f"{kept} " if apart and not _BETWEEN_UNSPACED.match(last + first) else kept
    if is_divided(kept) and first.isalnum():
        return _close_hyphen(kept[:-1], last.replace("¬", "-"), after, is_compound)
    if _CLINGS.match(last + after) or last + first == "--":
        return kept
    touching = kept == before and not marks.strip(PAGE_BREAK)
    inside_word = touching and _is_in_word(last) and not last.isdigit() and first.isalpha()
    after_dash = kept.endswith(("—", "--")) and kept.rstrip("—-")[-1:].strip() and first.isalpha()
    after_slash = kept.endswith("/") and "://" in kept[-200:].rpartition(" ")[2]
    after_slash &= kept.endswith("://") or "/" in after.partition(" ")[0]
    if (
        inside_word
        or after_dash
        or after_slash
        or NO_BREAK in marks
        or _BETWEEN_UNSPACED.match(last + first)
    ):
        return kept
    return f"{kept} "


def _close_hyphen(stem: str, hyphen: str, after: str, is_compound: IsCompound) -> str:
    if hyphen != "\u00ad" and (_SUSPENDED.match(after) or _SUSPENDED_COMPOUND.match(after)):
        return f"{stem}{hyphen} "
    last_word = _first_word(stem[-_REACH:][::-1])[::-1]
    in_capitals = last_word.isupper() and _first_word(after).isupper() and len(last_word) > 1
    visible = (after[0].isupper() and not in_capitals) or after[0].isdigit() or stem[-1].isdigit()
    return stem + hyphen if visible or is_compound(f"{last_word}-{_first_word(after)}") else stem


def _is_in_word(character: str) -> bool:
    return bool(character) and (character.isalnum() or unicodedata.category(character)[0] == "M")


def _first_word(text: str) -> str:
    return _WORD.findall(text)[0]
