"""Bytes to text."""

import re

from aligner.core.errors import InputError
from aligner.text.language import detect_language

# Offered every code page, charset-normalizer takes French for Baltic and German for DOS.
_COMMON = """utf_16 utf_16_le utf_16_be utf_32 cp1250 cp1251 cp1252 cp1253 cp1254 cp1255 cp1256
    cp1257 iso8859_2 koi8_r cp874 gb18030 big5 cp932 euc_jp cp949"""
_MAC_LETTERS = re.compile(b"[%s]" % "äöüéèêàç".encode("mac_roman"))
_OTHER_SCRIPT = re.compile(rb"\0|[\x80-\xff]{4}")
_WESTERN_LANGUAGES = {"de", "en", "fr", "es", "it", "pt", "nl", "da", "no", "sv", "fi", "ca", "la"}


def decode_text(data: bytes, name: str) -> str:
    """The text, with every kind of line ending as a newline."""
    text = data.decode("utf-8-sig", "replace")
    # Valid UTF-8 is never put to a guess, which can go wrong: "déçu à Noël" became ISO 8859-16.
    if "\0" in text or ("\ufffd" in text and text.count("\ufffd") > data.count(b"\xef\xbf\xbd")):
        _refuse_damaged_utf8(text, name)
        text = _decode_legacy(data, name)
    return re.sub(r"\r\r?\n|\r", "\n", text) if "\r" in text else text


def _refuse_damaged_utf8(text: str, name: str) -> None:
    """Any guess would garble the sound letters."""
    damaged = text.count("\ufffd")
    sound = len(text) - len(text.encode("ascii", "ignore")) - damaged
    if sound > 2 * damaged > 0:
        line = text.count("\n", 0, text.index("\ufffd")) + 1
        raise InputError(f"{name} is UTF-8 except in line {line}. Retype the odd character there.")


def _decode_legacy(data: bytes, name: str) -> str:
    from charset_normalizer import from_bytes

    language = detect_language(data.decode("cp1252", "replace"))
    if language in _WESTERN_LANGUAGES and not _OTHER_SCRIPT.search(data):
        offered, tolerance = ["mac_roman" if _MAC_LETTERS.search(data) else "cp1252"], 1.0
    else:
        offered, tolerance = _COMMON.split(), 0.2
    best = from_bytes(data, cp_isolation=offered, threshold=tolerance).best()
    if best is None or "\0" in str(best):
        raise InputError(f"{name} is not text in a known encoding. Save it as UTF-8.")
    return str(best)
