"""Find a quoted passage again in a document that may have changed since.

A wrong place is worse than none, so each rule trusts only what was unique when the quote was made
(report/static/quote.js makes them): the wording, or for a repeated passage its contexts.
"""

import unicodedata
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import accumulate, islice, product
from typing import NamedTuple

from msgspec.structs import replace
from rapidfuzz.distance.Indel import normalized_similarity as similarity

from aligner.core.alignment import Span
from aligner.core.correction import Quote
from aligner.core.document import Document

# Least similarity of an edited passage: between its two intact contexts, and anywhere else.
_IN_PLACE, _ALIKE = 0.6, 0.8
# A shorter passage, such as "Yes.", may turn up anew, so its wording alone does not identify it.
_DISTINCTIVE = 20
# An edited passage is looked for by pieces of this length, unless they are too common to help.
_SEED, _MOST_SEEDS, _COMMON = 10, 12, 20


class LostQuoteError(Exception):
    """Says why a quote has no certain place."""


class _Match(NamedTuple):
    """A possible place, and how similar the passage and its contexts are there."""

    text: float
    before: float
    after: float
    span: Span


def squeeze(text: str) -> str:
    """Without white space, which splitters, line wrapping and markup all change."""
    return "".join(unicodedata.normalize("NFKC", text).split())


def finder_of(document: Document) -> "Finder":
    """A review asks about the same two documents at every save."""
    return _finder(tuple(document.texts))


class Finder:
    """Spans count characters of the squeezed text; sentence `i` is `edges[i]:edges[i + 1]`."""

    def __init__(self, texts: Sequence[str]) -> None:
        sentences = [squeeze(text) for text in texts]
        self.text = "".join(sentences)
        self.edges = [0, *accumulate(map(len, sentences))]
        self._openings = defaultdict(list)
        for edge in dict.fromkeys(self.edges):
            self._openings[self.text[edge : edge + _SEED]].append(edge)

    def find_seam(self, quote: Quote) -> int:
        return self.find(quote)[0] + len(squeeze(quote.text.partition("\n")[0]))

    def beside(self, position: int) -> tuple[int, int]:
        """The sentences of the characters before and after it."""
        return bisect_left(self.edges, position) - 1, bisect_right(self.edges, position) - 1

    def find(self, quote: Quote) -> Span:
        quote = replace(
            quote,
            before=quote.before and squeeze(quote.before),
            text=squeeze(quote.text),
            after=quote.after and squeeze(quote.after),
        )
        intact = self._intact(quote)
        if quote.occurrence:
            which, total = quote.occurrence
            if not which <= total == len(intact):
                raise LostQuoteError("can no longer be told from its repetitions")
            return intact[which - 1]
        places = intact or self._changed(quote)
        if len(places) != 1:
            raise LostQuoteError("stands in several places" if places else "is gone")
        return places[0]

    def overlaps(self, span: Span) -> Iterator[tuple[int, int]]:
        """Each sentence that the span touches, with the number of characters they share."""
        start, end = span
        for index in range(bisect_right(self.edges, start) - 1, bisect_left(self.edges, end)):
            yield index, min(end, self.edges[index + 1]) - max(start, self.edges[index])

    def length(self, index: int) -> int:
        return self.edges[index + 1] - self.edges[index]

    def _intact(self, quote: Quote) -> list[Span]:
        """Where passage and contexts stand as they were."""

        def among(starts: Iterable[int]) -> list[Span]:
            whole = (quote.before or "") + quote.text + (quote.after or "")
            lead = len(quote.before or "")
            return [
                (start, start + len(quote.text))
                for start in starts
                if start >= lead
                and self.text.startswith(whole, start - lead)
                and (quote.before != "" or start == 0)
                and (quote.after != "" or start + len(quote.text) == len(self.text))
            ]

        # The index spares a scan of the whole book for each correction.
        opening = (quote.text + (quote.after or ""))[:_SEED]
        indexed = len(opening) == _SEED and not quote.occurrence
        starts = self._openings.get(opening, []) if indexed else []
        return among(starts) or among(self._occurrences(quote.text))

    def _changed(self, quote: Quote) -> list[Span]:
        """The places that the strongest applicable rule allows."""
        size = len(quote.text)
        exact = [self._match(quote, (at, at + size)) for at in self._occurrences(quote.text)]
        if beside := [match.span for match in exact if 1 in (match.before, match.after)]:
            return beside
        alike = self._alike(quote)
        if in_place := [m.span for m in alike if m.before == m.after == 1 and m.text >= _IN_PLACE]:
            return in_place
        if quote.repeated:
            return []
        alike = [match for match in alike if match.text >= _ALIKE]
        if near := [match.span for match in alike if max(match.before, match.after) >= _ALIKE]:
            return near
        return [match.span for match in exact] if size >= _DISTINCTIVE else []

    def _alike(self, quote: Quote) -> list[_Match]:
        """The best match in each place where a piece of the passage or a context turns up."""
        size, before, after = len(quote.text), quote.before, quote.after
        step = max(_SEED, size // _MOST_SEEDS)
        seeds = [(quote.text[at : at + _SEED], at) for at in range(0, size, step)]
        seeds += [(before, -len(before))] if before else []
        seeds += [(after, size)] if after else []
        guesses = {0} if before == "" else set()
        for seed, offset in seeds:
            found = list(islice(self._occurrences(seed), _COMMON))
            if len(found) < _COMMON:
                guesses.update(at - offset for at in found)
        best = {
            max(
                self._match(quote, span)
                for span in product(self._around(guess), self._around(guess + size))
            )
            for guess in guesses
        }
        apart: list[_Match] = []
        for match in sorted(best, reverse=True):
            start, end = match.span
            if all(end <= kept.span[0] or kept.span[1] <= start for kept in apart):
                apart.append(match)
        return apart

    def _around(self, position: int) -> list[int]:
        """The sentence edges on either side, where an edited passage most likely starts or ends."""
        index = bisect_left(self.edges, position)
        return self.edges[max(index - 1, 0) : index + 1]

    def _match(self, quote: Quote, span: Span) -> _Match:
        start, end = span
        before = self.text[max(start - len(quote.before or " "), 0) : start]
        after = self.text[end : end + len(quote.after or " ")]
        return _Match(
            similarity(quote.text, self.text[start:end]),
            0 if quote.before is None else similarity(quote.before, before),
            0 if quote.after is None else similarity(quote.after, after),
            span,
        )

    def _occurrences(self, needle: str) -> Iterator[int]:
        at = -1
        while (at := self.text.find(needle, at + 1)) >= 0:
            yield at


_finder = lru_cache(maxsize=4)(Finder)
