"""Read `ID.corrections.json`, the file that the report's pages save."""

import re

import msgspec

from aligner.core.alignment import Correction
from aligner.core.errors import InputError
from aligner.core.files import decode_text


class _Header(msgspec.Struct):
    format: int


class _File(_Header, forbid_unknown_fields=True):
    corrections: list[Correction]


def read_corrections(data: bytes, name: str) -> list[Correction]:
    text = decode_text(data, name)
    try:
        version = msgspec.json.decode(text, type=_Header).format
        if version > CORRECTIONS_FORMAT:
            raise InputError(
                f"{name} has format {version}, and this release reads up to "
                f"{CORRECTIONS_FORMAT}. Upgrade aligner."
            )
        return msgspec.json.decode(text, type=_File).corrections
    except (msgspec.DecodeError, RecursionError) as error:
        raise InputError(f"{name} is not a corrections file: {_explain(error, text)}") from None


def _explain(error: Exception, text: str) -> str:
    if re.search(r"^<{7} ", text, re.MULTILINE):
        return "it holds an unresolved merge conflict. Keep both sides' corrections."
    cause = re.sub(r"byte (\d+)", lambda byte: f"line {_line_at(text, int(byte[1]))}", str(error))
    return f"{cause}. Mend it, or restore it from version control."


def _line_at(text: str, byte: int) -> int:
    return text.encode().count(b"\n", 0, byte) + 1


CORRECTIONS_FORMAT = 1
