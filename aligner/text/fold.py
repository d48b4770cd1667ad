"""The text that models and the splitter see: modern letters and plain spaces."""

import re
import unicodedata
from collections.abc import Sequence

_LETTERS = str.maketrans(
    {"ſ": "s", "ẜ": "s", "ẝ": "s", "ꝛ": "r", "Ꝛ": "R", "⸗": "-", "\u0364": "\u0308"}
    | {"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl", "ﬅ": "st", "ﬆ": "st"}
    | dict.fromkeys("\u00ad\u200b\u2060\ufeff", "")
)
_OLD = re.compile(f"[{''.join(map(chr, _LETTERS))}]")


def fold(sentence: str) -> str:
    return " ".join(_modern(sentence).split())


def unfold_offsets(sentence: str) -> Sequence[int]:
    """For each offset in the folded sentence, its end included, the offset in this one."""
    if fold(sentence) == sentence:
        return range(len(sentence) + 1)
    offsets: list[int] = []
    end = 0
    for match in re.finditer(r"\S+", sentence):
        inside = _word_offsets(match[0], match.start())
        if inside:
            offsets += [end, *inside] if offsets else inside
            end = match.end()
    return [*offsets, end]


def _modern(text: str) -> str:
    if text.isascii():
        return text
    return unicodedata.normalize("NFC", text.translate(_LETTERS) if _OLD.search(text) else text)


def _word_offsets(word: str, start: int) -> Sequence[int]:
    if _modern(word) == word:
        return range(start, start + len(word))
    offsets: list[int] = []
    cluster = 0
    for index in range(1, len(word) + 1):
        letters = word[cluster:index]
        if index == len(word) or _stands_apart(letters, word[index]):
            offsets += [start + cluster] * len(_modern(letters))
            cluster = index
    return offsets


def _stands_apart(letters: str, following: str) -> bool:
    """Whether folding treats the next character without regard to the letters before it."""
    folded = _modern(following)
    if not folded or unicodedata.combining(unicodedata.normalize("NFD", folded)[0]):
        return False
    return _modern(letters + following) == _modern(letters) + folded
