"""Finds the speakers and stage directions of a play that has no markup for them."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from aligner.text.seams import is_closed
from aligner.text.structure.layout import Paragraph
from aligner.text.structure.vocabulary import DRAMA, ENTRANCES

_BRACKETED = re.compile(r"_?[\[(][^\[\]()]*[\])]?[._]*")
# "HAMLET. To be", "_Ham._ To be", "MRS. ALVING (rising): Go".
_OPENING_NAME = re.compile(
    r"_?((?:(?i:mrs?|ms|dr|st|mme|mlle|sra?|hr|frl?)\.\s)?[^\W\d_]+(?:[\s'’-][^\W\d_]+){0,3})"
    r"_?(?:\s_?[(\[][^()\[\]]{1,80}[)\]]_?)?\s?[.:]_?(?=\s+\S)"
)
_LONGEST_NAME = 30
_LONGEST_DIRECTION = 300
# In paragraphs, which may be lines of verse.
_LONGEST_USUAL_SPEECH = 8

# A paragraph's place, and the name that stands there.
_Turn = tuple[int, str]


def find_speakers(paragraphs: Sequence[Paragraph]) -> None:
    """In a play, a few names recur in turns, each above a speech or at its start."""
    in_acts = any(p.role == "heading" and p.label and p.label.style in DRAMA for p in paragraphs)
    turns = _mark_names_above(paragraphs, in_acts) or _mark_opening_names(paragraphs, in_acts)
    for paragraph in paragraphs[max(turns[0][0] - 3, 0) :] if turns else ():
        if paragraph.role in ("body", "heading") and _is_direction(paragraph.text):
            paragraph.role = "stage"


def _mark_names_above(paragraphs: Sequence[Paragraph], in_acts: bool) -> list[_Turn]:
    names = [
        (place, paragraph.text)
        for place, paragraph in enumerate(paragraphs[:-1])
        if _may_be_name(paragraph)
        and (in_acts or not paragraph.block.marked)
        and (paragraphs[place + 1].role == "body" or not paragraphs[place + 1].text.isupper())
    ]
    turns = _dialogue(names, range(2, _LONGEST_USUAL_SPEECH + 1))
    # Each chapter of a handbook may have its "Example" and its "Summary".
    set_as_names = sum(name.isupper() or name[-1] in ".:" for _, name in turns)
    if not (in_acts or 2 * set_as_names > len(turns)):
        return []
    for place in _with_minor_parts(turns, names):
        paragraphs[place].role = "speaker"
    return turns


def _mark_opening_names(paragraphs: Sequence[Paragraph], in_acts: bool) -> list[_Turn]:
    """Outside a play they must be in capitals and follow each other, unlike "NOTE:" and "TIP:"."""
    openings = {
        place: found
        for place, paragraph in enumerate(paragraphs)
        if paragraph.role == "body" and (found := _OPENING_NAME.match(paragraph.text))
        if 1 < len(found[1]) <= _LONGEST_NAME
        and (found[1].isupper() or (in_acts and found[1].istitle()))
    }
    names = [(place, " ".join(found[1].split())) for place, found in openings.items()]
    turns = _dialogue(names, range(1, _LONGEST_USUAL_SPEECH + 1 if in_acts else 2))
    for place in _with_minor_parts(turns, names):
        paragraphs[place].speaker_length = openings[place].end()
    return turns


def _dialogue(names: Sequence[_Turn], distances: range) -> list[_Turn]:
    """The names that recur, if most of them answer another at such a distance. Else none."""
    counts = Counter(name for _, name in names)
    turns = [(place, name) for place, name in names if counts[name] > 1]
    exchanges = sum(b - a in distances for (a, one), (b, other) in pairwise(turns) if one != other)
    return turns if exchanges >= 3 and 2 * exchanges >= len(turns) else []


def _with_minor_parts(turns: Sequence[_Turn], names: Sequence[_Turn]) -> set[int]:
    """The places of the turns, and of names in capitals that speak only once."""
    if not turns:
        return set()
    start = max(turns[0][0] - 5, 0)
    once = {place for place, name in names if place > start and name.isupper()}
    return once | {place for place, _ in turns}


def _is_direction(text: str) -> bool:
    is_short = len(text) < _LONGEST_DIRECTION
    return is_short and bool(
        _BRACKETED.fullmatch(text) or text.split()[0].strip("_[.") in ENTRANCES
    )


def _may_be_name(paragraph: Paragraph) -> bool:
    text = paragraph.text
    if not 1 < len(text) <= _LONGEST_NAME or text.count(" ") > 3 or not text[0].isalpha():
        return False
    if paragraph.role not in ("body", "heading") or paragraph.label:
        return False
    is_plain = text[-1] in ".:" or not is_closed(text)
    return is_plain and (paragraph.role == "heading" or text.isupper())
