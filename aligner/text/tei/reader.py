"""TEI P5: from the elements of one text to what a reader sees."""

import re
from collections.abc import Callable, Mapping
from copy import copy

from aligner.settings.sections import Reading
from aligner.text.blocks import (
    CAPTION,
    LINE_BREAK,
    NO_BREAK,
    PAGE_BREAK,
    WORD_BREAK,
    Block,
    Call,
    Content,
)
from aligner.text.dates import tei_date
from aligner.text.flow import Flow
from aligner.text.markup import (
    XML_LANG,
    Element,
    check_depth,
    children,
    descendants,
    lies_in,
    local_name,
    text_of,
)
from aligner.text.seams import Seam
from aligner.text.splitting.word_lists import words
from aligner.text.tei.apparatus import Apparatus
from aligner.text.tei.cite_structure import declared_citations
from aligner.text.tei.glyphs import spell_glyphs
from aligner.text.tei.layers import choose_layer
from aligner.text.tei.moves import is_marginal, join_fragments, place_additions
from aligner.text.tei.notes import (
    describe_note,
    find_calls,
    is_note_mark,
    opens_its_parent,
    stands_apart,
)
from aligner.text.tei.numbering import find_lines, is_poem
from aligner.text.tei.origins import Slot, count_solid, is_stamped, origin_of
from aligner.text.tei.references import References
from aligner.text.tei.spans import UNREAD, find_ends, id_of, index_ids, raise_markers
from aligner.text.tei.tokens import Spacer, has_spaces
from aligner.text.visibility import hides

_HEADINGS = ("head", "speaker", "titlePart")
# A sentence may run on from one of these into the next.
_PROSE = words("p ab div div0 div1 div2 div3 div4 div5 div6 div7 zone quote cit")
_BLOCKS = """p ab div div0 div1 div2 div3 div4 div5 div6 div7 item cell lg text body front back
    list table row sp u opener closer salute signed dateline byline trailer argument epigraph
    postscript addrLine docImprint docEdition castItem listBibl witness entry entryFree"""
_DROPPED = """metamark figDesc teiHeader facsimile standOff index interp interpGrp spanGrp linkGrp
    binaryObject witDetail wit certainty precision respons fs meta rt graphic listTranspose"""
_RUNNING_TEXT = words("p ab l s head item cell note u byline dateline docImprint line")
_SPELLINGS = {"edited": ("corr", "reg", "expan"), "diplomatic": ("sic", "orig", "abbr")}
# Types of zone that hold what `fw` does.
_FORME_WORK = re.compile(
    r"pagination|library|foliation|numbering|(?:page|folio)[\W_]?n|catch|running|quire|stamp|fw$"
    r"|header|footer|signature-mark",
    re.IGNORECASE,
)
_LINE_NUMBER = re.compile(r"(?:line|verse)[\W_]?(?:n$|no$|num)|lnum", re.IGNORECASE)


def read_tei(root: Element, reading: Reading, name: str) -> Content:
    """The tree is first cut down to one witness and one layer, in the order of reading."""
    ids, ends, date = index_ids(root), find_ends(root), tei_date(root)
    citations, warnings = declared_citations(root)
    raise_markers(ends)
    warnings += Apparatus(root, ids, reading.witness, name).apply()
    warnings += choose_layer(root, reading, ids, ends)
    warnings += spell_glyphs(root, ids, reading.spelling)
    place_additions(root, ids)
    lines = find_lines(root, reading.witness)
    if reading.split != "lines":
        join_fragments(root)
    check_depth(root, name)
    references = References(root, reading, ids, citations, lines)
    walk = _Walk(root, reading, ends, references, find_calls(root, ids))
    walk.visit(root)
    return Content(walk.finish(), _language(root), tuple(warnings), date)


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


def _level(heading: Element) -> int | None:
    if styled := re.match(r"h(\d)\b", heading.get("rend", "")):
        return int(styled[1])
    captioned = local_name(heading.getparent()) in ("list", "table", "castList", "argument")
    captioned |= local_name(heading.getparent()) == "lg" and not is_poem(heading.getparent())
    return CAPTION if captioned else None


def _seam_around(element: Element) -> Seam:
    if element.get("type") == "textpart":
        return Seam.PAGE
    return Seam.PARAGRAPH if local_name(element) in _PROSE else Seam.WALL


def _is_hidden(element: Element) -> bool:
    rend, kind = element.get("rend", ""), element.get("type", "")
    if kind and _LINE_NUMBER.match(kind) and text_of(element).strip(" \n.()[]").isdigit():
        return True
    return "hidden" in rend.split() or hides(f"{rend};{element.get('style', '')}")


def _is_gloss(element: Element) -> bool:
    """A gloss in running text is the author's own; one above the line or beside it is not."""
    if "gloss" in element.get("type", ""):
        return local_name(element) != "label"
    if local_name(element) == "gloss":
        return (
            "place" in element.attrib
            or "linear" in element.get("rend", "")
            or lies_in(element, "w", "add")
        )
    return local_name(element) == "label" and is_marginal(element)


def _gives_text(element: Element) -> bool:
    silent = local_name(element) in (UNREAD, "note", *_DROPPED.split())
    texts = [element.text, *(child.tail for child in element)]
    return not silent and (any((t or "").strip() for t in texts) or any(map(_gives_text, element)))


class _Walk:
    def __init__(
        self,
        root: Element,
        reading: Reading,
        ends: Mapping[Element, Element],
        references: References,
        calls: Mapping[Element, list[Call]],
    ) -> None:
        self._reading, self._ends = reading, ends
        self._references, self._calls = references, calls
        self._flow = Flow(reading)
        self._notes: list[Flow] = []
        self._continued_notes: dict[str, Flow] = {}
        self._spacer = Spacer(has_spaces=has_spaces(root))
        self._in_token = False
        self._is_traced = is_stamped(root)
        # Where the blocks end that a `milestone` has opened.
        self._block_ends: set[Element] = set()
        self._rules = self._make_rules(reading)

    def _make_rules(self, reading: Reading) -> dict[str, Callable[[Element], None]]:
        """An element with no rule is inline."""
        unwritten = "am" if reading.spelling == "edited" else "ex"
        rules: dict[str, Callable[[Element], None]] = {
            " ".join([_BLOCKS, *_HEADINGS]): self._block,
            "stage bibl label quote cit desc docAuthor docDate": self._block_or_inline,
            "gloss add seg": self._gloss_or_inline,
            "front back": self._matter,
            "l line": self._line,
            "s": self._sentence,
            "w pc": self._token,
            "lb pb cb gb fw space": self._break,
            "milestone": self._milestone,
            "surface": self._surface,
            "zone": self._zone,
            "gap": self._gap,
            "ellipsis": self._ellipsis,
            "figure": self._figure,
            "choice": self._choice,
            "app rdgGrp subst mod ruby": self._without_indentation,
            "listApp": self._notes_alone,
            "note": self._note,
            "sourceDoc": self._transcription,
            " ".join([_DROPPED, UNREAD, unwritten, *reading.drop]): self._skip,
        }
        return {name: rule for names, rule in rules.items() for name in names.split()}

    def finish(self) -> list[Block]:
        return [block for flow in (self._flow, *self._notes) for block in flow.finish()]

    def visit(self, element: Element) -> None:
        name, calls = local_name(element), self._calls.get(element, ())
        if not ((element.attrib and _is_hidden(element)) or (calls and is_note_mark(element))):
            outer = self._references.enter(element, name, self._flow)
            self._rules.get(name, self._inline)(element)
            if outer:
                self._references.leave(outer, self._flow)
        for call in calls:
            self._flow.call(call)
        if element in self._block_ends:
            self._flow.end_block()
            self._flow.heading = False

    def _write(self, text: str | None, element: Element, slot: Slot | None = None) -> None:
        """With no `slot`, the text stands for the element."""
        if text:
            if self._is_traced and count_solid(text):
                self._flow.mark("origin", origin_of(element, slot))
            self._flow.write(text)
            if not (self._in_token or text.isspace()):
                self._spacer.interrupt(text)

    def _inline(self, element: Element) -> None:
        self._write(element.text, element, "text")
        for child in element:
            self.visit(child)
            self._write(child.tail, child, "tail")

    def _without_indentation(self, element: Element) -> None:
        """White space around the children is no text, even in a word, unless it parts two."""
        parted = set([child for child in element if _gives_text(child)][:-1])
        if (element.text or "").strip():
            self._write(element.text, element, "text")
        for child in element:
            self.visit(child)
            if (child.tail or "").strip() or child in parted:
                self._write(child.tail, child, "tail")

    def _skip(self, element: Element) -> None:
        pass

    def _notes_alone(self, element: Element) -> None:
        for note in descendants(element, "note"):
            if not lies_in(note, "note", UNREAD):
                self.visit(note)

    def _block(self, element: Element) -> None:
        heading, seam = _is_heading(element), _seam_around(element)
        self._spacer.end_block()
        level = _level(element) if heading else None
        with self._flow.block(heading=heading, level=level, xml_id=id_of(element), seam=seam):
            self._inline(element)
        self._spacer.end_block()

    def _block_or_inline(self, element: Element) -> None:
        if not lies_in(element, *_RUNNING_TEXT):
            self._block(element)
        elif _is_gloss(element):
            self._note(element)
        else:
            edge = "" if local_name(element) in ("quote", "cit") else WORD_BREAK
            self._flow.write(edge)
            self._inline(element)
            self._flow.write(edge)

    def _gloss_or_inline(self, element: Element) -> None:
        (self._note if _is_gloss(element) else self._inline)(element)

    def _surface(self, element: Element) -> None:
        self._flow.write(LINE_BREAK + PAGE_BREAK)
        self._inline(element)

    def _zone(self, element: Element) -> None:
        kind = element.get("type", "")
        if _FORME_WORK.match(kind):
            return
        if is_marginal(element):
            self._note(element)
        elif lies_in(element, "line"):
            self._inline(element)
        elif kind.lower().startswith(("main", "column")) or kind.lower().endswith("line"):
            self._line(element)
        else:
            self._block(element)

    def _milestone(self, element: Element) -> None:
        """A transcription by pages and lines marks its blocks so: `unit="tei:p"`."""
        unit = element.get("unit", "")
        name = unit.removeprefix("tei:").partition("-")[0]
        if name == unit or not unit.startswith("tei:"):
            self._break(element)
        elif name in (*_BLOCKS.split(), *_HEADINGS, "l", "stage"):
            if name == "l" and self._reading.verse == "running":
                return self._break(element)
            self._flow.end_block()
            if element in self._ends:
                self._block_ends.add(self._ends[element])
                self._flow.heading = name in _HEADINGS

    def _matter(self, element: Element) -> None:
        embedded = lies_in(element, "floatingText")
        if embedded or self._reading.matter == "all":
            self._block(element)
        else:
            self._references.skip(element, self._flow)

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
        with self._flow.sentence(id_of(element)):
            self._inline(element)

    def _token(self, element: Element) -> None:
        if not self._in_token:
            self._flow.write(self._spacer.before(element))
        outer, self._in_token = self._in_token, True
        self._inline(element)
        self._in_token = outer

    def _break(self, element: Element) -> None:
        if element.get("break") == "no":
            self._flow.write(NO_BREAK)
        elif self._in_token or local_name(element) in ("pb", "cb", "gb", "fw"):
            self._flow.write(PAGE_BREAK + (LINE_BREAK if element.get("break") == "yes" else ""))
        else:
            self._flow.write(LINE_BREAK)

    def _gap(self, element: Element) -> None:
        self._write("[…]" if self._in_token else self._spacer.before(element) + "[…]", element)

    def _ellipsis(self, element: Element) -> None:
        self._write("".join(map(text_of, children(element, "metamark"))), element)

    def _figure(self, element: Element) -> None:
        """A figure may float into the middle of a sentence, so its caption is read as a note."""
        self._flow.write(PAGE_BREAK)
        self._note(element)

    def _choice(self, element: Element) -> None:
        wanted = children(element, *_SPELLINGS[self._reading.spelling])
        self._write((element.text or "").strip(), element, "text")
        for child in [*wanted, *element][:1]:
            self.visit(child)
        for child in element:
            self._write((child.tail or "").strip(), child, "tail")

    def _note(self, element: Element) -> None:
        """A note that goes on from another, by `prev` or `next`, continues its last sentence."""
        earlier = self._continued_notes.get(element.get("prev", "").lstrip("#"))
        flow = earlier or self._continued_notes.get(id_of(element) or "")
        if flow is None:
            note = describe_note(element)
            flow = Flow(self._reading, note=note)
            self._notes.append(flow)
            if not stands_apart(element):
                self._flow.call(Call(note), ahead=opens_its_parent(element))
        for key in filter(None, (id_of(element), element.get("next", "").lstrip("#"))):
            self._continued_notes[key] = flow
        outer = self._flow, self._spacer, self._in_token
        self._flow, self._spacer, self._in_token = flow, copy(self._spacer), False
        flow.write(LINE_BREAK)
        with flow.marked("id", id_of(element)):
            self._inline(element)
        self._flow, self._spacer, self._in_token = outer
