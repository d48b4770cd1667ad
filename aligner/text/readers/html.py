"""HTML and XHTML. Markdown, DOCX and EPUB are read through it."""

import re

from lxml import etree

from aligner.text.blocks import LINE_BREAK, Content
from aligner.text.flow import Flow
from aligner.text.markup import XML_LANG, Element, check_depth, local_name, too_deep
from aligner.text.readers.plain import read_running
from aligner.text.splitting.word_lists import words

_HEADINGS = {"h1", "h2", "h3", "h4", "h5", "h6", "hgroup"}
_BLOCKS = _HEADINGS | words("""
    p div section article aside header footer main nav blockquote ul ol li dl dt dd table tr td
    th caption figure figcaption address hr details summary center form fieldset
""")
_DROPPED = words("head script style template noscript svg rt rp del select")
_NOTES = words("footnote footnotes endnote endnotes rearnote rearnotes")
_MARKS = words("""
    noteref backlink pagebreak pagenum fnanchor footnote-ref footnote-back footnote-backref
""")
_KIND_ATTRIBUTES = ("class", "role", "epub:type", "{http://www.idpf.org/2007/ops}type")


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


def read_html(root: Element) -> Content:
    flow, notes = Flow(), Flow(note=True)
    _visit(root, flow, notes)
    blocks = flow.finish() + notes.finish()
    return Content(blocks, root.get("lang") or root.get(XML_LANG))


def _visit(element: Element, flow: Flow, notes: Flow) -> None:
    name, kinds = local_name(element), _kinds(element)
    # Some pages write a page break as a whole division, or give a paragraph that class.
    is_mark = kinds & _MARKS and name not in _BLOCKS
    if name in _DROPPED or is_mark or element.get("hidden") is not None:
        return
    if name == "br":
        doubled = element.getnext() is not None and local_name(element.getnext()) == "br"
        if doubled and not (element.tail or "").strip():
            flow.end_block()
        flow.write(LINE_BREAK)
    elif name == "pre":
        for block in read_running("".join(element.itertext())):
            with flow.block(heading=block.heading):
                flow.write(block.passages[0].text)
    elif name in _BLOCKS or kinds & _NOTES:
        stream = notes if kinds & _NOTES else flow
        with stream.block(heading=name in _HEADINGS, xml_id=element.get("id")):
            _visit_children(element, stream, notes)
    else:
        _visit_children(element, flow, notes)


def _visit_children(element: Element, flow: Flow, notes: Flow) -> None:
    flow.write(element.text)
    for child in element:
        _visit(child, flow, notes)
        flow.write(child.tail)


def _kinds(element: Element) -> set[str]:
    values = " ".join(element.get(attribute, "") for attribute in _KIND_ATTRIBUTES)
    return {kind.removeprefix("doc-") for kind in values.split()}
