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


@cache
def language_code(written: str | None) -> str | None:
    """The standard tag: `de` for DE, ger or German, and `en-GB` for en_gb. None for no language."""
    if not (written := (written or "").strip()):
        return None
    import langcodes

    try:
        language = (
            langcodes.get(written) if langcodes.tag_is_valid(written) else langcodes.find(written)
        )
    except LookupError:
        return None
    return None if language.language in (None, "mul") else langcodes.standardize_tag(language)


def primary_language(code: str | None) -> str | None:
    """`en` for en-GB."""
    return code and code.partition("-")[0]


def detect_language(text: str) -> str | None:
    """From samples across the text, since a book may open in another language. None if unsure."""
    step = max(len(text) // 8, _SAMPLE)
    sample = " ".join(text[start : start + _SAMPLE] for start in range(0, len(text), step))
    guesses = pycld2.detect(_NOT_TEXT.sub(" ", sample), isPlainText=True)[2]
    return primary_language(language_code(guesses[0][1]))
