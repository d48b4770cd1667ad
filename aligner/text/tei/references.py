"""Marks the divisions, pages, lines, roles and emphasis of a TEI text, as the walk meets them."""

from collections.abc import Mapping
from typing import Any

from aligner.settings.sections import Reading
from aligner.text.blocks import MarkKind, Section
from aligner.text.flow import Flow
from aligner.text.markup import Element, descendants
from aligner.text.tei import numbering
from aligner.text.tei.rendition import stress
from aligner.text.tei.spans import id_of

Marked = dict[MarkKind, Any]

# What these mark holds for the text after them.
_MILESTONES = ("lb", "pb", "cb", "milestone", "anchor")
# Of units that lie within each other.
_MOST_UNITS = 10


class References:
    def __init__(
        self,
        root: Element,
        reading: Reading,
        ids: Mapping[str, Element],
        citations: Mapping[Element, str],
        lines: Mapping[Element, object],
    ) -> None:
        self._ids = ids
        self._sections = numbering.find_sections(root)
        self._pages = numbering.find_pages(root, reading.witness)
        self._marks: dict[Element, Marked] = {}
        given: dict[MarkKind, Mapping[Element, object]] = {
            "page": self._pages,
            "line": lines,
            "citation": citations,
            "paragraph": {p: p.get("n") for p in descendants(root, "p") if p.get("n")},
        }
        for kind, values in given.items():
            for element, value in values.items():
                self._marks.setdefault(element, {})[kind] = value
        # Most elements of a tokenised text are none of these.
        self._notable = {
            *self._marks,
            *self._sections,
            *descendants(root, *numbering.WITH_ROLES, "hi", "emph", "milestone", "l", "seg"),
            *(e for key in ("rend", "rendition", "style") for e in root.xpath(f"//*[@{key}]")),
        }
        self._stresses: dict[tuple[str | None, ...], bool | None] = {}
        # The divisions that milestones have opened, by their unit.
        self._milestones: dict[str, Section] = {}
        self._divisions: tuple[Section, ...] = ()

    def enter(self, element: Element, name: str, flow: Flow) -> Marked | None:
        """Returns what `leave` must restore."""
        if element not in self._notable:
            return None
        marks = self._marks.get(element)
        if role := numbering.role_of(element, name):
            marks = {**(marks or {}), "role": role}
        if (stressed := self._stress(element, name)) is not None:
            marks = {**(marks or {}), "emphasis": stressed}
        if element in self._sections and not flow.note:
            self._divisions, self._milestones = (*self._divisions, self._sections[element]), {}
            marks = {"line": None, **(marks or {}), "divisions": self._divisions}
        elif name == "milestone" and not flow.note:
            self._pass_milestone(element, flow)
        elif name in ("l", "seg") and (own := id_of(element)) and _is_unit(element, name):
            marks = {**(marks or {}), "id": own}
        if not marks:
            return None
        outer = {kind: flow.mark(kind, value) for kind, value in marks.items()}
        lasting = ("page", "line", "citation") if name in _MILESTONES else ("page",)
        return {kind: value for kind, value in outer.items() if kind not in lasting}

    def leave(self, outer: Marked, flow: Flow) -> None:
        if "divisions" in outer:
            self._divisions, self._milestones = self._divisions[:-1], {}
            outer["divisions"] = self._divisions
        for kind, value in outer.items():
            flow.mark(kind, value)

    def skip(self, element: Element, flow: Flow) -> None:
        """The text may begin on a page that starts in what is not read."""
        for page in [e for e in descendants(element, "pb") if e in self._pages][-1:]:
            flow.mark("page", self._pages[page])

    def _stress(self, element: Element, name: str) -> bool | None:
        get = element.get
        key = name, get("rend"), get("rendition"), get("style")
        if key not in self._stresses:
            self._stresses[key] = stress(element, self._ids)
        return self._stresses[key]

    def _pass_milestone(self, milestone: Element, flow: Flow) -> None:
        unit, section = milestone.get("unit", ""), numbering.milestone_section(milestone)
        ends = milestone.get("type") == "end"
        if section or (ends and unit in self._milestones):
            while unit in self._milestones:
                self._milestones.popitem()
            if section and not ends and len(self._milestones) < _MOST_UNITS:
                self._milestones[unit] = section
            flow.mark("divisions", (*self._divisions, *self._milestones.values()))


def _is_unit(element: Element, name: str) -> bool:
    """A verse that runs on, or the later part of a paragraph that was joined to its first."""
    return name == "l" or element.get("type") in ("fragment", "verse", "sentence")
