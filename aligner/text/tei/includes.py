"""XInclude, confined to the corpus folder."""

import os
import re
from collections.abc import Callable, Iterator, Mapping, Set
from urllib.parse import unquote

from aligner.core.errors import InputError
from aligner.core.files import decode_text, read_bytes
from aligner.core.locations import bare, folder_of, is_uri, join
from aligner.text.limits import MAX_FILE_BYTES
from aligner.text.markup import XML_ID, Element, check_depth, local_name, parse_mending, parse_xml
from aligner.text.tei.origins import move_text

_NAMESPACE = "{http://www.w3.org/2001/XInclude}"
_UNREAD = frozenset({"teiHeader", "facsimile", "standOff"})
_MAX_NESTING = 20
_MAX_INCLUDES = 20_000


def gather_includes(
    location: str, data: bytes, root: str | None, skipped: Set[str] = _UNREAD
) -> dict[str, bytes]:
    """Every file that this one includes, at any depth, by its path from this one's folder.

    What the `skipped` elements include is left out.
    """
    root = root or folder_of(location)
    found: dict[str, bytes] = {}
    pending = [(parse_xml(data, location), os.path.basename(bare(location)))]
    room = MAX_FILE_BYTES
    while pending:
        tree, parent = pending.pop()
        for include, path in _includes(tree, parent, skipped):
            if path in found:
                continue
            target = _inside(root, location, path)
            try:
                found[path] = read_bytes(target, MAX_FILE_BYTES)
            except InputError as error:
                if include.find(f"{_NAMESPACE}fallback") is not None:
                    continue
                raise InputError(f"{location} includes a file, but {error}") from None
            if (room := room - len(found[path])) < 0:
                raise _too_much(location)
            if include.get("parse") != "text":
                pending.append((parse_xml(found[path], target), path))
    return found


def expand_includes(
    tree: Element,
    location: str,
    files: Mapping[str, bytes],
    parse: Callable[[bytes, str], tuple[Element, tuple[str, ...]]] = parse_mending,
) -> tuple[str, ...]:
    """Returns the warnings. An `include` that remains holds text or a fallback."""
    warnings: list[str] = []
    pending = [(tree, os.path.basename(bare(location)), 0)]
    room, count = MAX_FILE_BYTES, 0
    while pending:
        subtree, parent, nesting = pending.pop()
        for include, path in _includes(subtree, parent, _UNREAD):
            if path not in files:
                continue
            room, count = room - len(files[path]), count + 1
            if room < 0 or count > _MAX_INCLUDES or nesting == _MAX_NESTING:
                raise _too_much(location)
            del include[:]
            include.text = None
            if include.get("parse") == "text":
                include.text = re.sub(r"[\0-\x1f]", " ", decode_text(files[path], path))
            else:
                included, slips = parse(files[path], path)
                warnings += [f"includes {os.path.basename(path)}, which {slip}" for slip in slips]
                part = _pointed_at(included, include.get("xpointer"), path)
                move_text(include, "tail", part, "tail")
                include.getparent().replace(include, part)
                pending.append((part, path, nesting + 1))
    check_depth(tree, location)
    return tuple(warnings)


def _includes(tree: Element, parent: str, skipped: Set[str]) -> Iterator[tuple[Element, str]]:
    for include in list(tree.iterdescendants(f"{_NAMESPACE}include")):
        if skipped.isdisjoint(map(local_name, include.iterancestors())):
            href = unquote(include.get("href") or os.path.basename(parent))
            path = os.path.normpath(os.path.join(os.path.dirname(parent), href))
            yield include, href if is_uri(href) else path


def _inside(root: str, location: str, path: str) -> str:
    # A URI has no links to follow, and its scheme and bucket compare like folders.
    resolve = os.path.normpath if is_uri(root) else os.path.realpath
    target = resolve(os.path.join(os.path.dirname(bare(location)), path))
    below = os.path.relpath(target, resolve(bare(root)))
    if is_uri(path) or below.split(os.sep)[0] == os.pardir:
        raise InputError(
            f"{location} includes {path}, which lies outside the corpus folder {root}. "
            "Move it inside."
        )
    return join(root, below)


def _pointed_at(tree: Element, pointer: str | None, path: str) -> Element:
    if pointer is None:
        return tree
    wanted = pointer.removeprefix("element(").removesuffix(")")
    for element in tree.iter():
        if element.get(XML_ID) == wanted:
            return element
    raise InputError(f"The xpointer {pointer!r} is no xml:id in {path}. Point at an xml:id.")


def _too_much(location: str) -> InputError:
    return InputError(
        f"{location} includes itself, or more than the limit of {MAX_FILE_BYTES >> 20} MiB, "
        f"{_MAX_INCLUDES:,} files or {_MAX_NESTING} levels. Check its includes."
    )
