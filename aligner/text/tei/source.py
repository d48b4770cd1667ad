"""Where the atoms of an XML file (see `origins`) stand in its bytes. lxml does not tell."""

import codecs
import re
from bisect import bisect_right
from collections.abc import Iterable
from dataclasses import dataclass
from html.entities import html5
from itertools import pairwise
from typing import NamedTuple

from lxml import etree

from aligner.core.errors import InputError
from aligner.text.markup import Element, parse_xml
from aligner.text.tei.origins import SOLID, count_solid, origin_of, stamp

_QUOTED = r""""[^"]*"|'[^']*'"""
_TOKEN = re.compile(
    rf"""(?P<text> (?: [^<&]++ | <(?=[\s\d=]) | &(?!\#?[\w.:-]+;) )++ )
       | </[^>]*(?P<end>>)
       | <(?P<start>[^\s/>!?]+) (?: [^>"']++ | {_QUOTED} )*+ >
       | &(?P<reference>[^;]+);
       | <!\[CDATA\[(?P<cdata>.*?)\]\]>
       | <!--.*?--> | <\?.*?\?>
       | <!DOCTYPE (?: [^>\["']++ | {_QUOTED}
           | \[ (?: <!--.*?--> | <\?.*?\?> | {_QUOTED} | [^\]] )*+ \] )*+ >""",
    re.VERBOSE | re.DOTALL,
)
_DECLARED = re.compile(r"""<!ENTITY\s+([\w.-]+)\s+["']""")
_WIDE = ("utf-32-le", "utf-32-be", "utf-16-le", "utf-16-be")


@dataclass(eq=False, slots=True)
class Tag:
    """An element, with its offsets in the file's characters, and its atoms."""

    name: str
    parent: "Tag | None"
    start: int
    first_atom: int
    end: int = 0
    end_atom: int = 0
    # It is in the root's namespace, and no part of MathML or SVG.
    is_tei: bool = True


class Extent(NamedTuple):
    """The least that can be enclosed around an atom: a character, a reference, an element."""

    start: int
    end: int
    first_atom: int
    end_atom: int
    parent: Tag | None

    @classmethod
    def of(cls, tag: Tag) -> "Extent":
        return cls(tag.start, tag.end, tag.first_atom, tag.end_atom, tag.parent)


class _Run(NamedTuple):
    """Text in which each atom is a character."""

    extent: Extent


class Source:
    def __init__(self, data: bytes, location: str, root: Element, first_atom: int) -> None:
        """`root` is what the data was parsed into."""
        self.data, self.location, self.first_atom = data, location, first_atom
        self._encoding = _encoding(data, root)
        try:
            self._text = data.decode(self._encoding)
        except (LookupError, UnicodeError):
            raise self._unfit() from None
        self._firsts: list[int] = []
        self._parts: list[Tag | Extent | _Run] = []
        self._offsets: dict[_Run, list[int]] = {}
        self.end_atom = self._scan()
        if stamp(root, first_atom) != self.end_atom:
            raise self._unfit()
        namespace = etree.QName(root).namespace
        for element in root.xpath("//*[namespace-uri() != $own]", own=namespace or ""):
            part = self._part(origin_of(element, None).atom)
            if isinstance(part, Tag):
                part.is_tei = False

    def _part(self, atom: int) -> Tag | Extent | _Run:
        return self._parts[bisect_right(self._firsts, atom) - 1]

    def extent(self, atom: int) -> Extent:
        part = self._part(atom)
        if not isinstance(part, _Run):
            return Extent.of(part) if isinstance(part, Tag) else part
        start, end, first_atom, _, parent = part.extent
        if part not in self._offsets:
            self._offsets[part] = [
                found.start() for found in SOLID.finditer(self._text, start, end)
            ]
        offset = self._offsets[part][atom - first_atom]
        return Extent(offset, offset + 1, atom, atom + 1, parent)

    def with_insertions(self, insertions: Iterable[tuple[int, str]]) -> bytes:
        """They come in the order of their offsets. The file's own bytes are copied, not encoded."""
        pieces, expected, position = list[bytes](), list[str](), 0
        for (start, _), (end, markup) in pairwise([(0, ""), *insertions]):
            length = len(self._text[start:end].encode(self._encoding))
            pieces += self.data[position : position + length], markup.encode(self._encoding)
            expected += self._text[start:end], markup
            position += length
        written = b"".join([*pieces, self.data[position:]])
        if not written.decode(self._encoding, "replace").startswith("".join(expected)):
            raise self._unfit()
        return written

    def _scan(self) -> int:
        atom, parent, entities = self.first_atom, None, dict[str, int]()
        for token in _TOKEN.finditer(self._text):
            kind = token.lastgroup
            if kind == "start":
                tag = Tag(token[kind], parent, token.start(), atom, token.end(), atom + 1)
                entities = entities if parent else self._measure_entities(token)
                parent, count = parent if token[0].endswith("/>") else tag, 1
                self._parts.append(tag)
            elif parent is None or kind is None:
                continue
            elif kind == "end":
                parent.end, parent.end_atom, parent = token.end(), atom, parent.parent
                continue
            else:
                is_reference = kind == "reference"
                count = (
                    _atoms_in(token[kind], entities) if is_reference else count_solid(token[kind])
                )
                if not count:
                    continue
                part = Extent(*token.span(), atom, atom + count, parent)
                self._parts.append(_Run(part) if kind == "text" else part)
            self._firsts.append(atom)
            atom += count
        return atom

    def _measure_entities(self, root: re.Match[str]) -> dict[str, int]:
        """The atoms of each that the file declares and uses, as the parser expands it."""
        declared = set(_DECLARED.findall(self._text, 0, root.start()))
        used = (
            set(re.findall(r"&([\w.-]+);", _without_asides(self._text[root.end() :])))
            if declared
            else set()
        )
        names = sorted(declared & used)
        if not names:
            return {}
        # In a header, an entity that takes text from outside the file is no error.
        samples = "".join(f"<teiHeader>&{name};</teiHeader>" for name in names)
        probe = f"{self._text[: root.end()]}{samples}</{root['start']}>".encode(self._encoding)
        expanded = parse_xml(probe, self.location)
        return {name: stamp(sample) - 1 for name, sample in zip(names, expanded, strict=True)}

    def _unfit(self) -> InputError:
        return InputError(
            f"{self.location} cannot be given anchors without a change to its other bytes. "
            "Save it as well-formed XML in UTF-8."
        )


def _without_asides(text: str) -> str:
    return re.sub(r"(?s)<!--.*?-->|<!\[CDATA\[.*?\]\]>", "", text)


def _atoms_in(reference: str, entities: dict[str, int]) -> int:
    if reference.startswith("#"):
        is_hex = reference[1] == "x"
        return count_solid(chr(int(reference[2:], 16) if is_hex else int(reference[1:])))
    return entities.get(reference, count_solid(html5.get(f"{reference};")))


def _encoding(data: bytes, root: Element) -> str:
    """One that leaves a byte order mark in the text."""
    for encoding in _WIDE:
        if data.startswith(("\ufeff".encode(encoding), "<".encode(encoding))):
            return encoding
    declared = root.getroottree().docinfo.encoding
    return "utf-8" if data.startswith(codecs.BOM_UTF8) or not declared else declared
