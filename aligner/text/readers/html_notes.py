"""Finds the notes of HTML pages, each in a flow of its own, and the links that call them."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from urllib.parse import unquote

from aligner.settings.sections import Reading
from aligner.text.blocks import Call, Note
from aligner.text.flow import Flow
from aligner.text.markup import Element, local_name, text_of
from aligner.text.readers.archives import linked
from aligner.text.visibility import note_number

_TYPES = {
    **dict.fromkeys(("footnote", "footnotes"), "footnote"),
    **dict.fromkeys(("endnote", "endnotes", "rearnote", "rearnotes"), "endnote"),
    **dict.fromkeys(("sidenote", "marginnote", "marginalia"), "margin"),
}
NOTE_KINDS = frozenset(_TYPES)
_ITEMS = ("p", "li", "aside", "dt", "dd")
# The ids and links of pages that Word or LibreOffice has saved.
_EXPORTED = re.compile(
    r"(?P<footnote>(?:ftn|sdfootnote)\d+)|(?P<endnote>(?:edn|sdendnote)\d+)"
    r"|#(?P<noteref>_(?:ftn|edn)\d+|sd\w+note\d+sym)"
    r"|#(?P<backlink>_(?:ftn|edn)ref\d+|sd\w+note\d+anc)"
)


def implied_kinds(element: Element) -> set[str]:
    name = element.get("id", "") if local_name(element) == "div" else element.get("href", "")
    match = _EXPORTED.fullmatch(name)
    return {match.lastgroup} if match and match.lastgroup else set()


class Flows:
    def __init__(self, reading: Reading) -> None:
        self._reading = reading
        # The text's, and then the notes'.
        self.all = [Flow(reading)]
        self.current = self.all[0]
        # Of the page that is being read, within its book.
        self.path = ""
        self._called: set[str] = set()
        # The type of the list of notes that is being read.
        self._listed: str | None = None

    def call(self, link: Element, *, surely: bool = False) -> None:
        """If it is `surely` a call, what it points at is a note even with no markup of its own."""
        page, _, name = link.get("href", link.get("idref", "")).partition("#")
        if name:
            key = f"{linked(self.path, page) if page and self.path else self.path}#{unquote(name)}"
            self.current.call(Call(key, note_number(text_of(link))))
            if surely and not self.current.note:
                self._called.add(key)

    def remember(self, element: Element) -> None:
        """A call may point at any element of a note."""
        if self.current.note:
            self.current.note.keys += self._keys(element)

    def is_glued_number(self, element: Element, name: str) -> bool:
        """A note may open with its number, as a link back, and no space after it."""
        if name != "a" or not self.current.note or self.current.has_text:
            return False
        number = note_number(text_of(element))
        if not number or number.isalpha() or "#" not in element.get("href", ""):
            return False
        return bool(element.xpath("string(following::text()[1])")[:1].isalpha())

    def opens_note(self, element: Element, name: str, kinds: set[str], *, is_block: bool) -> bool:
        """Its markup says so, a call points at it, or it is an item of a list of notes."""
        if self.current.note and not self._listed:
            # The paragraphs of one note may each have its class.
            return bool(kinds & NOTE_KINDS) and (
                not is_block or ("id" in element.attrib and self.current.has_text)
            )
        if kinds & NOTE_KINDS:
            return True
        if self._listed:
            return name in _ITEMS or (name == "div" and "id" in element.attrib)
        if not self._called or name not in (*_ITEMS, "div"):
            return False
        # A division whose first paragraph is called may hold all the notes.
        first = [child for child in element[:1] if local_name(child) == "a"]
        return not self._called.isdisjoint(self._keys(element, *first))

    @contextmanager
    def note(
        self, element: Element, name: str, kinds: set[str], *, is_block: bool
    ) -> Iterator[None]:
        named = min(kinds & NOTE_KINDS, key=len, default="")
        kind = _TYPES.get(named) or self._listed or "footnote"
        note = Note(_own_number(element), kind, frozenset(kinds))
        outer, outer_list = self.current, self._listed
        if not self._continues(element, name, note):
            self.all.append(Flow(self._reading, note=note))
        if not (is_block or outer_list):
            outer.call(Call(note))
        self.current = self.all[-1]
        self._listed = kind if named.endswith("s") or _lists_notes(element) else None
        yield
        self.current, self._listed = outer, outer_list

    def _continues(self, element: Element, name: str, note: Note) -> bool:
        """Whether it is a further paragraph of the latest note in a list."""
        latest = self.all[-1].note
        if not self._listed or self.all[-1] is self.current or latest is None:
            return False
        is_labelled = note.number or self._keys(element, *element[:1])
        may_continue = name in ("p", "dd") and not is_labelled
        return may_continue and bool(latest.keys or latest.number)

    def _keys(self, *elements: Element) -> list[str]:
        names = (element.get(key) for element in elements for key in ("id", "name"))
        return [f"{self.path}#{name}" for name in names if name]


def _own_number(note: Element) -> str | None:
    """One that stands at its start, in brackets, before a stop, or in an element of its own."""
    first = "".join(text_of(note).split(maxsplit=1)[:1])
    is_set_off = not first.isalnum() or (len(note) and not (note.text or "").strip())
    number = note_number(first) if is_set_off else None
    return number if number and (first.startswith("[") or not number.isalpha()) else None


def _lists_notes(element: Element) -> bool:
    """Some converters give the class of one note to the list of them all."""
    return local_name(element) in ("ol", "ul") or element.find("{*}ol/{*}li[@id]") is not None
