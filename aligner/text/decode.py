"""Bytes to text."""

from aligner.core.errors import InputError


def decode_text(data: bytes, name: str) -> str:
    from charset_normalizer import from_bytes

    match = from_bytes(data).best()
    if match is None:
        raise InputError(f"{name} is not text in a known encoding. Save it as UTF-8.")
    return str(match)
