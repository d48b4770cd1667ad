"""The numbers that Word prints before the paragraphs of a list, such as "2.1" or "Chapter 3"."""

import re
from collections import defaultdict

from aligner.text.markup import Element, children, descendants, local_name
from aligner.text.readers.word_numbers import spell
from aligner.text.readers.word_styles import Properties, attribute, child, is_on

_LEVELS = 9
_PLACEHOLDER = re.compile(r"%([1-9])")


class ListNumbers:
    """Counts the paragraphs of the lists in `numbering.xml`, as it is told them in their order."""

    def __init__(self, root: Element | None) -> None:
        entries = [] if root is None else list(root)
        definitions = [entry for entry in entries if local_name(entry) == "abstractNum"]
        by_id = {attribute(one, "abstractNumId"): one for one in definitions}
        by_style = {attribute(child(one, "styleLink")): one for one in definitions}
        # By `numId`. Lists with one definition count on together.
        self._lists: dict[str | None, tuple[Element, dict[int, Element]]] = {}
        # By `numId` and level: the number of its first paragraph, where it starts anew.
        self._restarts: dict[tuple[str | None, int], int] = {}
        self._counts: defaultdict[Element, dict[int, int]] = defaultdict(dict)
        for entry in (entry for entry in entries if local_name(entry) == "num"):
            definition = by_id.get(attribute(child(entry, "abstractNumId")))
            if style := attribute(child(definition, "numStyleLink")):
                definition = by_style.get(style)
            if definition is not None:
                self._add_list(entry, definition)

    def _add_list(self, entry: Element, definition: Element) -> None:
        key = attribute(entry, "numId")
        levels = [*descendants(definition, "lvl"), *descendants(entry, "lvl")]
        self._lists[key] = definition, {_integer(level, "ilvl"): level for level in levels}
        for override in children(entry, "lvlOverride"):
            if (start := child(override, "startOverride")) is not None:
                self._restarts[key, _integer(override, "ilvl")] = _integer(start)

    def count(self, paragraph: Properties) -> str:
        """Returns what is printed before it. A bullet is nothing."""
        key = attribute(paragraph.get("numId"))
        if key not in self._lists:
            return ""
        definition, levels = self._lists[key]
        depth = _depth(paragraph, levels)
        if depth not in levels:
            return ""
        counts = self._counts[definition]
        onward = counts[depth] + 1 if depth in counts else _integer(child(levels[depth], "start"))
        counts[depth] = self._restarts.pop((key, depth), onward)
        for inner in range(depth + 1, _LEVELS):
            if depth < _integer(child(levels.get(inner), "lvlRestart"), default=inner):
                counts.pop(inner, None)
        return _label(levels, depth, counts)


def _depth(paragraph: Properties, levels: dict[int, Element]) -> int:
    """A paragraph that names no level has the one that names its style."""
    style = attribute(paragraph.get("pStyle"))
    own = (n for n, level in levels.items() if style and attribute(child(level, "pStyle")) == style)
    return _integer(paragraph.get("ilvl"), default=next(own, 0))


def _label(levels: dict[int, Element], depth: int, counts: dict[int, int]) -> str:
    def number(placeholder: re.Match[str]) -> str:
        level = levels.get(outer := int(placeholder[1]) - 1)
        style = attribute(child(level, "numFmt")) or "decimal"
        count = counts.setdefault(outer, _integer(child(level, "start")))
        in_digits = is_on(child(levels[depth], "isLgl"))
        return "" if style == "none" else str(count) if in_digits else spell(count, style)

    if attribute(child(levels[depth], "numFmt")) == "bullet":
        return ""
    return _PLACEHOLDER.sub(number, attribute(child(levels[depth], "lvlText")) or "").strip()


def _integer(element: Element | None, name: str = "val", default: int = 0) -> int:
    value = attribute(element, name) or ""
    return int(value) if value.isdecimal() else default
