"""The ends of sentences in scripts that have marks of their own, or none."""

import re
from collections.abc import Iterator

from aligner.text.scripts import TERMINALS

MARKS = TERMINALS + "．\u037e"

_GREEK, _INDIC, _ETHIOPIC = "\u0370-\u03ff\u1f00-\u1fff", "\u0900-\u0dff", "\u1200-\u135a"
_WIDE_STOPS = "。！？｡．"
_END = re.compile(
    rf"""(?P<mark> [{TERMINALS}\u037e]+ | ፡፡ | ﴿\d+﴾ | ۝\d*
           | ．(?: (?<=[^０-９\dＡ-Ｚａ-ｚ]．) | (?<=[０-９\d]．) (?![０-９\d]) (?<!^..) )
           # As they are typed on keyboards that lack them.
           | ;(?<=[{_GREEK}\u0300-\u036f’'\]>⟩];) | ::(?<=[{_ETHIOPIC}]::) | :(?<=[ա-և]:)
           | \|(?: (?<=[{_INDIC}]\|) | (?<=[{_INDIC}]\ \|) ) \|?
           | \|(?<=[^\W\d]\ \|)\|? | \|\|(?=\ ?\d) | //(?=\ ?\d[\d.]*\ ?//)
           # Tibetan leaves out the shad after these letters.
           | [ཀག][\u0f72-\u0f7d]?(?=\ [ཀ-ཬ]) )
         (?: \ ?\d[\d.,-]{{0,10}}\ ?(?:[।॥]+|\|+|//) | \ ?[﴿۝]\d+﴾? | \ [།༎]+ )?
         (?: (?<=[{_WIDE_STOPS}]) [”’」』｣）》】〕…!?]+
           | (?<![{_WIDE_STOPS}]) (?: [!?"'”’»›)\]]+ | \ [»›](?=\s|$) ) )?""",
    re.VERBOSE,
)
_MAY_END = re.compile(f"[{MARKS}{_GREEK}{_INDIC}{_ETHIOPIC}ա-ևཀག|﴿۝]|//")
_VERSES = re.compile(f"[{_INDIC}]|\\|\\| ?\\d")
_IS_GREEK = re.compile(f"[{_GREEK}]")
# Thai and Lao have no stop. A space ends a sentence or a clause, so short pieces are joined.
_SPACE_END = re.compile(
    r".{40,400}?[\u0e01-\u0e2e\u0e30-\u0e45\u0e47-\u0e4e\u0e81-\u0ec4\u0ec8-\u0ecd]"
    r"(?= [\u0e01-\u0e44\u0e81-\u0ec4])"
)


def script_ends(text: str, language: str | None) -> Iterator[tuple[int, int]]:
    """The offset after each mark, and that after the quotation marks or verse number it takes."""
    if language in ("th", "lo"):
        yield from ((match.end(), match.end()) for match in _SPACE_END.finditer(text))
    if text.isascii() and "|" not in text and "//" not in text:
        return
    has_verses = language in ("sa", "pi") or bool(_VERSES.search(text))
    for match in _END.finditer(text) if _MAY_END.search(text) else ():
        if _is_end(match, language, has_verses):
            yield match.end("mark"), match.end()


def _is_end(match: re.Match[str], language: str | None, has_verses: bool) -> bool:
    """In another language's sentence, a semicolon or a bar is just that."""
    text, position = match.string, match.start()
    if match["mark"] == ";":
        goes_on = language in ("el", "grc") or _IS_GREEK.search(text, position, position + 6)
        return bool(goes_on and _IS_GREEK.search(text, max(0, position - 15), position))
    return has_verses or match["mark"][0] != "|"
