"""Make one side a language that the encoder does not know, by changing its letters."""

import random
import re
import unicodedata

from aligner.training.examples import Example

_VOWELS, _CONSONANTS = "aeiouy", "bcdfghklmnprstvwz"
# Deseret, which no encoder has pieces for.
_FOREIGN = "".join(map(chr, range(0x10428, 0x10428 + len(_VOWELS + _CONSONANTS))))


def enciphered(example: Example, rng: random.Random) -> Example:
    """In another script, or in Latin letters with some names left as they are."""
    shuffled = "".join("".join(rng.sample(kind, len(kind))) for kind in (_VOWELS, _CONSONANTS))
    latin = rng.random() < 0.5
    letters = shuffled if latin else _FOREIGN
    plain = _VOWELS + _CONSONANTS
    table = str.maketrans(plain + plain.upper(), letters + letters.upper())
    kept = rng.choice([0, 3, 6]) if latin else 0

    def encipher(word: re.Match[str]) -> str:
        is_name = word.start() and word[0].istitle() and sum(word[0].encode()) % 10 < kept
        bare = unicodedata.normalize("NFD", word[0]).encode("ascii", "ignore").decode()
        return word[0] if is_name or not bare else bare.translate(table)

    # Both sides at times, as with two versions in one such language.
    sides = (0, 1) if rng.random() < 0.15 else (1,)
    return Example(
        *(
            [(re.sub(r"\w+", encipher, text) if side in sides else text, n) for text, n in lines]
            for side, lines in enumerate(example)
        )
    )
