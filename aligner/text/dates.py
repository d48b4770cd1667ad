"""The date that a file gives for its text, as `1859`, `1859-11` or `1859-11-24`."""

import re
from collections.abc import Iterable
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from aligner.text.markup import Element

_DATE = re.compile(r"(?<!\d)([012]\d{3})(?:-(0[1-9]|1[0-2])(?:-(0[1-9]|[12]\d|3[01]))?)?(?!\d)")
_TEI_ATTRIBUTES = ("when", "when-iso", "notBefore", "from", "notBefore-iso", "from-iso", "notAfter")
# The most telling first. The header's own publicationStmt dates the file, and is not among them.
_TEI_PLACES = (
    ".//{*}correspAction[@type='sent']/{*}date",
    ".//{*}creation//{*}date",
    ".//{*}sourceDesc//{*}origDate",
    ".//{*}sourceDesc//{*}date",
    ".//{*}docDate",
    ".//{*}opener//{*}date",
)
_OF_THE_FILE = re.compile("digit|import|access|download|conver|modif|ops-", re.IGNORECASE)
_META = re.compile(
    r"(?:dc|dcterms)[.:](?:date|created|issued)|date|citation_(?:publication_)?date"
    r"|article:published_time",
    re.IGNORECASE,
)
_FRONT_MATTER = re.compile(r"^date *:(.*)", re.IGNORECASE | re.MULTILINE)


def first_date(texts: Iterable[str | None]) -> str | None:
    return next((found[0] for text in texts if (found := _DATE.search(text or ""))), None)


def tei_date(root: "Element") -> str | None:
    return first_date(
        text
        for place in _TEI_PLACES
        for date in root.iterfind(place)
        if not any(_OF_THE_FILE.search(one.get("type", "")) for one in (date, date.getparent()))
        for text in (*map(date.get, _TEI_ATTRIBUTES), "".join(date.itertext()))
        if not (text or "").startswith("-")
    )


def html_date(root: "Element") -> str | None:
    metas = list(root.iter("{*}meta"))
    if _is_gutenberg(meta.get("content") for meta in metas):
        return None
    named = (meta for meta in metas if _META.fullmatch(meta.get("name", meta.get("property", ""))))
    return first_date(meta.get("content") for meta in named)


def epub_date(package: "Element") -> str | None:
    """The earliest, since a book may name the original's date beside its own."""
    if _is_gutenberg(tag.text for tag in package.iter("{*}identifier")):
        return None
    own = (tag for tag in package.iter("{*}date") if not _OF_THE_FILE.search(str(tag.values())))
    return min(filter(None, (first_date([tag.text]) for tag in own)), default=None)


def front_matter_date(front_matter: str) -> str | None:
    return first_date(_FRONT_MATTER.findall(front_matter))


def _is_gutenberg(identifiers: Iterable[str | None]) -> bool:
    """Its files give the day on which the transcription was released."""
    return any("gutenberg.org" in (text or "") for text in identifiers)
