"""The letters that an empty `g` stands for."""

import unicodedata
from collections.abc import Mapping
from contextlib import suppress

from aligner.text.markup import Element, children, descendants, text_of
from aligner.text.tei.spans import pointed_at

_DIPLOMATIC = ("dipl", "exact", "facs", "unicode", "composed")
_EDITED = ("standard", "norm", "reg", "modern", "simplified")
# As the Text Creation Partnership writes them, with no declaration.
_LINE_ENDS = ("char:EOLhyphen", "char:EOLunhyphen")


def spell_glyphs(root: Element, ids: Mapping[str, Element], spelling: str) -> list[str]:
    """Returns the warnings."""
    wanted = _EDITED if spelling == "edited" else _DIPLOMATIC
    unknown = []
    for glyph in list(descendants(root, "g")):
        reference = glyph.get("ref") or glyph.get("type", "")
        if reference in _LINE_ENDS:
            glyph.tag = "lb"
            glyph.set("break", "no")
        elif not text_of(glyph).strip():
            letters = [_letters(found, wanted) for found in pointed_at(glyph, ids, "ref")]
            glyph.text = next(filter(None, letters), "\ufffd")
            unknown += [reference] if glyph.text == "\ufffd" else []
    names = ", ".join(list(dict.fromkeys(unknown))[:5])
    warning = f"has glyphs with no mapping ({names}), read as \ufffd. Map them in its charDecl."
    return [warning] if unknown else []


def _letters(declaration: Element, wanted: tuple[str, ...]) -> str:
    def rank(mapping: Element) -> tuple[bool, bool]:
        kind = mapping.get("type", "").lower()
        return kind == "pua", not kind.startswith(wanted)

    for mapping in sorted(children(declaration, "mapping"), key=rank):
        if letters := text_of(mapping).strip():
            with suppress(ValueError, OverflowError):
                return chr(int(letters[2:], 16)) if letters.startswith("U+") else letters
    for child in declaration:
        with suppress(KeyError):
            return unicodedata.lookup(child.get("value") or text_of(child).strip())
    return ""
