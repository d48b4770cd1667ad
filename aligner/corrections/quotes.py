"""Find a quoted passage again in a document that may have changed since.

A wrong place is worse than none, so each rule trusts only what was unique when the quote was made
(report/static/quote.js makes them): the wording, or for a repeated passage its contexts.
"""

import unicodedata
from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import accumulate, islice, pairwise, product
from typing import NamedTuple, TypeVar

from msgspec.structs import replace
from rapidfuzz.distance.Indel import normalized_similarity as similarity
from rapidfuzz.fuzz import partial_ratio

from aligner.core.alignment import Span
from aligner.core.correction import Quote
from aligner.core.document import Document
from aligner.corrections.edited import quoted_sentences, successors

# Least similarity of an edited passage: alone between its two intact contexts, and anywhere else.
_IN_PLACE, _ALIKE = 0.6, 0.8
# A shorter passage, such as "Yes.", may turn up anew, so its wording alone does not identify it.
_DISTINCTIVE = 20
# An edited passage is looked for by pieces of this length, unless they are too common to help.
_SEED, _MOST_SEEDS, _COMMON = 10, 12, 20
# The characters that may have been put between a passage's contexts.
_MOST_INSERTED = 5000
_AMBIGUOUS = "can no longer be told from its repetitions"

_Place = tuple[Span, ...]
_Found = TypeVar("_Found")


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


def _squeezed(quote: Quote) -> Quote:
    before, after = (context and squeeze(context) for context in (quote.before, quote.after))
    return replace(quote, before=before, text=squeeze(quote.text), after=after)


def _only(places: Sequence[_Found]) -> _Found:
    if len(places) != 1:
        raise LostQuoteError("stands in several places" if places else "is gone")
    return places[0]


def _survives(context: str, passage: str, following: str) -> bool:
    """Whether what followed a passage still does, though it may be edited or stand further on."""
    if context in following:
        return True
    # Where the context holds a copy of the passage, the rest of it outlasts the loss of either.
    if (copy := context.rfind(passage[:_SEED])) >= 0:
        return following.startswith(context[: copy + len(passage)])
    is_edited = partial_ratio(context, following.ljust(len(context))) >= 100 * _ALIKE
    return is_edited or following.startswith(context[:_DISTINCTIVE])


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
        self._found: dict[Quote, list[_Place]] = {}

    def find(self, quote: Quote) -> _Place:
        """A span, or several if sentences were put between the quoted ones."""
        if quote not in self._found:
            bare = _squeezed(quote)
            exact: list[_Place] = [(span,) for span in self._unchanged(bare)]
            sentences = list(filter(None, map(squeeze, quoted_sentences(quote.text))))
            self._found[quote] = exact or self._changed(bare, sentences)
        return _only(self._found[quote])

    def find_seam(self, quote: Quote) -> int:
        """Where the quote's two lines meet. Today's sentence ends play no part in finding it."""
        bare, lead = _squeezed(quote), len(squeeze(quote.text.partition("\n")[0]))
        if exact := self._unchanged(bare):
            return _only(exact)[0] + lead
        first = max(lead - _SEED, 0)
        starts = (at - first for at in self._occurrences(bare.text[first : lead + _SEED]))
        matches = (self._match(bare, (max(at, 0), at + len(bare.text))) for at in starts)
        context = min if quote.repeated else max
        near = [m.span for m in matches if min(m.text, context(m.before, m.after)) >= _ALIKE]
        return _only(near or self._moved(bare))[1] - len(bare.text) + lead

    def beside(self, position: int) -> tuple[int, int]:
        """The sentences of the characters before and after it."""
        return bisect_left(self.edges, position) - 1, bisect_right(self.edges, position) - 1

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

    def _unchanged(self, quote: Quote) -> list[Span]:
        """Where the passage stands as it was, with both its contexts or else one."""
        intact = self._intact(quote)
        if quote.occurrence:
            which, total = quote.occurrence
            if not which <= total == len(intact):
                raise LostQuoteError(_AMBIGUOUS)
            return [intact[which - 1]]
        if intact:
            return intact
        matches = (self._match(quote, span) for span in self._exact(quote))
        spans = [match.span for match in matches if 1 in (match.before, match.after)]
        had_copies = quote.repeated and not quote.only_copy
        if had_copies and len(spans) == 1 and self._may_be_another_copy(quote, spans[0]):
            raise LostQuoteError(_AMBIGUOUS)
        return spans

    def _may_be_another_copy(self, quote: Quote, span: Span) -> bool:
        """In "A Yes C", cut down from "A Yes B Yes C", each "Yes" has kept one context."""
        start, end = span
        above = self.text[max(start - _MOST_INSERTED, 0) : start]
        below = self.text[end : end + _MOST_INSERTED]
        return not (
            _survives((quote.before or "")[::-1], quote.text[::-1], above[::-1])
            and _survives(quote.after or "", quote.text, below)
        )

    def _exact(self, quote: Quote) -> list[Span]:
        return [(at, at + len(quote.text)) for at in self._occurrences(quote.text)]

    def _changed(self, quote: Quote, sentences: Sequence[str]) -> list[_Place]:
        """The places that the strongest applicable rule allows."""

        def among(spans: Iterable[Span]) -> list[_Place]:
            places = (self._own(quote, sentences, span) for span in spans)
            return list(dict.fromkeys(filter(None, places)))

        if in_place := among(self._between_contexts(quote)):
            return in_place
        if quote.repeated:
            return []
        alike = (match for match in self._alike(quote) if match.text >= _ALIKE)
        if near := among(m.span for m in alike if max(m.before, m.after) >= _ALIKE):
            return near
        return [(span,) for span in self._moved(quote)]

    def _moved(self, quote: Quote) -> list[Span]:
        return self._exact(quote) if len(quote.text) >= _DISTINCTIVE and not quote.repeated else []

    def _between_contexts(self, quote: Quote) -> Iterator[Span]:
        before, after = quote.before, quote.after
        if before is None or after is None:
            return
        for at in self._if_rare(before) if before else [0]:
            start = at + len(before)
            limit = start + len(quote.text) + _MOST_INSERTED
            # The passage may itself hold the words that follow it.
            ends = (
                self._occurrences(after, start, limit + len(after)) if after else [len(self.text)]
            )
            end = next(islice(ends, quote.text.count(after) if after else 0, None), start)
            if start < end <= limit:
                yield start, end

    def _own(self, quote: Quote, quoted: Sequence[str], span: Span) -> _Place:
        """The runs of sentences in the span that are the quoted ones, edited."""
        (start, end), before, after = span, quote.before, quote.after
        inner = self.edges[bisect_right(self.edges, start) : bisect_left(self.edges, end)]
        # Where a quoted sentence is gone, its neighbour may be much like it.
        for edge in inner:
            if after and after not in quote.text and self.text.startswith(after, edge):
                end = min(end, edge)
            if before and before not in quote.text and self.text.endswith(before, 0, edge):
                start = edge
        spans = list(pairwise(sorted({e for e in (start, *inner, end) if start <= e <= end})))
        found = [self.text[left:right] for left, right in spans]
        kept = successors(quoted, found)
        least = _IN_PLACE if len(kept) == len(found) else _ALIKE
        if similarity(quote.text, "".join(found[index] for index in kept)) < least:
            return ()
        ends = Counter(edge for index in kept for edge in spans[index])
        outer = [edge for edge, count in ends.items() if count == 1]
        return tuple(zip(outer[::2], outer[1::2], strict=True))

    def _alike(self, quote: Quote) -> list[_Match]:
        """The best match in each place where a piece of the passage or a context turns up."""
        size, before, after = len(quote.text), quote.before, quote.after
        step = max(_SEED, size // _MOST_SEEDS)
        seeds = [(quote.text[at : at + _SEED], at) for at in range(0, size, step)]
        seeds += [(before, -len(before))] if before else []
        seeds += [(after, size)] if after else []
        guesses = {0} if before == "" else set()
        for seed, offset in seeds:
            guesses.update(at - offset for at in self._if_rare(seed))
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

    def _if_rare(self, needle: str) -> list[int]:
        found = list(islice(self._occurrences(needle), _COMMON))
        return found if len(found) < _COMMON else []

    def _occurrences(self, needle: str, start: int = 0, end: int | None = None) -> Iterator[int]:
        at = start - 1
        while (at := self.text.find(needle, at + 1, end)) >= 0:
            yield at


_finder = lru_cache(maxsize=4)(Finder)
