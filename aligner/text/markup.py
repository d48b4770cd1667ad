"""Parses XML with no network, no external entities and a bounded depth."""

import codecs
import re
from collections.abc import Iterator
from html.entities import html5
from typing import Any
from urllib.parse import quote, unquote

from lxml import etree

from aligner.core.errors import InputError
from aligner.text.limits import MAX_DEPTH

# lxml ships no types.
Element = Any

XML = "{http://www.w3.org/XML/1998/namespace}"
XML_ID, XML_LANG = f"{XML}id", f"{XML}lang"

_ENTITY = re.compile(rb"<!\[CDATA\[.*?(?:\]\]>|\Z)|&(\w[\w.-]*;)", re.DOTALL)
_DECLARED = re.compile(rb"<!ENTITY\s+([\w.-]+)\s+[\"']")
_SLIP = re.compile(
    rb"(<!\[CDATA\[.*?(?:\]\]>|\Z))|&(?!#?[\w.:\x80-\xff-]+;)|<(?=[\s\d=])|[\1-\10\13\14\16-\37]",
    re.DOTALL,
)
_MENDED = {b"&": b"&amp;", b"<": b"&lt;"}
_OUTSIDE = "outside-entity"
_DECLARE = "Declare its text in the file itself; external entities are never read."
_TOO_DEEP = etree.XPath("boolean(" + "/".join("*" * MAX_DEPTH) + ")")


class NotXMLError(InputError):
    """Keeps the parser's own words, for a reader that can go on without XML."""

    def __str__(self) -> str:
        return str(self.args[0])

    @property
    def cause(self) -> str:
        return str(self.args[1])


class _NothingOutside(etree.Resolver):  # type: ignore[misc]
    """Answers every request for a DTD or an entity, so that libxml2 never opens one itself."""

    def resolve(self, url: str, public_id: str, context: object) -> object:
        # An instruction is well-formed in a DTD, and leaves a trace where text was expected.
        return self.resolve_string(f"<?{_OUTSIDE} {quote(url or '')}?>", context)


def parse_xml(data: bytes, name: str) -> Element:
    return parse_mending(data, name)[0]


def parse_mending(data: bytes, name: str) -> tuple[Element, tuple[str, ...]]:
    """With a warning if it had slips that leave no doubt about the text, such as a bare &."""
    wide = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    try:
        narrow = _spell_out_entities(data.decode("utf-16").encode() if wide else data)
        try:
            return _parse(narrow, name, wide), ()
        except etree.XMLSyntaxError as error:
            mended = _SLIP.sub(lambda slip: _MENDED.get(slip[0], slip[1] or b" "), narrow).lstrip()
            if mended == narrow:
                raise
            return _parse(mended, name, wide), (ill_formed(error.msg),)
    except (etree.XMLSyntaxError, UnicodeDecodeError) as error:
        raise _explain(error, name) from None


def ill_formed(cause: str) -> str:
    return f"is not well-formed XML ({cause}), and was read all the same. Correct the file there."


def _parse(data: bytes, name: str, wide: bool) -> Element:
    # "internal" would refuse every parameter entity, and still open the DTD.
    parser = etree.XMLParser(
        encoding="utf-8" if wide else None,
        resolve_entities=True,
        no_network=True,
        remove_comments=True,
        collect_ids=False,
    )
    parser.resolvers.add(_NothingOutside())
    root = etree.fromstring(data, parser)
    for trace in root.iter(etree.PI):
        if trace.target == _OUTSIDE and not lies_in(trace, "teiHeader"):
            raise InputError(f"{name} takes text from the entity {unquote(trace.text)}. {_DECLARE}")
    etree.strip_tags(root, etree.PI)
    check_depth(root, name)
    return root


def check_depth(root: Element, name: str) -> None:
    if _TOO_DEEP(root):
        raise too_deep(name)


def too_deep(name: str) -> InputError:
    return InputError(
        f"{name} nests elements deeper than the limit of {MAX_DEPTH}. Look for unclosed tags."
    )


def local_name(element: Element) -> str:
    return element.tag.rpartition("}")[2]


def children(element: Element, *names: str) -> Iterator[Element]:
    return element.iterchildren(*(f"{{*}}{name}" for name in names))


def descendants(element: Element, *names: str) -> Iterator[Element]:
    return element.iter(*(f"{{*}}{name}" for name in names))


def text_of(element: Element) -> str:
    return "".join(element.itertext())


def lies_in(element: Element, *names: str) -> bool:
    return any(local_name(ancestor) in names for ancestor in element.iterancestors())


def _spell_out_entities(data: bytes) -> bytes:
    """Standard entities, which the file would take from a DTD that is never fetched."""
    own = {name + b";" for name in _DECLARED.findall(data)}
    header = range(data.find(b"<teiHeader"), data.find(b"</teiHeader>"))

    def spell_out(match: re.Match[bytes]) -> bytes:
        if not match[1] or match[1] in own:
            return match[0]
        if characters := html5.get(match[1].decode()):
            return b"".join(b"&#%d;" % ord(character) for character in characters)
        # TEI P4 headers take their boilerplate from the DTD.
        return b"" if match.start() in header else match[0]

    return _ENTITY.sub(spell_out, data)


def _explain(error: Exception, name: str) -> InputError:
    cause = getattr(error, "msg", str(error))
    if "Excessive depth" in cause:
        return too_deep(name)
    undeclared = "not defined" in cause and "Entity" in cause
    remedy = _DECLARE if undeclared else "Correct the file there."
    return NotXMLError(f"{name} cannot be read as XML: {cause}. {remedy}", cause)
