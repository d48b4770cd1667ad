"""Text to tokens, quickly from the first call on."""

from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

import msgspec
from tokenizers import Encoding, Tokenizer

# Characters. Past this, picking the vocabulary's pieces saves nothing over loading them all.
_SHORT = 100_000


class Tokeniser:
    """Loading LaBSE's half a million pieces takes longer than aligning a page. So a short first
    request gets only the pieces that occur in it, which gives the same tokens."""

    def __init__(self, file: Path) -> None:
        self._file, self._used = file, False

    def __call__(self, texts: Sequence[str]) -> list[Encoding]:
        """Each begins and ends with the model's special token."""
        short = (
            not self._used and not _whole.cache_info().currsize and sum(map(len, texts)) < _SHORT
        )
        self._used = True
        return ((short and self._only_for(texts)) or _whole(self._file)).encode_batch(texts)

    def _only_for(self, texts: Sequence[str]) -> Tokenizer | None:
        unparsed = msgspec.json.Decoder(dict[str, msgspec.Raw])
        parts = unparsed.decode(self._file.read_bytes())
        model = unparsed.decode(parts["model"])
        if bytes(model.get("type", b"")) != b'"WordPiece"':
            return None
        vocabulary = msgspec.json.decode(model["vocab"])

        def with_pieces(pieces: set[str]) -> Tokenizer:
            kept = {piece: vocabulary[piece] for piece in pieces if piece in vocabulary}
            return _tokenizer(msgspec.json.encode(parts | {"model": model | {"vocab": kept}}))

        special = {token["content"] for token in msgspec.json.decode(parts["added_tokens"])}
        bare = with_pieces(special)
        text = bare.normalizer.normalize_str(" ".join(texts))
        words = {word for word, _ in bare.pre_tokenizer.pre_tokenize_str(text)}
        pieces = {
            f"{bare.model.continuing_subword_prefix if start else ''}{word[start:end]}"
            for word in words
            if len(word) <= bare.model.max_input_chars_per_word
            for end in range(len(word) + 1)
            for start in range(end)
        }
        return with_pieces(special | pieces | {bare.model.unk_token})


# One model is loaded twice: with the layers for tokens, and with all.
@lru_cache(maxsize=1)
def _whole(file: Path) -> Tokenizer:
    return _tokenizer(file.read_bytes())


def _tokenizer(description: bytes) -> Tokenizer:
    tokenizer = Tokenizer.from_buffer(description)
    tokenizer.no_truncation()
    tokenizer.no_padding()
    # "[SEP]" in an edition is text.
    tokenizer.encode_special_tokens = True
    return tokenizer
