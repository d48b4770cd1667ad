"""Bytes to text."""

import re

from aligner.core.errors import InputError


def decode_text(data: bytes, name: str) -> str:
    """The text, with every kind of line ending as a newline."""
    text = data.decode("utf-8-sig", "replace")
    damaged = text.count("\ufffd") - data.count("\ufffd".encode())
    # Valid UTF-8 is never put to a guess, and a guess would garble all of a file that nearly is.
    if len(text) - len(text.encode("ascii", "ignore")) > 3 * damaged > 0:
        line = text.count("\n", 0, text.index("\ufffd")) + 1
        raise InputError(f"{name} is UTF-8 except in line {line}. Retype the odd character there.")
    if damaged or "\0" in text:
        import chardet

        encoding = chardet.detect(data, max_bytes=len(data), prefer_superset=True)["encoding"]
        try:
            text = data.decode(encoding or "")
        except (LookupError, UnicodeError):
            raise InputError(f"{name} is not text in a known encoding. Save it as UTF-8.") from None
    return re.sub(r"\r\r?\n|\r", "\n", text) if "\r" in text else text
