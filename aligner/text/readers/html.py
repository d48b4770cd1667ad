"""HTML and XHTML. Markdown and EPUB are read through it."""

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack
from html import escape

from lxml import etree
from lxml.html.defs import empty_tags

from aligner.core.files import decode_text
from aligner.settings.sections import Reading
from aligner.text.blocks import (
    FORCED_BREAK,
    LINE_BREAK,
    PAGE_BREAK,
    WORD_BREAK,
    Block,
    Content,
    LineNumber,
    MarkKind,
)
from aligner.text.dates import html_date
from aligner.text.flow import Flow
from aligner.text.markup import (
    XML_LANG,
    Element,
    NotXMLError,
    check_depth,
    descendants,
    ill_formed,
    local_name,
    parse_mending,
    text_of,
    too_deep,
)
from aligner.text.readers import html_semantics as semantics
from aligner.text.readers.css import hidden_selectors, stressing_selectors
from aligner.text.readers.html_notes import NOTE_KINDS, Flows, implied_kinds
from aligner.text.readers.plain import read_running
from aligner.text.seams import Seam
from aligner.text.splitting.word_lists import words
from aligner.text.structure.lines import number_verses
from aligner.text.visibility import hides, is_label, is_letter, note_number, stands_for_text

# With those of DTBook, which EPUB 2 allows, and SVG's `text`.
_HEADINGS = words("h1 h2 h3 h4 h5 h6 hgroup hd doctitle")
# A sentence may run on from one of these into the next.
_PROSE = words("p div section article main blockquote")
_BLOCKS = (
    _HEADINGS
    | _PROSE
    | words("""
    aside header footer ul ol li dl dt dd table tr td th caption figure figcaption address hr
    details summary center form fieldset legend menu dialog search line sidebar docauthor
""")
)
_SPECIAL = _BLOCKS | words("switch img math")
_DROPPED = words("""
    head script style template noscript rt rtc rp del select datalist nav audio video iframe
    annotation annotation-xml mphantom title desc metadata defs pagenum linenum noteref
""")
_UNSEEN = words("sr-only visually-hidden visuallyhidden screen-reader-text page-list landmarks")
_BACKLINKS = words("backlink footnote-back footnote-backref mw-cite-backlink mw-editsection")
_PAGES = re.compile(r"(?:x-ebookmaker-|ws-)?page[-_]?(?:break|num|number|no)")
_LINE_NUMBERS = re.compile(r"lnum|ln|line[-_]?(?:num|number|no|nr)")
_VERSE_NUMBERS = re.compile(r"vnum|verse[-_]?(?:num|number|no|nr)")
_MARKS = re.compile(
    "noteref|fnanchor|fnref|footnote-?(?:ref|anchor)|reference"
    f"|{_LINE_NUMBERS.pattern}|{_VERSE_NUMBERS.pattern}"
)
_NUMBER = re.compile(r"\d|\b[ivxlc]+\b")
_VERSE = words("poem poetry verse stanza linegroup lg")
_INITIALS = re.compile(r"drop-?caps?|initial|lettrine")
_KIND_ATTRIBUTES = ("class", "role", "epub:type", "{http://www.idpf.org/2007/ops}type")
_SELF_CLOSED = re.compile(r"<([\w:]+)((?:\s[^<>]*)?)/>")
_CDATA = re.compile(r"<!\[CDATA\[(.*?)(?:\]\]>|\Z)", re.DOTALL)


def parse_html(text: str, name: str) -> Element:
    parser = etree.HTMLParser(
        encoding="utf-8", remove_comments=True, remove_pis=True, no_network=True, huge_tree=True
    )
    # Browsers show what follows </html>, as in pages joined into one file; the parser does not.
    text = re.sub(r"(?i)</(?:html|body)\s*>", "", text)
    root = etree.fromstring(text.encode(), parser) if text.strip() else None
    # Past its own depth limit the parser drops the rest without raising.
    if any("depth" in error.message for error in parser.error_log):
        raise too_deep(name)
    if root is None:
        return etree.Element("html")
    check_depth(root, name)
    return root


def parse_xhtml(data: bytes, name: str) -> tuple[Element, tuple[str, ...]]:
    """With a warning if it is no XML, and had to be read as browsers read HTML."""
    try:
        return parse_mending(data, name)
    except NotXMLError as error:
        # To HTML, an empty `<title/>` or `<script/>` holds all the rest of the page.
        text = _SELF_CLOSED.sub(
            lambda tag: tag[0] if tag[1] in empty_tags else f"<{tag[1]}{tag[2]}></{tag[1]}>",
            _CDATA.sub(lambda section: escape(section[1]), decode_text(data, name)),
        )
        return parse_html(text, name), (ill_formed(error.cause),)


def read_html(root: Element, reading: Reading) -> Content:
    page, date = Page(reading), html_date(root)
    page.read(root)
    return Content(page.finish(), root.get("lang") or root.get(XML_LANG), date=date)


class Page:
    """One walk, which may go on through several files."""

    def __init__(self, reading: Reading) -> None:
        self._flows = Flows(reading)
        self._stressing: frozenset[str] = frozenset()
        self._hidden: frozenset[str] = frozenset()
        self._rules: dict[str, Callable[[Element], None]] = {
            "br": self._break,
            "img": self._picture,
            "pre": self._preformatted,
            "switch": self._switch,
            "mfrac": self._fraction,
            "math": self._formula,
            **dict.fromkeys(("text", "button", "textarea"), self._apart),
        }

    def read(self, root: Element, stylesheets: Iterable[str] = (), path: str = "") -> None:
        sheets = (*stylesheets, *map(text_of, descendants(root, "style")))
        self._hidden, self._stressing = hidden_selectors(sheets), stressing_selectors(sheets)
        self._flows.path = path
        with self._flow.block(seam=Seam.PARAGRAPH):
            self._visit(root)

    def finish(self) -> list[Block]:
        body, *notes = (flow.finish() for flow in self._flows.all)
        return number_verses(body) + [block for note in notes for block in note]

    @property
    def _flow(self) -> Flow:
        return self._flows.current

    def _visit(self, element: Element) -> None:
        name, kinds = _name(element), _kinds(element)
        if name in ("pagenum", "noteref") or (kinds and self._is_mark(element, name, kinds)):
            self._flows.remember(element)
            return self._read_mark(element, name, kinds)
        if self._is_unseen(element, name, kinds) or self._flows.is_glued_number(element, name):
            return self._flows.remember(element)
        with ExitStack() as contexts:
            is_block = name in _BLOCKS
            is_note = self._flows.opens_note(element, name, kinds, is_block=is_block)
            if is_note:
                contexts.enter_context(self._flows.note(element, name, kinds, is_block=is_block))
            self._flows.remember(element)
            for kind, value in self._meaning(element, name, kinds):
                contexts.enter_context(self._flow.marked(kind, value))
            if is_block and _is_initial(element, kinds):
                self._flow.initial(text_of(element).strip())
            elif is_block or is_note or kinds & NOTE_KINDS:
                self._block(element, name, kinds)
            else:
                self._rules.get(name, self._inline)(element)
        if name == "a" and note_number(text_of(element)):
            self._flows.call(element)

    def _meaning(
        self, element: Element, name: str, kinds: set[str]
    ) -> Iterator[tuple[MarkKind, object]]:
        styled = self._stressing and not self._stressing.isdisjoint(_selectors(element, name))
        if (stress := True if styled else semantics.stress(element, name, kinds)) is not None:
            yield "emphasis", stress
        if kinds and (role := semantics.role(element, kinds)):
            yield "role", role

    def _is_unseen(self, element: Element, name: str, kinds: set[str]) -> bool:
        if name in _DROPPED or kinds & _UNSEEN or kinds & _BACKLINKS or _is_contents(element):
            return True
        # Notes are often hidden until they pop up.
        if kinds & NOTE_KINDS:
            return False
        if element.get("hidden") not in (None, "until-found") or hides(element.get("style", "")):
            return True
        return bool(self._hidden) and not self._hidden.isdisjoint(_selectors(element, name))

    def _is_mark(self, element: Element, name: str, kinds: set[str]) -> bool:
        """A number of a page, line or note. Some pages give a whole division such a class."""
        is_page = any(map(_PAGES.fullmatch, kinds))
        is_call = name in ("a", "sup") and kinds & NOTE_KINDS
        if not (is_page or is_call or any(map(_MARKS.fullmatch, kinds))):
            return False
        text = text_of(element)
        return is_label(text) and not (
            name in _BLOCKS and text.strip() and not _NUMBER.search(text)
        )

    def _read_mark(self, element: Element, name: str, kinds: set[str]) -> None:
        number = note_number(text_of(element))
        if name == "pagenum" or any(map(_PAGES.fullmatch, kinds)):
            if not self._is_unseen(element, name, kinds):
                self._flow.write(PAGE_BREAK)
            # A mere break, as between two chapters, starts no page of the edition.
            if label := semantics.page_label(element):
                self._flow.mark("page", label)
        elif any(map(_VERSE_NUMBERS.fullmatch, kinds)):
            self._flow.mark("line", number and LineNumber(number))
        elif any(map(_LINE_NUMBERS.fullmatch, kinds)):
            self._flow.number_line(number)
        else:
            # A wiki gives that class to links of many kinds.
            for link in element.iter():
                self._flows.call(link, surely="reference" not in kinds)

    def _inline(self, element: Element) -> None:
        self._flow.write(element.text)
        for child in element:
            self._visit(child)
            self._flow.write(child.tail)

    def _block(self, element: Element, name: str, kinds: set[str]) -> None:
        flow = self._flow
        # A `div` that holds text itself is as often a line of verse as a paragraph.
        is_line = name == "div" and (element.text or "").strip()
        seam = (
            Seam.PARAGRAPH if name in _PROSE and not (is_line or kinds & NOTE_KINDS) else Seam.WALL
        )
        was_verse = flow.verse
        heading = name in _HEADINGS
        level = (flow.level or semantics.level(element)) if heading else None
        own_id = element.get("id") or (element[0].get("id") if heading and len(element) else None)
        with flow.block(heading=heading, level=level, xml_id=own_id, seam=seam):
            flow.verse = was_verse or bool(kinds & _VERSE)
            self._inline(element)
        flow.verse = was_verse

    def _apart(self, element: Element) -> None:
        self._flow.write(WORD_BREAK)
        self._inline(element)
        self._flow.write(WORD_BREAK)

    def _break(self, element: Element) -> None:
        doubled = element.getnext() is not None and _name(element.getnext()) == "br"
        if doubled and not (element.tail or "").strip():
            self._flow.end_block()
        self._flow.write(FORCED_BREAK)
        self._inline(element)

    def _picture(self, element: Element) -> None:
        description, parent = element.get("alt", "").strip(), element.getparent()
        if not description or parent is None:
            return
        holder = element
        for ancestor in element.iterancestors():
            parent = ancestor
            if _has_neighbours(holder) or _name(parent) in _BLOCKS or parent.getparent() is None:
                break
            holder = parent
        in_line = _has_neighbours(holder)
        if is_letter(description) and (
            not in_line or any(map(_INITIALS.fullmatch, _kinds(element)))
        ):
            self._flow.initial(description, picture=True)
        elif stands_for_text(description, in_line=in_line) or (
            _name(parent) in _HEADINGS and not parent[3:4] and not text_of(parent).strip()
        ):
            self._flow.write(description)

    def _preformatted(self, element: Element) -> None:
        if not _SPECIAL.isdisjoint(map(_name, element.iterdescendants())):
            return self._block(element, "pre", set())
        for block in read_running(self._plain_text(element)):
            self._flow.copy(block._replace(note=None))

    def _plain_text(self, element: Element) -> str:
        pieces = ["\n" if _name(element) == "br" else element.text or ""]
        for child in element:
            name, kinds = _name(child), _kinds(child)
            if not (self._is_unseen(child, name, kinds) or self._is_mark(child, name, kinds)):
                pieces.append(self._plain_text(child))
            pieces.append(child.tail or "")
        return "".join(pieces)

    def _switch(self, element: Element) -> None:
        """Each branch says the same. EPUB's default and SVG's last are those that all can show."""
        self._flow.write((element.text or "").strip())
        for branch in [child for child in element if text_of(child).strip()][-1:] or element[-1:]:
            self._visit(branch)

    def _formula(self, element: Element) -> None:
        for part in element.iter():
            part.text = part.text if _name(part) == "mtext" else (part.text or "").strip()
            if part is not element:
                part.tail = (part.tail or "").strip()
        edge = LINE_BREAK if element.get("display") == "block" else ""
        self._flow.write(edge if text_of(element) else element.get("alttext"))
        self._inline(element)
        self._flow.write(edge)

    def _fraction(self, element: Element) -> None:
        for part in element[:-1]:
            part.tail = "/"
        self._inline(element)


def _name(element: Element) -> str:
    """The HTML parser leaves a prefix on the name."""
    return local_name(element).rpartition(":")[2].lower()


def _kinds(element: Element) -> set[str]:
    if not element.attrib:
        return set()
    values = " ".join(element.get(attribute, "") for attribute in _KIND_ATTRIBUTES).lower()
    kinds = {kind.removeprefix("doc-").rpartition(":")[2] for kind in values.split()}
    return kinds | implied_kinds(element)


def _is_initial(element: Element, kinds: set[str]) -> bool:
    return any(map(_INITIALS.fullmatch, kinds)) and is_letter(text_of(element).strip())


def _is_contents(element: Element) -> bool:
    return element.get("role") in ("navigation", "doc-toc", "doc-pagelist")


def _selectors(element: Element, name: str) -> list[str]:
    own = [f"#{element.get('id')}", *(f".{kind}" for kind in element.get("class", "").split())]
    return [*own, *(name + selector for selector in own)]


def _has_neighbours(element: Element) -> bool:
    """Whether text stands directly before or after it."""
    before, after = element.getprevious(), element.getnext()
    texts = [element.getparent().text if before is None else before.tail, element.tail]
    texts += [e.text for e in (before, after) if e is not None and _name(e) not in _BLOCKS]
    return any((text or "").strip() for text in texts)
