"""DOCX and EPUB, which are ZIP archives."""

import io
import posixpath
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from urllib.parse import unquote
from xml.parsers.expat import ExpatError

from aligner.core.errors import InputError
from aligner.text.blocks import Content
from aligner.text.limits import MAX_UNPACKED_BYTES
from aligner.text.markup import descendants, parse_xml, too_deep
from aligner.text.readers.html import parse_html, read_html

_WORD_STYLES = """
p[style-name='Title'] => h1:fresh
p[style-name='Subtitle'] => h2:fresh
"""
_MEDIA = (".png", ".jpg", ".jpeg", ".gif", ".tif", ".tiff", ".bmp", ".emf", ".wmf", ".mp3", ".mp4")
_DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    ExpatError,
    OSError,
    EOFError,
    LookupError,
    ValueError,
    TypeError,
    AttributeError,
    RuntimeError,
)


def read_docx(data: bytes, name: str) -> Content:
    """With tracked changes accepted."""
    import mammoth

    with _opened(data, name, "a Word document"):
        html = mammoth.convert_to_html(
            io.BytesIO(data),
            style_map=_WORD_STYLES,
            include_embedded_style_map=False,
            convert_image=lambda image: [],
        ).value
    root = parse_html(html, name)
    for element in root.iter("a", "li"):
        if element.get("href", "").startswith(("#footnote-", "#endnote-")):
            element.set("role", "doc-noteref")
        elif element.get("id", "").startswith(("footnote-", "endnote-")):
            element.set("role", "doc-footnote")
    return read_html(root)


def read_epub(data: bytes, name: str) -> Content:
    with _opened(data, name, "an EPUB") as archive:
        container = parse_xml(archive.read("META-INF/container.xml"), name)
        package_path = container.xpath("//@full-path")[0]
        package = parse_xml(archive.read(package_path), f"{package_path} in {name}")
        items = {item.get("id"): item for item in descendants(package, "item")}
        locked = _encrypted(archive, name)
        blocks = []
        for reference in dict.fromkeys(r.get("idref") for r in descendants(package, "itemref")):
            href = unquote(items[reference].attrib["href"])
            path = posixpath.normpath(posixpath.join(posixpath.dirname(package_path), href))
            if path in locked:
                raise InputError(f"{name} is copy-protected. Use a copy without DRM.")
            if "html" in items[reference].get("media-type", "html"):
                blocks += read_html(parse_xml(archive.read(path), f"{path} in {name}")).blocks
    return Content(blocks, next((tag.text for tag in descendants(package, "language")), None))


def _encrypted(archive: zipfile.ZipFile, name: str) -> set[str]:
    if "META-INF/encryption.xml" not in archive.namelist():
        return set()
    listing = parse_xml(archive.read("META-INF/encryption.xml"), name)
    return {unquote(entry.get("URI", "")) for entry in descendants(listing, "CipherReference")}


@contextmanager
def _opened(data: bytes, name: str, kind: str) -> Iterator[zipfile.ZipFile]:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if sum(map(_cost, archive.infolist())) > MAX_UNPACKED_BYTES:
                raise InputError(
                    f"{name} unpacks to more than the limit of {MAX_UNPACKED_BYTES >> 20} MiB. "
                    "Divide it into several files."
                )
            yield archive
    except RecursionError:
        raise too_deep(name) from None
    except _DAMAGE as error:
        raise InputError(
            f"{name} cannot be opened as {kind} ({error}). Save it again, without a password."
        ) from None


def _cost(member: zipfile.ZipInfo) -> int:
    """Pictures and sound are not read. They hardly shrink, so only their growth counts."""
    is_media = member.filename.lower().endswith(_MEDIA)
    return max(0, member.file_size - member.compress_size * is_media)
