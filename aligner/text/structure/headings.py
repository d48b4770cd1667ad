"""Finds the headings and the speakers of a text that has no markup for them."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import pairwise

from aligner.text.seams import is_closed
from aligner.text.structure.layout import Paragraph
from aligner.text.structure.vocabulary import DRAMA, ENTRANCES

_BRACKETED = re.compile(r"_?[\[(][^\[\]()]*[\])]?[._]*")
_LONGEST_NAME = 30
_LONGEST_DIRECTION = 300
# In paragraphs, which may be lines of verse.
_LONGEST_USUAL_SPEECH = 8


def find_numbered_headings(paragraphs: Sequence[Paragraph]) -> None:
    """Those that end in a stop or stand directly above their title, and so look like text."""
    series = defaultdict(list)
    for paragraph in paragraphs:
        if paragraph.role in ("body", "heading") and (label := paragraph.label):
            if label.rank is not None and _is_no_sentence(paragraph.text, label.title):
                paragraph.role = "heading"
            series[label.style].append((paragraph, label.value))
    for members in series.values():
        # A number that is missing between two headings.
        for (before, low), (paragraph, value), (after, high) in zip(
            members, members[1:], members[2:], strict=False
        ):
            if before.role == after.role == "heading" and (low + 1, high - 1) == (value, value):
                paragraph.role = "heading"
    for above, title in pairwise(paragraphs):
        untitled = above.role == "heading" and above.label and not above.label.title
        if untitled and title.role == "body" and not above.block.heading and _is_title(title.text):
            title.role = "heading"


def _is_no_sentence(text: str, title: str) -> bool:
    """Unlike "Chapter 3 shows this.", where the title would go on from the number."""
    if not title or text.isupper():
        return True
    set_off = text[: len(text) - len(title)].rstrip().endswith(tuple(".:—–-"))
    short = len(title) < 60 and not re.search(r"[.!?] |[,;:]$", title)
    return set_off and short and not title[0].islower()


def _is_title(text: str) -> bool:
    return len(text) < 80 and text[-1].isalnum() and not text[0].islower()


def find_speakers(paragraphs: Sequence[Paragraph]) -> None:
    """In a play, a few short lines recur in turns, each above a speech."""
    in_acts = any(p.role == "heading" and p.label and p.label.style in DRAMA for p in paragraphs)
    names = [
        (place, paragraph)
        for place, paragraph in enumerate(paragraphs[:-1])
        if _may_be_name(paragraph)
        and (in_acts or not paragraph.block.marked)
        and (paragraphs[place + 1].role == "body" or not paragraphs[place + 1].text.isupper())
    ]
    counts = Counter(paragraph.text for _, paragraph in names)
    turns = [(place, name.text) for place, name in names if counts[name.text] > 1]
    steps = [b - a for (a, one), (b, other) in pairwise(turns) if one != other]
    exchanges = sum(1 < step <= _LONGEST_USUAL_SPEECH for step in steps)
    # Each chapter of a handbook may have its "Example" and its "Summary".
    spoken = in_acts or 2 * sum(name.isupper() or name[-1] in ".:" for _, name in turns) > len(
        turns
    )
    if exchanges < 3 or 2 * exchanges < len(turns) or not spoken:
        return
    first = turns[0][0]
    for place, name in names:
        # Some speak only once.
        if counts[name.text] > 1 or (place > max(first - 5, 0) and name.text.isupper()):
            name.role = "speaker"
    for paragraph in paragraphs[max(first - 3, 0) :]:
        text = paragraph.text
        is_direction = _BRACKETED.fullmatch(text) or text.split()[0].strip("_[.") in ENTRANCES
        if paragraph.role in ("body", "heading") and is_direction:
            paragraph.role = "stage" if len(text) < _LONGEST_DIRECTION else paragraph.role


def _may_be_name(paragraph: Paragraph) -> bool:
    text = paragraph.text
    if not 1 < len(text) <= _LONGEST_NAME or text.count(" ") > 3 or not text[0].isalpha():
        return False
    if paragraph.role not in ("body", "heading") or paragraph.label:
        return False
    is_plain = text[-1] in ".:" or not is_closed(text)
    return is_plain and (paragraph.role == "heading" or text.isupper())
