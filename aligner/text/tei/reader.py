"""TEI P5: from the elements of one text to what a reader sees."""

import re
from collections.abc import Callable
from copy import copy

from aligner.core.errors import InputError
from aligner.settings.sections import Reading
from aligner.text.blocks import LINE_BREAK, NO_BREAK, PAGE_BREAK, Block, Content
from aligner.text.flow import Flow
from aligner.text.markup import (
    XML_ID,
    XML_LANG,
    Element,
    children,
    descendants,
    lies_in,
    local_name,
)
from aligner.text.splitting.word_lists import words
from aligner.text.tei.apparatus import Apparatus
from aligner.text.tei.tokens import Spacer, has_spaces

_HEADINGS = ("head", "speaker", "titlePart")
_BLOCKS = """p ab item cell lg div div1 div2 div3 div4 div5 div6 div7 text body front back list
    table row sp u opener closer salute signed dateline byline trailer argument epigraph
    postscript addrLine docImprint docEdition castItem listBibl zone surface"""
_DROPPED = """metamark figDesc teiHeader facsimile standOff index interp interpGrp spanGrp linkGrp
    binaryObject witDetail certainty fs meta"""
_RUNNING_TEXT = words("p ab l s head item cell note u byline dateline docImprint")
_SPELLINGS = {"edited": ("corr", "reg", "expan"), "diplomatic": ("sic", "orig", "abbr")}


def read_tei(root: Element, reading: Reading, name: str) -> Content:
    walk = _Walk(root, reading, name)
    walk.visit(root)
    return Content(walk.finish(), _language(root))


def _language(root: Element) -> str | None:
    """The root's xml:lang comes last, since it often describes the header."""
    body = next(descendants(root, "body"), root)
    chain = [body, *body.iterancestors()]
    marked = [element.get(XML_LANG) for element in chain if local_name(element) != "TEI"]
    listed = [
        language.get("ident")
        for element in chain
        for header in children(element, "teiHeader")
        for language in sorted(descendants(header, "language"), key=_usage, reverse=True)
    ]
    return next(filter(None, [*marked, *listed, *(e.get(XML_LANG) for e in chain)]), None)


def _usage(language: Element) -> int:
    share = language.get("usage", "")
    return int(share) if share.isdecimal() else 0


def _is_heading(element: Element) -> bool:
    return local_name(element) in _HEADINGS or bool(re.match(r"h\d\b", element.get("rend", "")))


def _id(element: Element) -> str | None:
    return element.get(XML_ID) or element.get("id")


class _Walk:
    def __init__(self, root: Element, reading: Reading, name: str) -> None:
        self._reading, self._name = reading, name
        self._flow = Flow()
        self._notes: list[Flow] = []
        self._continued_notes: dict[str, Flow] = {}
        self._apparatus = Apparatus(root, reading.witness, name)
        self._spacer = Spacer(has_spaces=has_spaces(root))
        self._in_token = False
        # The ends of the spans, deleted or not yet added, that the walk is inside.
        self._muted_until: set[str] = set()
        self._rules = self._make_rules(reading)

    def _make_rules(self, reading: Reading) -> dict[str, Callable[[Element], None]]:
        """An element with no rule is inline."""
        absent = "del" if reading.layer == "final" else "add"
        unwritten = "am" if reading.spelling == "edited" else "ex"
        rules: dict[str, Callable[[Element], None]] = {
            " ".join([_BLOCKS, *_HEADINGS]): self._block,
            "stage bibl label quote cit desc docAuthor docDate": self._block_or_inline,
            "front back": self._matter,
            "l line": self._line,
            "s": self._sentence,
            "w pc": self._token,
            "lb pb cb gb fw milestone space": self._break,
            "gap": self._gap,
            "figure": self._figure,
            "choice": self._choice,
            "app": self._entry,
            "subst": self._elements_only,
            "restore": self._restore,
            "note": self._note,
            f"{absent}Span": self._mute,
            "sourceDoc": self._transcription,
            " ".join([_DROPPED, absent, unwritten, *reading.drop]): self._skip,
        }
        return {name: rule for names, rule in rules.items() for name in names.split()}

    def finish(self) -> list[Block]:
        if self._muted_until:
            raise InputError(
                f"{self._name} has a span that ends at #{min(self._muted_until)}, but no such "
                "xml:id follows it. Add the anchor."
            )
        return [block for flow in (self._flow, *self._notes) for block in flow.finish()]

    def visit(self, element: Element) -> None:
        self._rules.get(local_name(element), self._inline)(element)
        if self._muted_until:
            self._muted_until -= {_id(inner) for inner in element.iter()}

    def _write(self, text: str | None) -> None:
        if text and not self._muted_until:
            self._flow.write(text)
            if not (self._in_token or text.isspace()):
                self._spacer.interrupt(text)

    def _inline(self, element: Element) -> None:
        self._write(element.text)
        for child in element:
            self.visit(child)
            self._write(child.tail)

    def _elements_only(self, element: Element) -> None:
        """White space between the children is indentation, even inside a word."""
        self._write((element.text or "").strip())
        for child in element:
            self.visit(child)
            self._write((child.tail or "").strip())

    def _skip(self, element: Element) -> None:
        pass

    def _block(self, element: Element) -> None:
        with self._flow.block(heading=_is_heading(element), xml_id=_id(element)):
            self._inline(element)
        self._spacer.end_block()

    def _block_or_inline(self, element: Element) -> None:
        (self._inline if lies_in(element, *_RUNNING_TEXT) else self._block)(element)

    def _matter(self, element: Element) -> None:
        embedded = lies_in(element, "floatingText")
        if embedded or self._reading.matter == "all":
            self._block(element)

    def _transcription(self, element: Element) -> None:
        """Beside a `text`, it would say everything twice."""
        if element.find("../{*}text") is None:
            self._block(element)

    def _line(self, element: Element) -> None:
        if local_name(element) == "l" and self._reading.verse == "lines":
            self._block(element)
        else:
            self._flow.write(LINE_BREAK)
            self._inline(element)
            self._flow.write(LINE_BREAK)

    def _sentence(self, element: Element) -> None:
        with self._flow.sentence(_id(element)):
            self._inline(element)

    def _token(self, element: Element) -> None:
        if self._muted_until:
            return
        if not self._in_token:
            self._flow.write(self._spacer.before(element))
        outer, self._in_token = self._in_token, True
        self._inline(element)
        self._in_token = outer

    def _break(self, element: Element) -> None:
        if element.get("break") == "no":
            self._flow.write(NO_BREAK)
        elif local_name(element) in ("pb", "cb", "gb", "fw") and element.get("break") != "yes":
            self._flow.write(PAGE_BREAK)
        else:
            self._flow.write(LINE_BREAK)

    def _gap(self, element: Element) -> None:
        self._write("[…]" if self._in_token else self._spacer.before(element) + "[…]")

    def _figure(self, element: Element) -> None:
        """A figure may float into the middle of a sentence, so its caption is read as a note."""
        self._flow.write(PAGE_BREAK)
        self._note(element)

    def _choice(self, element: Element) -> None:
        wanted = children(element, *_SPELLINGS[self._reading.spelling])
        for child in [*wanted, *element][:1]:
            self.visit(child)

    def _entry(self, element: Element) -> None:
        chosen = self._apparatus.choose(element)
        if chosen is not None:
            self.visit(chosen)
        for note in children(element, "note"):
            self.visit(note)

    def _restore(self, element: Element) -> None:
        for deletion in children(element, "del"):
            deletion.tag = "seg"
        self._inline(element)

    def _mute(self, element: Element) -> None:
        if end := element.get("spanTo", "").lstrip("#"):
            self._muted_until.add(end)

    def _note(self, element: Element) -> None:
        """A note that goes on from another, by `prev` or `next`, continues its last sentence."""
        earlier = self._continued_notes.get(element.get("prev", "").lstrip("#"))
        flow = earlier or self._continued_notes.get(_id(element) or "")
        if flow is None:
            flow = Flow(note=True, xml_id=_id(element))
            self._notes.append(flow)
        for key in filter(None, (_id(element), element.get("next", "").lstrip("#"))):
            self._continued_notes[key] = flow
        outer = self._flow, self._spacer, self._in_token
        self._flow, self._spacer, self._in_token = flow, copy(self._spacer), False
        flow.write(LINE_BREAK)
        self._inline(element)
        self._flow, self._spacer, self._in_token = outer
