"""Language codes, as people write them and as detected offline."""

from functools import cache

_SAMPLES, _SAMPLE = 8, 500
# The probability that a guess needs. In a long text, doubt means a language that the model lacks.
_LEAST, _LEAST_IF_LONG, _LONG = 0.7, 0.9, 1_000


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
    from aligner.text.language_model import identifier

    step = max(len(text) // _SAMPLES, _SAMPLE)
    sample = " ".join(text[start : start + _SAMPLE] for start in range(0, len(text), step))
    language, probability = identifier().classify(sample)
    sure = probability >= (_LEAST_IF_LONG if len(sample) > _LONG else _LEAST)
    # zxx is the tag for what is no language.
    return primary_language(language_code(language)) if sure and language != "zxx" else None
