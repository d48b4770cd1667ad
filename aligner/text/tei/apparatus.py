"""Leaves one reading of each entry of a TEI critical apparatus in the tree."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from copy import deepcopy
from functools import cached_property
from typing import Any

from lxml import etree

from aligner.core.errors import InputError
from aligner.text.markup import Element, children, descendants, lies_in, local_name, text_of
from aligner.text.tei.moves import put_after
from aligner.text.tei.origins import lend_place, move_text
from aligner.text.tei.spans import UNREAD, Point, Span, erase, id_of, pointed_at, pointers, whole

_READINGS = ("lem", "rdg", "rdgGrp")
# A lemma is looked for in at most so many lines or paragraphs, of at most so many characters.
_MOST_PLACES, _LONGEST_PLACE = 9, 5_000
_BREAKS_OFF, _RESUMES = ("witEnd", "lacunaStart"), ("witStart", "lacunaEnd")


class Apparatus:
    def __init__(
        self, root: Element, ids: Mapping[str, Element], witness: str | None, name: str
    ) -> None:
        self._root, self._ids, self._witness = root, ids, witness
        self._sigla = {witness.lstrip("#")} if witness else set()
        declared = {id_of(element): element for element in descendants(root, "witness")}
        cited = [s for reading in descendants(root, *_READINGS) for s in _sigla_of(reading)]
        known = list(dict.fromkeys(filter(None, [*cited, *declared])))
        if known and not self._sigla <= set(known):
            raise InputError(f"{name} has no witness {witness}. Choose from {', '.join(known)}.")
        # Where an entry has no lemma, following one witness throughout gives a text that existed.
        self._sigla = self._sigla or set(cited[:1])
        for siglum in self._sigla & declared.keys():
            groups = declared[siglum].iterancestors("{*}listWit", "{*}witness")
            self._sigla |= set(filter(None, map(id_of, groups)))
        self._sizes: dict[Element, int] = {}
        self._by_location = any(
            encoding.get("method") == "location-referenced"
            for encoding in descendants(root, "variantEncoding")
        )

    def apply(self) -> list[str]:
        """Returns the warnings."""
        replacements: list[tuple[Span, Element]] = []
        unplaced = []
        for entry in list(descendants(self._root, "app")):
            chosen = self._choose(entry)
            if self._stands_beside(entry):
                if chosen is not None and self._differs(chosen):
                    if span := self._lemma_span(entry):
                        replacements.append((span, chosen))
                    else:
                        unplaced.append(entry.sourceline)
                chosen = None
            for reading, _ in _readings(entry, []):
                if reading is not chosen:
                    reading.tag = UNREAD
        self._replace(replacements)
        erase(self._root, list(self._lacunae()) if self._witness else [])
        return [
            f"has readings of {self._witness} that point at no words of the text, first in line "
            f"{line}. The base text was read there. Give them from and to."
            for line in unplaced[:1]
        ]

    def _choose(self, entry: Element) -> Element | None:
        readings = list(_readings(entry, []))
        attested = [reading for reading, sigla in readings if not self._sigla.isdisjoint(sigla)]
        lemmas = [reading for reading, _ in readings if local_name(reading) == "lem"]
        anonymous = [reading for reading, sigla in readings if not sigla]
        ranked = attested + lemmas if self._witness else lemmas + attested
        return next(iter(ranked + anonymous), None)

    def _differs(self, reading: Element) -> bool:
        return bool(self._witness) and local_name(reading) == "rdg" and self._concerns(reading)

    def _concerns(self, element: Element) -> bool:
        owners = [element, *element.iterancestors()]
        return not self._sigla.isdisjoint(next(filter(None, map(_sigla_of, owners)), []))

    def _stands_beside(self, entry: Element) -> bool:
        """Whether the text has its own wording, so that the lemma only repeats it."""
        if lies_in(entry, "note", *_READINGS):
            return False
        listed = any(
            local_name(ancestor) in ("listApp", "standOff") or ancestor.get("type") == "apparatus"
            for ancestor in entry.iterancestors()
        )
        apart = local_name(entry.getparent()).startswith(("div", "body", "back", "lg", "sp"))
        located = "loc" in entry.attrib and (apart or len(list(_readings(entry, []))) == 1)
        return listed or self._by_location or "from" in entry.attrib or located

    def _lemma_span(self, entry: Element) -> Span | None:
        starts, ends = (pointed_at(entry, self._ids, key) for key in ("from", "to"))
        if not starts:
            return self._find_lemma(entry)
        start = starts[0]
        if not ends and "to" not in entry.attrib:
            if len(start) or start.text:
                return self._find_lemma(entry, start) or whole(start)
            # The entry itself marks the end, if it stands in the text.
            ends = [] if lies_in(entry, "listApp", "standOff", "back") else [entry]
        return (
            whole(start, ends[0]) if ends and self._order[start] <= self._order[ends[0]] else None
        )

    def _find_lemma(self, entry: Element, place: Element | None = None) -> Span | None:
        """Its words, if they stand just once in the line or paragraph that the entry names."""
        lemma = "".join(lem.text or "" for lem in children(entry, "lem")).split()
        pattern = re.compile(r"(?<!\w)" + r"\s+".join(map(re.escape, lemma)) + r"(?!\w)")

        def matches(elements: list[Element]) -> list[tuple[Any, re.Match[str]]]:
            return [
                (text, match)
                for element in filter(self._is_short, elements if lemma else ())
                for text in element.xpath(".//text()[not(ancestor::*[local-name() = 'app'])]")
                for match in pattern.finditer(text)
            ]

        choices = self._places_named(entry) if place is None else [[place]]
        found = next(filter(None, map(matches, choices)), [])
        if len(found) != 1:
            return None
        (text, match), words = found[0], etree.Element("seg")
        owner = text.getparent()
        if text.is_tail:
            put_after(owner, words)
            move_text(words, "tail", owner, "tail")
        else:
            owner.insert(0, words)
        move_text(owner, "tail" if text.is_tail else "text", words, "text", match.start())
        move_text(words, "text", words, "tail", len(match[0]))
        return whole(words)

    def _places_named(self, entry: Element) -> Iterator[list[Element]]:
        """Those in the entry's own division first, since each poem may have a line 5."""
        key = entry.get("loc", "").lstrip("#")
        if (self._root, key) not in self._numbered:
            yield [entry.getparent()]
        for holder in entry.iterancestors():
            if len(named := self._numbered.get((holder, key), [])) <= _MOST_PLACES:
                yield named

    def _is_short(self, element: Element) -> bool:
        """Searching a whole chapter for each of its entries would take quadratic time."""
        if element not in self._sizes:
            self._sizes[element] = len(text_of(element))
        holds_entries = local_name(element) in ("listApp", "body", "div")
        return self._sizes[element] < _LONGEST_PLACE and not holds_entries

    @cached_property
    def _order(self) -> dict[Element, int]:
        return {element: number for number, element in enumerate(self._root.iter())}

    @cached_property
    def _numbered(self) -> dict[tuple[Element, str], list[Element]]:
        """The lines and paragraphs, by each element around them and each name that they have."""
        found = defaultdict(list)
        for element in descendants(self._root, "l", "p", "ab", "s", "seg"):
            numbers = [e.get("n") for e in (element, *element.iterancestors()) if e.get("n")]
            paths = [".".join(numbers[:size][::-1]) for size in range(1, len(numbers) + 1)]
            for key in filter(None, [id_of(element), *(paths if element.get("n") else ())]):
                for holder in element.iterancestors():
                    found[holder, key].append(element)
        return found

    def _replace(self, replacements: list[tuple[Span, Element]]) -> None:
        """The readings go in last, since the lemmas of two entries may overlap."""
        readings = [deepcopy(reading) for _, reading in replacements]
        erase(self._root, [span for span, _ in replacements])
        for ((start, _), _), reading in zip(replacements, readings, strict=True):
            reading.tag, reading.tail = "rdg", None
            lend_place(start.element, reading)
            start.element.insert(0, reading)

    def _lacunae(self) -> Iterator[Span]:
        """Where the witness is not extant. One whose first mark is a start lacks the beginning."""
        lost: Point | None = None
        first = True
        for mark in list(descendants(self._root, *_BREAKS_OFF, *_RESUMES)):
            if not self._concerns(mark):
                continue
            if local_name(mark) in _BREAKS_OFF:
                lost = lost or Point("end", mark)
            elif lost or first:
                yield lost or Point("start", self._root), Point("start", mark)
                lost = None
            first, mark.tag = False, "space"
        if lost:
            yield lost, Point("end", self._root)


def _readings(group: Element, inherited: list[str]) -> Iterator[tuple[Element, list[str]]]:
    for child in list(children(group, *_READINGS)):
        sigla = _sigla_of(child) or inherited
        if local_name(child) == "rdgGrp":
            yield from _readings(child, sigla)
        else:
            yield child, sigla


def _sigla_of(reading: Element) -> list[str]:
    """From the attribute, or else as printed, in a `wit` inside the reading or after it."""
    if "wit" in reading.attrib or local_name(reading) not in _READINGS:
        return pointers(reading, "wit")
    near = [*reading, reading.getnext()] if local_name(reading) != "rdgGrp" else []
    printed = [text_of(e) for e in near if e is not None and local_name(e) == "wit"]
    return re.findall(r"[^\s,;.()\[\]]+", " ".join(printed))
