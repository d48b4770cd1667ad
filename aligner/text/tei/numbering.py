"""The numbers that a TEI file gives to its divisions, pages and lines."""

from collections import Counter, defaultdict
from functools import cache

from aligner.core.document import Role
from aligner.text.blocks import LineNumber, Section
from aligner.text.markup import Element, children, descendants, lies_in, local_name, text_of
from aligner.text.splitting.word_lists import words
from aligner.text.structure.lines import count_on
from aligner.text.structure.vocabulary import OUTER_PARTS
from aligner.text.tei.spans import UNREAD, pointers

DIVISIONS = ("div", *(f"div{level}" for level in range(8)))
# What a `pb` in deleted text becomes: it turns the page, and breaks no word.
SILENT_PAGE = "silentPage"

_DIVISION_TAGS = [f"{{*}}{name}" for name in DIVISIONS]
_LONGEST_NUMBER = 12
# Types that say nothing about a division.
_GENERAL = ("textpart", "edition", "translation", "original", "text", "div", "main", "body")
# Where these have neither a number nor a heading, they are counted.
_COUNTED = ("act", "scene", "book", "chapter", "canto", "letter")
_PAGE_UNITS = ("page", "folio", "leaf")
_LINE_UNITS = ("line", "verse", "ftln", "tln", "l")
_ROLES: dict[str, Role] = {
    **dict.fromkeys(words("contents toc tableofcontents"), "contents"),
    **dict.fromkeys(words("index indices"), "index"),
    **dict.fromkeys(
        words("imprint imprimatur colophon copyright pgheader pgfooter"), "boilerplate"
    ),
}
_ELEMENT_ROLES: dict[str, Role] = {"speaker": "speaker", "stage": "stage"}
_ELEMENT_ROLES |= {"docImprint": "boilerplate", "imprimatur": "boilerplate"}
_TYPED = (*DIVISIONS, "list", "table", "trailer")
WITH_ROLES = (*_TYPED, *_ELEMENT_ROLES, "head", "label")


def role_of(element: Element, name: str) -> Role | None:
    if name in _TYPED:
        return _ROLES.get("".join(filter(str.isalpha, element.get("type", "").lower())))
    if name in ("head", "label") and local_name(element.getparent()) == "sp":
        return "speaker"
    return _ELEMENT_ROLES.get(name)


def find_sections(root: Element) -> dict[Element, Section]:
    """For each division, and each poem that has a title."""
    divisions = list(descendants(root, *DIVISIONS))
    numbered = [division for division in divisions if division.get("n")]
    # The Deutsches Textarchiv gives the depth in `n`.
    alike = Counter((e.getparent(), e.get("n"), e.get("type")) for e in numbered)
    are_depths = all(e.get("n") == str(len(_divisions_around(e)) + 1) for e in numbered) and (
        max(alike.values(), default=0) > 1 or not any(e.get("type") for e in numbered)
    )
    poems = filter(is_poem, descendants(root, "lg"))
    sections = {e: _section(e, "" if are_depths else e.get("n", "")) for e in divisions}
    counts: Counter[tuple[Element, str]] = Counter()
    for division, section in sections.items():
        if (kind := division.get("type", "").lower()) in _COUNTED:
            counts[division.getparent(), kind] += 1
            if not (section.number or _has_head(division)):
                section.number = str(counts[division.getparent(), kind])
                section.name = f"{kind.capitalize()} {section.number}"
    return sections | {poem: _section(poem, poem.get("n", "")) for poem in poems}


def is_poem(group: Element) -> bool:
    """Whether an `lg` is a work with a title, and not a stanza or a quotation."""
    return _has_head(group) and not lies_in(group, "lg", "sp", "quote", "p", "epigraph")


def _section(element: Element, number: str) -> Section:
    kinds = (element.get(key, "") for key in ("unit", "type", "subtype"))
    kind = next((kind for kind in kinds if kind and kind.lower() not in _GENERAL), "")
    number = number.strip().rstrip(".")
    if number.startswith("urn:"):
        number = ""
    is_name = len(number) > _LONGEST_NUMBER or (number.isalpha() and number.strip("IVXLCivxlc")[1:])
    if is_name:
        return Section(name=number)
    kind = kind.replace("_", " ").capitalize()
    if number:
        is_unit = "unit" in element.attrib or element.get("type") == "textpart"
        is_unit &= kind.lower() not in (*_COUNTED, "volume", "part")
        return Section(number=number, name=f"{kind} {number}".strip(), is_unit=is_unit)
    return Section(name=kind if kind.lower() in OUTER_PARTS | _ROLES.keys() else "")


def _has_head(element: Element) -> bool:
    return next(children(element, "head"), None) is not None


def milestone_section(milestone: Element) -> Section | None:
    """The division that it opens, if it is a numbered one."""
    unit = milestone.get("unit", "").lower()
    is_other = unit in (*_PAGE_UNITS, *_LINE_UNITS, "column", "card") or ":" in unit
    return None if is_other or not milestone.get("n") else _section(milestone, milestone.get("n"))


def _divisions_around(element: Element) -> list[Element]:
    return list(element.iterancestors(*_DIVISION_TAGS))


def find_pages(root: Element, witness: str | None) -> dict[Element, str | None]:
    breaks = [*descendants(root, "pb", SILENT_PAGE, "surface")]
    if not any(e.get("n") for e in breaks):
        breaks += [e for e in descendants(root, "milestone") if e.get("unit") in _PAGE_UNITS]
    return {e: e.get("n", "").strip() or _printed_page(e) for e in _of_one_edition(breaks, witness)}


def _printed_page(page_break: Element) -> str | None:
    for sibling in page_break.itersiblings():
        if local_name(sibling) not in ("fw", "lb"):
            break
        if sibling.get("type", "").lower().startswith("page"):
            return text_of(sibling).strip() or None
    return None


def _of_one_edition(breaks: list[Element], witness: str | None) -> list[Element]:
    """Those of the witness, else those that name no edition, else those of the first one."""
    editions = {e: pointers(e, "ed", "edRef", "wit") or [""] for e in breaks}
    named = [name for e in breaks if e.get("n") for name in editions[e]]
    wanted = (witness.lstrip("#") if witness else "", "", *named[:1])
    chosen = next((name for name in wanted if name in named), "")
    return [element for element in breaks if chosen in editions[element]]


def find_lines(root: Element, witness: str | None) -> dict[Element, LineNumber | None]:
    """Verses if they are numbered, else the lines of the page, else verses as they are counted."""
    verses = _in_text(list(descendants(root, "l")))
    others = [
        element
        for element in descendants(root, "milestone", "ab", "seg")
        if element.get("n")
        and (local_name(element) == "ab" or element.get("unit", element.get("type")) in _LINE_UNITS)
    ]
    breaks = list(descendants(root, "lb", "line"))
    breaks = breaks if any(element.get("n") for element in breaks) else []
    breaks = _of_one_edition(_in_text(breaks), witness)
    found: dict[Element, LineNumber | None] = {}
    if any(verse.get("n") for verse in verses):
        found = _numbered_verses(verses) | _numbered([e for e in breaks if not lies_in(e, "l")])
    elif breaks:
        found = _numbered(breaks)
    elif not others:
        found = _counted(verses)
    return found | {e: LineNumber(e.get("n")) for e in _of_one_edition(_in_text(others), witness)}


def _in_text(elements: list[Element]) -> list[Element]:
    return [e for e in elements if next(e.iterancestors("{*}note", UNREAD), None) is None]


def _by_division(lines: list[Element]) -> dict[Element, list[Element]]:
    groups = defaultdict(list)
    for line in lines:
        groups[next(line.iterancestors(*_DIVISION_TAGS, "{*}body"), None)].append(line)
    return groups


def _numbered(lines: list[Element]) -> dict[Element, LineNumber | None]:
    found: dict[Element, LineNumber | None] = {}
    for group in _by_division(lines).values():
        numbers = count_on([e.get("n") for e in group], [_is_shared(e) for e in group])
        for line, number in zip(group, numbers, strict=True):
            of_page = local_name(line) != "l" and not lies_in(line, "sp", "l")
            found[line] = LineNumber(number, of_page) if number else None
    return found


def _numbered_verses(verses: list[Element]) -> dict[Element, LineNumber | None]:
    """A scene may be too short to have a printed number."""
    found = _numbered(verses)
    firsts = [line for group in _by_division(verses).values() if (line := found[group[0]])]
    if all(line.number == "1" for line in firsts):
        return found | _counted([verse for verse in verses if not found[verse]])
    return found


def _counted(verses: list[Element]) -> dict[Element, LineNumber | None]:
    """Only where a division is all verse, since the lines of prose cannot be counted."""
    found: dict[Element, LineNumber | None] = {}
    is_titled = cache(_has_head)
    for division, group in _by_division(verses).items():
        prose = () if division is None else descendants(division, "p", "ab")
        if all(lies_in(paragraph, "note", "stage", "argument") for paragraph in prose):
            counts: Counter[Element] = Counter()
            for verse in (verse for verse in group if not lies_in(verse, "epigraph")):
                poem = next(filter(is_titled, verse.iterancestors("{*}lg")), None)
                counts[poem] += not _is_shared(verse)
                found[verse] = LineNumber(str(counts[poem] or 1))
    return found


def _is_shared(line: Element) -> bool:
    """It is the rest of a line that another speaker began."""
    return line.get("part") in ("M", "F") or "prev" in line.attrib
