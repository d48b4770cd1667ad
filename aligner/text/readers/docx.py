"""Word documents (ECMA-376), with tracked changes accepted."""

import re
from collections.abc import Callable
from email import message_from_bytes, policy
from itertools import groupby

from lxml import etree

from aligner.core.files import decode_text
from aligner.settings.sections import Reading
from aligner.text.blocks import FORCED_BREAK, LINE_BREAK, Block, Call, Content, Note
from aligner.text.flow import Flow
from aligner.text.markup import Element, children, descendants, local_name
from aligner.text.readers.archives import Archive, linked, opened
from aligner.text.readers.plain import read_running
from aligner.text.readers.word_numbers import has_own_mark, note_numbers, page_starts
from aligner.text.readers.word_outline import ListNumbers
from aligner.text.readers.word_styles import (
    Properties,
    Styles,
    attribute,
    child,
    heading_level,
    is_on,
    is_stressed,
    own_properties,
    role_of,
    style_name,
)
from aligner.text.seams import Seam
from aligner.text.visibility import is_label, stands_for_text

_CHARACTERS = {
    "tab": " ",
    "ptab": " ",
    "cr": FORCED_BREAK,
    "noBreakHyphen": "\u2011",
    "softHyphen": "\u00ad",
}
_DROPPED = "del moveFrom rt pPr rPr sdtPr tblPr trPr tcPr sectPr"
# Word allows no more.
_DEEPEST_FIELD = 20
_NOTE_MARK = re.compile(r"(?i)(?:foot|end)note ?reference")
# Word's phonetic guide keeps the base text in a field's instruction: EQ \o(\s\up 9(guide),base)
_GUIDED = re.compile(r"\s*EQ\b.*\\s\\(?:up|do) ?\d*\(.*\)[,;](.*)\)\s*")
# The Symbol font, from A to z.
_SYMBOLS = dict(enumerate("ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_‾αβχδεφγηιϕκλμνοπθρστυϖωξψζ", 0x41))
_SYMBOLS |= dict(enumerate("′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…", 0xA2))
# What an equation's structure shows before, between and after its parts, unless it names others.
_STRUCTURES = {
    "f": ("", "/", ""),
    "d": ("(", "|", ")"),
    "rad": ("√", "", ""),
    "nary": ("∫", " ", ""),
}
_STRUCTURES |= dict.fromkeys(("func", "eqArr", "m", "mr"), ("", " ", ""))


def read_docx(data: bytes, name: str, reading: Reading, *, embedded: bool = False) -> Content:
    with opened(data, name, "a Word document") as archive:
        main = _related(archive, "").get("officeDocument", "word/document.xml")
        walk = _Walk(archive, main, reading, embedded=embedded)
        return Content(walk.read(), None, tuple(archive.warnings))


def _related(archive: Archive, part: str) -> dict[str, str]:
    """The parts that this one refers to, by the relation's id and by its kind."""
    listing = linked(part, f"_rels/{part.rpartition('/')[2]}.rels")
    return {
        key: linked(part, relation.get("Target", ""))
        for relation in (archive.xml(listing) if listing in archive else ())
        for key in (relation.get("Id", ""), relation.get("Type", "").rpartition("/")[2])
    }


class _Walk:
    def __init__(self, archive: Archive, main: str, reading: Reading, *, embedded: bool) -> None:
        self._archive, self._reading, self._embedded = archive, reading, embedded
        self._root, self._parts = archive.xml(main), _related(archive, main)
        self._styles = Styles(self._part("styles"))
        self._flow = Flow(reading)
        self._flows = [self._flow]
        self._list_numbers = ListNumbers(self._part("numbering"))
        summary = archive.xml("docProps/app.xml") if "docProps/app.xml" in archive else None
        self._pages = page_starts(self._root, summary)
        self._note_numbers = note_numbers(self._root, self._part("settings"), self._pages)
        self._unread_notes = {
            (kind, attribute(note, "id")): note
            for kind in ("footnote", "endnote")
            if (part := self._part(f"{kind}s")) is not None
            for note in children(part, kind)
        }
        self._paragraph: Properties = {}
        self._boxes: list[Element] = []
        # The instruction of each open field, and whether its result has begun.
        self._fields: list[tuple[str, bool]] = []
        self._mark_follows = False
        rules: dict[str, Callable[[Element], None]] = {
            "p": self._read_paragraph,
            "r": self._run,
            "t": self._text,
            "br": self._break,
            "body lastRenderedPageBreak": self._page,
            "sym": self._symbol,
            "tr tc": self._cell,
            "fldChar instrText": self._field,
            "footnoteReference endnoteReference": self._note,
            "AlternateContent": self._alternatives,
            "txbxContent": lambda box: self._boxes.append(box),
            "docPr": self._picture,
            "relIds chart": self._drawing,
            "textpath": lambda art: self._write(f" {art.get('string', '')} "),
            "altChunk": self._chunk,
            "oMathPara": self._displayed,
            " ".join(_STRUCTURES): self._structure,
            " ".join(_CHARACTERS): lambda sign: self._write(_CHARACTERS[local_name(sign)]),
            _DROPPED: lambda element: None,
        }
        self._rules = {name: rule for names, rule in rules.items() for name in names.split()}

    def read(self) -> list[Block]:
        self._inside(self._root)
        return [block for flow in self._flows for block in flow.finish()]

    def _part(self, kind: str) -> Element | None:
        path = self._parts.get(kind, f"word/{kind}.xml")
        return self._archive.xml(path) if path in self._archive else None

    def _inside(self, element: Element) -> None:
        """An element with no rule gives the text inside it."""
        for inner in element:
            self._rules.get(local_name(inner), self._inside)(inner)

    def _write(self, text: str | None) -> None:
        if all(in_result for _, in_result in self._fields):
            self._flow.write(text)

    def _text(self, element: Element) -> None:
        is_mark, self._mark_follows = self._mark_follows, False
        is_mark |= any("NOTEREF" in code and "\\f" in code for code, _ in self._fields)
        if not (is_mark and is_label(element.text or "")):
            self._write(element.text)

    def _read_paragraph(self, element: Element) -> None:
        outer, self._paragraph = self._paragraph, self._styles.properties(element)
        own = self._paragraph
        self._flow.mark("role", role_of(own))
        seam = Seam.WALL if "numPr" in own else Seam.PARAGRAPH
        if _runs_into_next(own):
            self._inside(element)
        else:
            self._flow.part(seam)
            self._flow.level = heading_level(own)
            self._flow.heading = self._flow.level is not None
            self._number(own)
            self._inside(element)
            self._flow.end_block(seam)
            self._flow.heading, self._flow.level = False, None
        # An instruction that never ends must not swallow the rest of the document.
        self._fields = [field for field in self._fields if field[1]]
        self._paragraph = outer
        boxes, self._boxes = self._boxes, []
        for box in boxes:
            with self._flow.block():
                self._inside(box)

    def _number(self, paragraph: Properties) -> None:
        """A heading's is part of it. That of a list's item is left out, as it is in HTML."""
        number = self._list_numbers.count(paragraph)
        if number and self._flow.heading and not is_on(paragraph.get("vanish")):
            looks = paragraph | own_properties(paragraph.get("rPr"))
            self._flow.mark("emphasis", is_stressed(looks) or None)
            self._write(f"{number} ")

    def _run(self, element: Element) -> None:
        own = self._styles.properties(element)
        if is_on(own.get("vanish", self._paragraph.get("vanish"))):
            for part in children(element, "fldChar"):
                self._field(part)
            return
        if own and _NOTE_MARK.fullmatch(style_name(own)) and child(element, "t") is not None:
            self._mark_follows = True
        self._flow.mark("emphasis", is_stressed(self._paragraph | own) or None)
        self._inside(element)

    def _page(self, element: Element) -> None:
        if element in self._pages:
            self._flow.mark("page", self._pages[element])
        self._inside(element)

    def _break(self, element: Element) -> None:
        self._write(
            LINE_BREAK if attribute(element, "type") in ("page", "column") else FORCED_BREAK
        )

    def _symbol(self, element: Element) -> None:
        code = int(attribute(element, "char") or "FFFD", 16)
        if attribute(element, "font") == "Symbol" and (
            code & 0xFF < 0x41 or code & 0xFF in _SYMBOLS
        ):
            code = ord(_SYMBOLS.get(code & 0xFF, chr(code & 0xFF)))
        if not self._mark_follows:
            self._write(chr(code))
        self._mark_follows = False

    def _cell(self, element: Element) -> None:
        own = child(element, f"{local_name(element)}Pr")
        if child(own, "del") is None and child(own, "cellDel") is None:
            with self._flow.block():
                self._inside(element)

    def _field(self, element: Element) -> None:
        kind = attribute(element, "fldCharType")
        if kind == "begin":
            self._fields = [*self._fields[-_DEEPEST_FIELD:], ("", False)]
        elif self._fields:
            code, in_result = self._fields.pop()
            if kind != "end":
                self._fields.append(
                    ((code + (element.text or ""))[:500], in_result or kind == "separate")
                )
            elif not in_result and (guided := _GUIDED.fullmatch(code)):
                self._write(guided[1])

    def _note(self, reference: Element) -> None:
        kind = local_name(reference).removesuffix("Reference")
        note = self._unread_notes.pop((kind, attribute(reference, "id")), None)
        if note is not None:
            outer = self._flow, self._fields, self._boxes
            flow = Flow(self._reading, note=Note(self._note_numbers.get(reference), kind))
            self._flow.call(Call(flow.note))
            self._flows.append(flow)
            self._flow, self._fields, self._boxes = flow, [], []
            self._inside(note)
            self._flow, self._fields, self._boxes = outer
        self._mark_follows = has_own_mark(reference)

    def _alternatives(self, element: Element) -> None:
        """Each says the same, for another version of Word."""
        worded = (branch for branch in element if next(descendants(branch, "t"), None) is not None)
        for branch in [*worded, *element][:1]:
            self._inside(branch)

    def _picture(self, element: Element) -> None:
        description = element.get("descr", "").strip()
        run = next(element.iterancestors("{*}r"), element)
        beside = (run, run.getprevious(), run.getnext())
        in_line = local_name(element.getparent()) == "inline" and any(
            child(other, "t") is not None for other in beside
        )
        if stands_for_text(description, in_line=in_line):
            self._write(description)

    def _drawing(self, element: Element) -> None:
        """The words of SmartArt and the titles in a chart, which lie in parts of their own."""
        names = {etree.QName(key).localname: value for key, value in element.attrib.items()}
        path = self._parts.get(names.get("dm") or names.get("id", ""), "")
        if path in self._archive and not self._flow.note:
            holders = descendants(self._archive.xml(path), "t", "rich")
            self._boxes += [holder for holder in holders if child(holder, "p") is not None]

    def _displayed(self, element: Element) -> None:
        for equation in element:
            self._write(" ")
            self._inside(equation)
        self._write(" ")

    def _structure(self, element: Element) -> None:
        name = local_name(element)
        own = child(element, f"{name}Pr")
        before, between, after = _STRUCTURES[name]
        named = [attribute(child(own, key)) for key in ("begChr", "chr", "sepChr", "endChr")]
        self._write(next(sign for sign in (*named[:2], before) if sign is not None))
        for number, part in enumerate(part for part in element if part is not own and len(part)):
            self._write((named[2] or between) if number else "")
            self._rules.get(local_name(part), self._inside)(part)
        self._write(after if named[3] is None else named[3])

    def _chunk(self, element: Element) -> None:
        """A whole file, which Word converts when it opens the document."""
        path = self._parts.get(next(iter(element.attrib.values()), ""), "")
        blocks = None if self._embedded or path not in self._archive else self._convert(path)
        if blocks is None:
            self._archive.warn(path, "was not read. Open the document in Word and save it again.")
        for note, group in groupby(blocks or (), lambda block: block.note):
            flow = Flow(self._reading, note=note) if note else self._flow
            self._flows += [flow] if note else []
            for block in group:
                flow.copy(block)

    def _convert(self, path: str) -> list[Block] | None:
        from aligner.text.readers.html import parse_html, read_html

        data, name = self._archive.read(path), f"{path} in {self._archive.name}"
        if data.startswith(b"PK"):
            content = read_docx(data, name, self._reading, embedded=True)
            self._archive.warn(path, *content.warnings)
            return content.blocks
        if path.endswith(".txt"):
            return read_running(decode_text(data, name))
        if path.endswith((".mht", ".mhtml")):
            page = message_from_bytes(data, policy=policy.default).get_body(("html",))
            data = b"" if page is None else page.get_payload(decode=True)  # type: ignore[assignment]
        if not data or data.startswith(b"{\\rtf"):
            return None
        return read_html(parse_html(decode_text(data, name), name), self._reading).blocks


def _runs_into_next(paragraph: Properties) -> bool:
    """A drop capital does, and a paragraph whose end is deleted or hidden."""
    end = paragraph.get("rPr")
    gone = any(child(end, change) is not None for change in ("del", "moveFrom"))
    hidden = is_on(child(end, "vanish")) and child(end, "specVanish") is None
    return gone or hidden or attribute(paragraph.get("framePr"), "dropCap") in ("drop", "margin")
