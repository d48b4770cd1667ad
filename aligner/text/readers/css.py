"""Which classes and ids a page's style sheets hide, and which they set in italics."""

import re
from collections.abc import Iterator
from functools import lru_cache

from aligner.text.visibility import hides, stress_of

_SIMPLE = re.compile(r"(?:[a-z]\w*)?([.#][\w-]+)")


# The chapters of a book share their sheets.
@lru_cache(maxsize=8)
def hidden_selectors(sheets: tuple[str, ...]) -> frozenset[str]:
    """Simple selectors alone, and none that any rule may show again: in doubt, text is read."""
    css = "\n".join(sheets)
    if not hides(css.replace("{", ";")):
        return frozenset()
    hidden: set[str] = set()
    shown: set[str] = set()
    for selectors, declarations, conditional in _rules(css):
        if not hides(declarations):
            if re.search("display|visibility", declarations):
                shown.update(_SIMPLE.findall(selectors))
        elif not conditional:
            hidden.update(map(str.strip, selectors.split(",")))
    return frozenset(
        selector
        for selector in hidden
        if (simple := _SIMPLE.fullmatch(selector)) and simple[1] not in shown
    )


@lru_cache(maxsize=8)
def stressing_selectors(sheets: tuple[str, ...]) -> frozenset[str]:
    css = "\n".join(sheets)
    return frozenset(
        selector
        for selectors, declarations, conditional in (_rules(css) if stress_of(css) else ())
        if stress_of(declarations) and not conditional
        for selector in map(str.strip, selectors.split(","))
        if _SIMPLE.fullmatch(selector)
    )


def _rules(css: str, *, conditional: bool = False) -> Iterator[tuple[str, str, bool]]:
    import tinycss2

    for rule in tinycss2.parse_stylesheet(css, skip_comments=True):
        if rule.type == "qualified-rule":
            yield tinycss2.serialize(rule.prelude), tinycss2.serialize(rule.content), conditional
        elif rule.type == "at-rule" and rule.content and not conditional:
            yield from _rules(tinycss2.serialize(rule.content), conditional=True)
