"""Cut and join sentences where an editor said so. The document's text stays as it is."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from aligner.core.correction import Correction
from aligner.core.document import Document, Sentence
from aligner.corrections.log import live
from aligner.corrections.quotes import LostQuoteError, finder_of, squeeze


class Mend(NamedTuple):
    correction: Correction
    # In the squeezed text, which is the same before and after mending. None if it is lost.
    position: int | None
    # Why it cannot be made.
    fault: str | None = None
    rivals: tuple[Correction, ...] = ()


def mend(
    corrections: Sequence[Correction], source: Document, target: Document
) -> tuple[Document, Document]:
    return mend_document(source, corrections), mend_document(target, corrections, "target")


def mend_document(
    document: Document, corrections: Sequence[Correction], side: str = "source"
) -> Document:
    mends = [m for m in locate_mends(document, corrections, side) if not (m.fault or m.rivals)]
    if not mends:
        return document
    edges = finder_of(document).edges
    cuts, joins = (
        sorted({m.position for m in mends if m.position and m.correction.kind == kind})
        for kind in ("cut", "join")
    )
    joined = set(joins)
    sentences: list[Sentence] = []
    for sentence, (start, end) in zip(document.sentences, pairwise(edges), strict=True):
        inside = cuts[bisect_right(cuts, start) : bisect_left(cuts, end)]
        first, *rest = _cut(document, sentence, [at - start for at in inside])
        if start in joined:
            first = _join(sentences.pop(), first)
        sentences += [first, *rest]
    return replace(document, sentences=tuple(sentences))


def locate_mends(document: Document, corrections: Sequence[Correction], side: str) -> list[Mend]:
    """The live ones of that side. The document may have been mended by them already."""
    own = [one for one in live(corrections) if one.is_mend and getattr(one, side)]
    mends = [_locate(document, one, side) for one in own]
    at: defaultdict[int | None, list[Correction]] = defaultdict(list)
    for found in (found for found in mends if not found.fault):
        at[found.position].append(found.correction)
    return [
        found._replace(rivals=tuple(c for c in at[found.position] if c.kind != correction.kind))
        for correction, found in zip(own, mends, strict=True)
    ]


def _locate(document: Document, correction: Correction, side: str) -> Mend:
    finder = finder_of(document)
    try:
        position = finder.find_seam(correction.quotes[0])
    except LostQuoteError as reason:
        return Mend(correction, None, f"its {side} text {reason}")
    left, right = finder.beside(position)
    paragraphs = {document.sentences[index].paragraph for index in (left, right)}
    if correction.kind == "join" and (len(paragraphs) > 1 or right - left > 1):
        return Mend(correction, position, "its sentences stand in two paragraphs")
    return Mend(correction, position)


def _join(left: Sentence, right: Sentence) -> Sentence:
    """An id or a line of the file that named half of it would lead an export to half its text."""
    return left._replace(
        end=right.end,
        emphasis=left.emphasis + right.emphasis,
        xml_id=left.xml_id if left.xml_id == right.xml_id else None,
        line=left.line if left.line == right.line else None,
    )


def _cut(document: Document, sentence: Sentence, positions: Sequence[int]) -> Iterator[Sentence]:
    """The positions count in the sentence's squeezed text."""
    if not positions:
        yield sentence
        return
    text = document.text[sentence.start : sentence.end]
    # The last offset of each, so that white space and combining marks stay on its left.
    offsets = [
        bisect_right(range(len(text)), position, key=lambda at: len(squeeze(text[:at]))) - 1
        for position in positions
    ]
    for left, right in pairwise(dict.fromkeys([0, *offsets, len(text)])):
        start = sentence.start + left
        yield document.part_of(sentence, start, start + len(text[left:right].rstrip()))
