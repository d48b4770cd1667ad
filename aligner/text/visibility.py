"""What of a marked-up text a reader sees: judgements that several formats share."""

import re

_HIDING = re.compile(r"(?i)(?:^|[;\s])(?:display\s*:\s*none|visibility\s*:\s*(?:hidden|collapse))")
_WORD = re.compile(r"[^\W\d_]{3,}")
_LABEL = re.compile(r"(?i)[ivxlcdm]+|page|pag|seite|fol|note|footnote|anm|back|return")
_PICTURE = re.compile(
    r"(?i).*\.\w{3,4}|(?:ima?ge?|picture|photo|figure|fig|illustration|icon|logo|ornament"
    r"|decoration|cover|bild|grafik|inline|alt)[\W\d_]*"
)
_STRESS = re.compile(
    r"(?i)font-style\s*:\s*(?:italic|oblique|(normal))|font-weight\s*:\s*(?:bold|[6-9]00)"
    r"|text-decoration[\w-]*\s*:\s*underline"
)
_NOTE_NUMBER = re.compile(r"\s*[\[(]?(\d{1,4}[a-z]?|[a-z]|[ivx]{2,5}|[*†‡§]{1,4})[\]).:]?\s*")


def stress_of(style: str) -> bool | None:
    """Whether CSS declarations set text in italics or the like. None if they do not say."""
    found = _STRESS.findall(style)
    return not all(found) if found else None


def note_number(text: str) -> str | None:
    """Of a mark such as `[12]` or `*`."""
    match = _NOTE_NUMBER.fullmatch(text)
    return match and match[1]


def hides(style: str) -> bool:
    """For CSS declarations."""
    return bool(_HIDING.search(style))


def is_label(text: str) -> bool:
    """Such as `12`, `[Pg iv]` or `*`. Words stay, even where their markup calls them a mark."""
    return len(text.strip()) < 30 and all(map(_LABEL.fullmatch, _WORD.findall(text)))


def is_letter(description: str) -> bool:
    return 0 < sum(map(str.isalpha, description)) <= 2 and len(description) <= 4


def stands_for_text(description: str, *, in_line: bool) -> bool:
    """Whether a picture shows this very letter or word, and is not merely described by it."""
    is_word = len(description.split()) == 1 and not _PICTURE.fullmatch(description)
    return is_letter(description) or (in_line and is_word)
