"""EPUB 2 and 3, in the order of the spine."""

import posixpath
from collections.abc import Mapping
from html import escape

from aligner.core.errors import InputError
from aligner.core.files import decode_text
from aligner.settings.sections import Reading
from aligner.text.blocks import Content
from aligner.text.dates import epub_date
from aligner.text.markup import Element, descendants
from aligner.text.readers.archives import Archive, linked, opened
from aligner.text.readers.html import Page, parse_html, parse_xhtml

_NCX = "application/x-dtbncx+xml"
_MARKUP = (".xhtml", ".html", ".htm", ".xml", ".svg")


def read_epub(data: bytes, name: str, reading: Reading) -> Content:
    page = Page(reading)
    with opened(data, name, "an EPUB") as archive:
        package_path = archive.xml("META-INF/container.xml").xpath("//@full-path")[0]
        package = archive.xml(package_path)
        items = {item.get("id"): item for item in descendants(package, "item")}
        locked = _encrypted(archive)
        for reference in dict.fromkeys(r.get("idref") for r in descendants(package, "itemref")):
            item = _readable(items.get(reference), items)
            path = "" if item is None else linked(package_path, item.get("href", ""))
            if path in locked:
                raise InputError(f"{name} is copy-protected. Use a copy without DRM.")
            if item is None or path not in archive:
                archive.warnings.append(
                    f"lacks its part {posixpath.basename(path) or reference}, and was read "
                    "without it. Get a whole copy."
                )
            elif (root := _parse(archive, path, item)) is not None:
                page.read(root, _stylesheets(archive, path, root, locked), path)
    language = next((tag.text for tag in descendants(package, "language")), None)
    return Content(page.finish(), language, tuple(archive.warnings), epub_date(package))


def _is_markup(item: Element) -> bool:
    kind = item.get("media-type", "html").lower()
    named = item.get("href", "").lower().endswith(_MARKUP)
    return named or any(word in kind for word in ("html", "xml", "oeb1-document"))


def _readable(item: Element | None, items: Mapping[str, Element]) -> Element | None:
    """A picture or a foreign format in the spine names a fallback, which may name another."""
    chain = [] if item is None else [item]
    while chain and (fallback := items.get(chain[-1].get("fallback", ""))) not in (None, *chain):
        chain.append(fallback)
    pages = [link for link in chain if "html" in link.get("media-type", "")]
    return next(iter(pages or filter(_is_markup, chain)), item)


def _parse(archive: Archive, path: str, item: Element) -> Element | None:
    kind, name = item.get("media-type", "").lower(), f"{path} in {archive.name}"
    if kind == _NCX:
        return None
    if _is_markup(item):
        root, warnings = parse_xhtml(archive.read(path), name)
        archive.warn(path, *(() if kind == "text/html" else warnings))
        is_navigation = "nav" in item.get("properties", "").split()
        return None if is_navigation and not _has_prose(root) else root
    if kind.startswith("text/"):
        return parse_html(f"<pre>{escape(decode_text(archive.read(path), name))}</pre>", name)
    if not kind.startswith("image/"):
        archive.warn(path, f"is {kind or 'of no known type'}, and was not read. Convert it.")
    return None


def _has_prose(root: Element) -> bool:
    """A short book may keep its navigation in the same file as its text."""
    return root.xpath("boolean(//*[local-name() = 'p'][not(ancestor::*[local-name() = 'nav'])])")


def _stylesheets(archive: Archive, path: str, root: Element, locked: set[str]) -> list[str]:
    links = (link for link in descendants(root, "link") if link.get("rel") == "stylesheet")
    paths = (linked(path, link.get("href", "")) for link in links if "media" not in link.attrib)
    return [
        archive.read(sheet).decode(errors="replace")
        for sheet in paths
        if sheet in archive and sheet not in locked
    ]


def _encrypted(archive: Archive) -> set[str]:
    if "META-INF/encryption.xml" not in archive:
        return set()
    listing = archive.xml("META-INF/encryption.xml")
    return {linked("", entry.get("URI", "")) for entry in descendants(listing, "CipherReference")}
