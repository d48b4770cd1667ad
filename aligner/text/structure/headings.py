"""Finds the headings of a text that has no markup for them."""

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise

from aligner.text.structure.layout import Paragraph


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
