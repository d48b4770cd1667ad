"""Cut both texts into their own frequent pieces of words, in whatever script."""

import re
import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from tokenizers import Tokenizer, models, pre_tokenizers, trainers

from aligner.core.encodings import Array

# A piece grows while the text has it this often, so that stems outlast their inflections.
_LEAST_COUNT = 6
_MOST_PIECES = 12_000
# Of a longer sentence the first so many count, which keeps the work linear.
_MOST_IN_A_SENTENCE = 120
_ACCENT = re.compile("[\u0300-\u036f]")


class Pieces(NamedTuple):
    """Sentence `i` has the distinct pieces `ids[offsets[i]:offsets[i + 1]]`."""

    ids: Array
    offsets: Array
    # Each piece's share of this text.
    shares: Array


def cut_pieces(source: Sequence[str], target: Sequence[str]) -> tuple[Pieces, Pieces]:
    """The same letters get the same id on both sides."""
    sides = [list(map(_plain, texts)) for texts in (source, target)]
    tokenizer = Tokenizer(models.BPE())
    tokenizer.pre_tokenizer = pre_tokenizers.BertPreTokenizer()
    trainer = trainers.BpeTrainer(
        vocab_size=_MOST_PIECES, min_frequency=_LEAST_COUNT, show_progress=False
    )
    tokenizer.train_from_iterator(sides[0] + sides[1], trainer)

    def pieces(texts: list[str]) -> Pieces:
        found = tokenizer.encode_batch_fast(texts)
        sentences = [list(dict.fromkeys(one.ids))[:_MOST_IN_A_SENTENCE] for one in found]
        ids = np.array([piece for sentence in sentences for piece in sentence], np.int64)
        counts = np.bincount(ids, minlength=tokenizer.get_vocab_size())
        return Pieces(ids, np.cumsum([0, *map(len, sentences)]), counts / max(len(ids), 1))

    return pieces(sides[0]), pieces(sides[1])


def _plain(text: str) -> str:
    """Without case and accents, in which old spelling varies."""
    return _ACCENT.sub("", unicodedata.normalize("NFKD", text.casefold()))
