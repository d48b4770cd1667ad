"""How a run finds its corpus again, for an export that writes the edition's own files."""

import os
import re
from contextlib import suppress

import msgspec

from aligner.core.locations import as_text, below, is_absolute, is_uri, real
from aligner.settings.sections import Pairing

_CREDENTIALS = re.compile(r"(?<=://)[^/:@]*:[^@]*@")


class Origin(msgspec.Struct, frozen=True):
    # Relative to the output where both are on one disk: they may move together, and a record that
    # is published tells less.
    corpus: str
    pairing: Pairing


def origin_of(corpus: str, pairing: Pairing, output: str) -> Origin:
    return Origin(place_from(corpus, output), pairing)


def place_from(corpus: str, output: str) -> str:
    """How a file in the output names the corpus."""
    if is_uri(corpus):
        corpus = _CREDENTIALS.sub("", corpus, 1)
    elif not is_uri(output):
        # Windows has no way from one drive to another.
        with suppress(ValueError):
            corpus = os.path.relpath(corpus, real(output)).replace(os.sep, "/")
    return as_text(corpus)


def corpus_location(origin: Origin, output: str) -> str:
    return origin.corpus if is_absolute(origin.corpus) else below(real(output), origin.corpus)
