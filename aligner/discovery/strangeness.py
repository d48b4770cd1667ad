"""Whether the encoder lacks a text's language. It then cuts the words into very small pieces."""

import numpy as np
import regex

# Short words are one token in any language. These scripts write a syllable as one letter.
_LONG_WORD = regex.compile(r"(?V1)[[\pL\pM]--[\p{Han}\p{Hira}\p{Kana}\p{Hang}\p{Ethi}]]{4,}")
# Letters a token in long words: Kabyle has 2.2 and Manx 2.6, old Basque 3.1 and English 5.
_STRANGE, _KNOWN = 2.9, 3.3
# Scripts without capitals have fewer letters to a word, and so to a token.
_WITHOUT_CAPITALS = 1.3


def long_words(text: str) -> str:
    return " ".join(_LONG_WORD.findall(text))


def strangeness(words: str, tokens: int) -> float:
    """From 0 to 1, given a text's `long_words` and the tokens that they make."""
    letters = len(words.replace(" ", "")) * (_WITHOUT_CAPITALS if words == words.swapcase() else 1)
    # One more token of a known language, so that a name or two do not decide.
    return float(np.interp((letters + 4) / (tokens + 1), (_STRANGE, _KNOWN), (1, 0)))
