"""The numbers that Word prints for notes and pages, which its files do not spell out."""

from collections.abc import Mapping
from itertools import pairwise

from aligner.text.markup import Element, descendants, lies_in, local_name, text_of
from aligner.text.readers.word_styles import attribute, child
from aligner.text.structure.labels import roman_numeral
from aligner.text.visibility import note_number


def note_numbers(
    root: Element, settings: Element | None, pages: Mapping[Element, str]
) -> dict[Element, str | None]:
    """For each reference to a note. `pages` are those of `page_starts`."""
    numbers: dict[Element, str | None] = {}
    first_on_page = _first_on_each_page(root, pages)
    for kind, usual in (("footnote", "decimal"), ("endnote", "lowerRoman")):
        references: list[Element] = []
        count = 0
        # A section's properties stand at its end.
        for element in (*descendants(root, f"{kind}Reference", "sectPr"), None):
            if element is not None and local_name(element) != "sectPr":
                if has_own_mark(element):
                    numbers[element] = _custom_mark(element)
                elif not lies_in(element, "del", "moveFrom"):
                    references.append(element)
                continue
            holders = [child(holder, f"{kind}Pr") for holder in (element, settings)]
            restart, start, style = (
                next(filter(None, (attribute(child(holder, key)) for holder in holders)), "")
                for key in ("numRestart", "numStart", "numFmt")
            )
            if restart == "eachSect" or not count:
                count = int(start) - 1 if start.isdecimal() else 0
            for reference in references:
                count = 1 if restart == "eachPage" and reference in first_on_page else count + 1
                is_known = restart != "eachPage" or bool(pages)
                numbers[reference] = spell(count, style or usual) if is_known else None
            references = []
    return numbers


def has_own_mark(reference: Element) -> bool:
    return attribute(reference, "customMarkFollows") in ("1", "true", "on")


def _first_on_each_page(root: Element, pages: Mapping[Element, str]) -> set[Element]:
    """Of the footnotes that Word counts."""
    places = descendants(root, "body", "lastRenderedPageBreak", "footnoteReference")
    counted = (one for one in places if not (has_own_mark(one) or lies_in(one, "del", "moveFrom")))
    return {reference for before, reference in pairwise(counted) if before in pages}


def _custom_mark(reference: Element) -> str | None:
    run = reference.getparent()
    runs = (text_of(other) for other in (run, run.getnext()) if other is not None)
    return note_number(next(filter(None, runs), ""))


def spell(number: int, style: str) -> str:
    if style.endswith("Roman") and number < 4_000:
        spelt = roman_numeral(number)
    elif style.endswith("Letter") and 0 < number < 200:
        spelt = chr(ord("a") + (number - 1) % 26) * ((number + 25) // 26)
    elif style == "chicago" and 0 < number < 40:
        spelt = "*†‡§"[(number - 1) % 4] * ((number + 3) // 4)
    else:
        spelt = str(number).zfill(2 if style == "decimalZero" else 1)
    return spelt.upper() if style.startswith("upper") else spelt


def page_starts(root: Element, summary: Element | None) -> dict[Element, str]:
    """As Word last laid them out. None are given unless they add up to its own count of pages."""
    starts = [*descendants(root, "body"), *descendants(root, "lastRenderedPageBreak")]
    counts = [] if summary is None else [text_of(pages) for pages in descendants(summary, "Pages")]
    restarts = [attribute(e, "start") for e in descendants(root, "pgNumType")]
    if len(starts) < 2 or counts != [str(len(starts))] or any(restarts[1:]):
        return {}
    sections = list(descendants(root, "sectPr"))
    first = attribute(child(sections[0], "pgNumType"), "start") if sections else None
    if any(restarts) and not (first or "").isdecimal():
        return {}
    return {start: str(number) for number, start in enumerate(starts, int(first or 1))}
