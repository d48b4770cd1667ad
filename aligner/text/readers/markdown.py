"""Markdown, by way of HTML."""

import re
from collections.abc import Sequence
from html import escape
from urllib.parse import quote

from lxml.html.defs import tags as html_tags
from markdown_it import MarkdownIt
from markdown_it.token import Token
from mdit_py_plugins.footnote import footnote_plugin
from mdit_py_plugins.front_matter import front_matter_plugin

from aligner.settings.sections import Reading
from aligner.text.blocks import Content
from aligner.text.dates import front_matter_date
from aligner.text.limits import MAX_DEPTH
from aligner.text.readers.html import parse_html, read_html

_TAG = re.compile(r"</?(\w+)[^<>]*>")


def read_markdown(text: str, name: str, reading: Reading) -> Content:
    # markdown-it drops what lies deeper than maxNesting, so our own limit must be met first.
    markdown = MarkdownIt("commonmark", {"maxNesting": MAX_DEPTH + 10})
    markdown.enable(["table", "strikethrough"]).use(front_matter_plugin)
    # Moving the notes to the end would drop those that nothing refers to.
    markdown.use(footnote_plugin, inline=False, move_to_end=False)
    markdown.add_render_rule("footnote_reference_open", _open_note)
    markdown.add_render_rule("footnote_ref", _call_note)
    markdown.add_render_rule("footnote_reference_close", lambda *_: "</aside>")
    environment: dict[str, object] = {}
    tokens = markdown.parse(text, environment)
    _keep_visible(tokens)
    html = markdown.renderer.render(tokens, markdown.options, environment)
    front_matter = "".join(token.content for token in tokens[:1] if token.type == "front_matter")
    return read_html(parse_html(html, name), reading)._replace(date=front_matter_date(front_matter))


def _open_note(renderer: object, tokens: Sequence[Token], index: int, *_: object) -> str:
    return f'<aside class="footnote" id="fn-{escape(tokens[index].meta["label"])}">'


def _call_note(renderer: object, tokens: Sequence[Token], index: int, *_: object) -> str:
    """A note whose label is a word is numbered by its place, as it is printed."""
    label, place = tokens[index].meta["label"], tokens[index].meta["id"] + 1
    number = label if label.isdecimal() and len(label) < 5 else place
    return f'<a class="noteref" href="#fn-{quote(label)}">{number}</a>'


def _keep_visible(tokens: Sequence[Token]) -> None:
    """`4. Mai` at a line's start is no mere list mark, and an editor's `<illegible>` no tag."""
    number = ""
    for token in tokens:
        if token.type == "list_item_open" and token.info:
            number += f"{token.info}{token.markup} "
        elif token.children and number:
            token.children.insert(0, Token("text", "", 0, content=number))
            number = ""
        for part in (token, *(token.children or ())):
            if part.type in ("html_inline", "html_block"):
                part.content = _TAG.sub(_escape_unknown, part.content)


def _escape_unknown(tag: re.Match[str]) -> str:
    return tag[0] if tag[1].lower() in html_tags else escape(tag[0])
