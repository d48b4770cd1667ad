"""Language codes, as people write them and as detected offline."""

import re
from functools import cache

import pycld2

_SAMPLE = 4_000
# CLD2 refuses control characters and noncharacters; the highest planes tell it nothing.
_NOT_TEXT = re.compile(
    r"[\0-\x1f\x7f-\x9f\ud800-\udfff\ufdd0-\ufdef\ufffe\uffff"
    r"\U0001fffe-\U0001ffff\U0002fffe-\U0010ffff]"
)
_ALIASES = {
    "de": "deu ger deutsch",
    "en": "eng englisch",
    "fr": "fra fre français französisch",
    "es": "spa español",
    "it": "ita italiano",
    "pt": "por",
    "nl": "nld dut",
    "ru": "rus",
    "pl": "pol",
    "cs": "ces cze",
    "el": "ell gre",
    "la": "lat",
    "he": "heb iw hebrew",
    "ar": "ara",
    "zh": "zho chi",
    "ja": "jpn",
}


@cache
def language_code(written: str | None) -> str | None:
    """`de` for DE, de-AT, ger or German; None for what names no language."""
    primary = re.split(r"[-_]", (written or "").strip().lower())[0]
    code = _codes().get(primary, primary)
    return code if re.fullmatch("[a-z]{2,3}", code) and code not in ("un", "und", "mul") else None


def detect_language(text: str) -> str | None:
    """From samples across the text, since a book may open in another language. None if unsure."""
    step = max(len(text) // 8, _SAMPLE)
    sample = " ".join(text[start : start + _SAMPLE] for start in range(0, len(text), step))
    guesses = pycld2.detect(_NOT_TEXT.sub(" ", sample), isPlainText=True)[2]
    return language_code(guesses[0][1])


@cache
def _codes() -> dict[str, str]:
    names = {name.lower(): code for name, code in pycld2.LANGUAGES}
    return names | {alias: code for code, aliases in _ALIASES.items() for alias in aliases.split()}
