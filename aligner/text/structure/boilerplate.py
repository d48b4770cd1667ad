"""Finds what a publisher or a digital library has put around a text."""

import re
from collections.abc import Sequence
from itertools import takewhile

from aligner.text.structure.layout import Paragraph

_GUTENBERG_START = re.compile(r"(?i)\*+ ?START OF TH\w+ PROJECT GUTENBERG|\*END\W+THE SMALL PRINT")
_GUTENBERG_END = re.compile(r"(?i)(?:\*+ ?)?END OF (?:TH\w+ )?PROJECT GUTENBERG")
_CREDIT = re.compile(r"(?i)(?:this )?(?:e-?(?:text|book) )?(?:was )?\w+ed (?:by|from) ")
# What an imprint's line starts with. A sentence may start with the second kind too.
_OPENINGS = (
    r"©|(?:copyright,? )?\(c\) \d{4}|copyright,? ©|e?isbn\b[ :-]*\d|library of congress cat"
    r"|transcriber['’]?s?['’]? notes?\b|anmerkungen zur transkription|achevé d['’]imprimer"
    r"|d[ée]p[ôó](?:t|sito) l[ée]gal|finito di stampare|подписано в печать"
)
_CREDITS = re.compile(
    r"(?i)[\[_* ]*(?:copyright,? (?:\d{4}|by )|copyright\b.*\d{4}\W*$|druck(?: und \w+)?:"
    r"|(?:first published|published by|printed (?:and bound )?(?:in|by|for)|gedruckt (?:bei|in)"
    r"|(?:druck und )?verlag von|imprimé (?:en|par)|impreso en) (?:in |the )?(?-i:[\dA-Z]))"
)
# These may follow a name.
_RESERVATIONS = (
    r"all rights reserved|alle rechte\b.{0,60}\bvorbehalten|tous droits\b.{0,60}\bréservés"
    r"|todos l?os d\w+ reservados|alle rechten voorbehouden|tutti i diritti (?:sono )?riservati"
    r"|все права защищены|版[权權]所有"
)
_IMPRINT = re.compile(rf"(?i)^[\[_* ]*(?:{_OPENINGS})|(?:^|[.,] )(?:{_RESERVATIONS})")
_PLACE = re.compile(r"[^\W\d][\w ]{2,30}:")
_YEAR = re.compile(r"(?:\b(?:1[4-9]|20)\d\d|\bM[DCLXVI]{3,})\.?$")
# In paragraphs from the start or the end of a file.
_REACH = 60
# No line of a title page is as long.
_PROSE_LENGTH = 400


def find_boilerplate(paragraphs: Sequence[Paragraph]) -> None:
    """Among the paragraphs of one file."""
    start, end = _inside_gutenberg_frame(paragraphs)
    found = [*paragraphs[:start], *paragraphs[end:]]
    inner = paragraphs[start:end]
    front = list(takewhile(_is_no_prose, inner[:_REACH]))
    back = list(takewhile(_is_no_prose, inner[: -_REACH - 1 : -1]))
    found += [paragraph for paragraph in (*front, *back) if _is_imprint(paragraph)]
    for number, place in enumerate(front):
        if place.text.isupper() and _PLACE.fullmatch(place.text):
            lines = list(takewhile(_is_display, front[number : number + 4]))
            dated = (count for count, line in enumerate(lines, 1) if _YEAR.search(line.text))
            found += lines[: next(dated, 0)]
    for paragraph in found:
        paragraph.role = "boilerplate"


def _inside_gutenberg_frame(paragraphs: Sequence[Paragraph]) -> tuple[int, int]:
    starts = (n + 1 for n, p in enumerate(paragraphs[:200]) if _GUTENBERG_START.match(p.text))
    start = next(starts, 0)
    if start and paragraphs[start:] and _CREDIT.match(paragraphs[start].text):
        start += len(paragraphs[start].text) < _PROSE_LENGTH
    ends = (n for n, p in enumerate(paragraphs) if n >= start and _GUTENBERG_END.match(p.text))
    return start, next(ends, len(paragraphs))


def _is_imprint(paragraph: Paragraph) -> bool:
    text = paragraph.text
    mostly_names = 2 * sum(word[0].islower() for word in text.split()) <= len(text.split())
    is_credit = mostly_names and _CREDITS.match(text)
    return len(paragraph.starts) == 1 and bool(is_credit or _IMPRINT.search(text))


def _is_no_prose(paragraph: Paragraph) -> bool:
    return len(paragraph.text) < _PROSE_LENGTH


def _is_display(line: Paragraph) -> bool:
    return len(line.text) < 100 and line.text == line.text.upper()
