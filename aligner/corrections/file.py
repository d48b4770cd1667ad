"""The files of corrections: their names, reading them, and appending to them."""

import codecs
import json
import os
import re
import unicodedata
from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

import msgspec

from aligner.core.correction import Correction
from aligner.core.document import Pair
from aligner.core.errors import InputError, UsageError
from aligner.core.files import decode_text, read_bytes, sync_folder
from aligner.core.locations import folder_of, is_uri, join

CORRECTIONS_FORMAT = 2
MOST_BYTES = 100 << 20

_NAME = re.compile(r"(?P<id>[^.].*)\.corrections(?:[ (_.-].*)?\.jsonl?")
# No string can hold this, as its quotation marks would be escaped.
_LINE_START = re.compile(r'(?=\{\s*"format"\s*:)')
_MARKER = re.compile(r"(?:<{7}|\|{7}|={7}|>{7})(?: .*)?")
_HUNK = re.compile(r"^<{7}.*\n((?s:.*?))(?:^\|{7}(?s:.*?))?^={7}\n((?s:.*?))^>{7}.*\n?", re.M)
# As some editors save a file again.
_WIDE = {codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"}
_REMEDY = "Mend it, or restore it from version control."
_TORN_CHARACTER = re.compile(rb"[\xc2-\xf4][\x80-\xbf]{0,2}(?=[\0\r\n]|\Z)")


class Log(NamedTuple):
    # Each once, whether it still holds or was replaced.
    corrections: tuple[Correction, ...] = ()
    warnings: tuple[str, ...] = ()


class _Header(msgspec.Struct):
    format: int


class _Format1(_Header, forbid_unknown_fields=True):
    corrections: list[Correction]


def pair_named(file_name: str) -> str | None:
    """The id of the pair whose corrections a file of this name holds, in NFC."""
    match = ".corrections" in file_name and _NAME.fullmatch(unicodedata.normalize("NFC", file_name))
    return match["id"] if match else None


def log_file(pair: Pair, author: str) -> str:
    """A file for each author spares git the merging."""
    folders = [*map(folder_of, pair.corrections), *pair.source.folders[:1]]
    name = re.sub(r"\W+", "-", unicodedata.normalize("NFC", author))[:40].strip("-")
    parts = filter(None, [pair.id, "corrections", name, "jsonl"])
    return join(folders[0] if folders else pair.root or ".", ".".join(parts))


def read_log(files: Iterable[str]) -> Log:
    return union(parse_file(read_bytes(file, MOST_BYTES), file) for file in files)


def union(logs: Iterable[Log]) -> Log:
    corrections: dict[Correction, None] = {}
    warnings: list[str] = []
    for log in logs:
        corrections |= dict.fromkeys(log.corrections)
        warnings += log.warnings
    return Log(tuple(corrections), tuple(warnings))


def parse_file(data: bytes, name: str) -> Log:
    """Of either format, as an editor, git or an interrupted save may have left it."""
    text = _text_of(data, name)
    is_log = name.endswith(".jsonl") or re.search(r'"format"\s*:\s*2\s*,\s*"id"', text)
    if is_log and not re.search(r'"corrections"\s*:', text):
        return _parse_log(text, name)
    sides = dict.fromkeys(_HUNK.sub(side, text) for side in (r"\1", r"\2"))
    return union(Log(tuple(_parse_format_1(side, name))) for side in sides)


def parse_lines(data: bytes, name: str) -> list[Correction]:
    """Lines that are yet to be saved, of which none may be cut off."""
    log = _parse_log(_text_of(data, name), name)
    if log.warnings:
        raise InputError(f"{name} has a line that is cut off. Send it again.")
    return list(log.corrections)


def format_lines(corrections: Iterable[Correction]) -> bytes:
    def line(correction: Correction) -> bytes:
        fields = msgspec.structs.asdict(correction)
        quotes = {side: fields.pop(side) for side in ("source", "target")}
        ordered = {"format": CORRECTIONS_FORMAT, "id": correction.id} | fields | quotes
        return msgspec.json.encode({name: value for name, value in ordered.items() if value})

    return b"".join(line(correction) + b"\n" for correction in corrections)


def append(path: str, corrections: Sequence[Correction]) -> None:
    """They are on disk when this returns. One write keeps the lines of several processes apart."""
    if is_uri(path):
        raise UsageError(f"{path} cannot be appended to. Work on a local copy of the corpus.")
    with open(path, "a+b", buffering=0) as file:
        file.seek(0)
        data = _continuing(file.readall(), format_lines(corrections))
        if file.write(data) != len(data):
            raise OSError(f"{path} took only part of the corrections. Is the disk full?")
        os.fsync(file.fileno())
    sync_folder(os.path.dirname(os.path.abspath(path)))


def _continuing(held: bytes, lines: bytes) -> bytes:
    """On a line of their own after a torn one, and in the encoding that the file has by now."""
    gap = b"" if held[-1:] in b"\n" else b"\n"
    if wide := _WIDE.get(held[:2]):
        return (gap + lines).decode().encode(wide)
    if held.decode(errors="replace").encode() != held:
        lines = b"".join(f"{json.dumps(json.loads(one))}\n".encode() for one in lines.splitlines())
    return gap + lines


def _text_of(data: bytes, name: str) -> str:
    if b"\0" not in data[:4] or not data.strip(b"\0"):
        with suppress(UnicodeError):
            whole = _TORN_CHARACTER.sub(lambda end: end[0].decode(errors="ignore").encode(), data)
            return re.sub(r"\r+\n?", "\n", whole.decode("utf-8-sig"))
    return decode_text(data, name)


def _parse_log(text: str, name: str) -> Log:
    corrections, warnings = [], []
    for number, line in enumerate(text.split("\n"), 1):
        where = f"{name}, line {number}"
        # `cat` runs two lines together if a file lacks its last line end.
        for piece in _LINE_START.split(line):
            # A power cut leaves zeros.
            if not (piece := piece.strip(" \t\0\x1a\ufeff")) or _MARKER.fullmatch(piece):
                continue
            if correction := _parse_line(piece, where):
                corrections.append(correction)
            else:
                warnings.append(
                    f"{where} is cut off, as by an interrupted save, and is passed over. Delete it."
                )
    return Log(tuple(dict.fromkeys(corrections)), tuple(warnings))


def _parse_line(line: str, where: str) -> Correction | None:
    """None if it is only the beginning of one."""
    try:
        fields = msgspec.json.decode(line, type=dict[str, Any])
        _check_format(msgspec.convert(fields, _Header).format, where)
        del fields["format"]
        return msgspec.convert(fields, Correction)
    except (msgspec.DecodeError, RecursionError) as error:
        if line.startswith("{") and str(error) == "Input data was truncated" and not _is_json(line):
            return None
        raise InputError(f"{where} is no correction: {error}. {_REMEDY}") from None


def _is_json(line: str) -> bool:
    """msgspec takes half of a surrogate pair for the end of its input."""
    with suppress(ValueError):
        return bool(json.loads(line))
    return False


def _parse_format_1(text: str, name: str) -> list[Correction]:
    def check_keys(fields: list[tuple[str, Any]]) -> None:
        if len(dict(fields)) < len(fields):
            raise InputError(
                f"{name} has a key twice in one entry, as when both sides of a merge are kept. "
                "Restore the two versions from version control, and keep them as two files."
            )

    try:
        _check_format(msgspec.json.decode(text, type=_Header).format, name)
        json.loads(text, object_pairs_hook=check_keys)
        return msgspec.json.decode(text, type=_Format1).corrections
    except (msgspec.DecodeError, RecursionError) as error:
        raise InputError(f"{name} is not a corrections file: {_explain(error, text)}") from None


def _check_format(version: int, name: str) -> None:
    if version > CORRECTIONS_FORMAT:
        raise InputError(
            f"{name} has format {version}, and this release reads up to {CORRECTIONS_FORMAT}. "
            "Upgrade aligner."
        )


def _explain(error: Exception, text: str) -> str:
    if re.search(r"^<{7} ", text, re.MULTILINE):
        return f"it holds part of a merge conflict. {_REMEDY}"
    cause = re.sub(r"byte (\d+)", lambda byte: f"line {_line_at(text, int(byte[1]))}", str(error))
    return f"{cause}. {_REMEDY}"


def _line_at(text: str, byte: int) -> int:
    return text.encode().count(b"\n", 0, byte) + 1
