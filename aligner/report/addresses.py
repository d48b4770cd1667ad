"""The address of each sentence, by which readers cite it. static/address.js finds it again."""

from collections import Counter
from collections.abc import Iterator, Sequence
from zlib import crc32

from aligner.core.document import Document
from aligner.text.fold import fold

# A shorter sentence, such as "Yes.", may well be said again in the next revision.
_DISTINCTIVE = 15


def addresses(document: Document, key: str) -> list[str]:
    """`KEY-WORDING`, or `KEY-WORDING-BEFORE-AFTER` where the wording does not tell it apart.

    Nothing is counted, so an address outlives insertions and does not pass to another sentence.
    """
    texts = [fold(text) for text in document.texts]
    digests = [crc32(text.encode()) for text in texts]
    uses = Counter(digests)
    distinct = [
        uses[digest] == 1 and len(text) >= _DISTINCTIVE
        for text, digest in zip(texts, digests, strict=True)
    ]
    before = _contexts(texts, distinct)
    after = reversed(list(_contexts(texts[::-1], distinct[::-1])))
    return [
        f"{key}-{digest:08x}" + ("" if alone else f"-{left >> 8:06x}-{right >> 8:06x}")
        for digest, alone, left, right in zip(digests, distinct, before, after, strict=True)
    ]


def _contexts(texts: Sequence[str], distinct: Sequence[bool]) -> Iterator[int]:
    """For each sentence, a digest of those before it, back to the nearest distinctive one."""
    digest = 0
    for text, alone in zip(texts, distinct, strict=True):
        yield digest
        digest = crc32(f"{text}\n".encode(), 0 if alone else digest)
