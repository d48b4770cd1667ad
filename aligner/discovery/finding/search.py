"""The index proposes sentences, the whole model judges them, and neighbours make a place."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, islice
from typing import Literal, NamedTuple

import numpy as np

from aligner.core.encodings import Array
from aligner.discovery.finding.judge import Judge
from aligner.discovery.finding.shelf import Shelf, Stretch
from aligner.discovery.finding.verbatim import pattern_for, wording
from aligner.text.fold import fold

# Cosines of LaBSE, which jobs/benchmark_find.py measures. One sentence alone must reach the first.
# Short ones resemble each other by chance, and need more: the bars for 15 and for 30 bytes.
_ALONE, _SHORT_BYTES = 0.7, 30
_ALONE_IF_SHORT = (15, _SHORT_BYTES), (0.88, 0.76)
# A sentence joins a place from the first. Two that follow each other make one from the second.
_JOINS, _TOGETHER = 0.45, 0.58
# The usual cosine of the nearest sentences, and the most that is allowed for. Where they are all
# more alike, as in a list or a litany, each one's distance counts for more.
_BACKGROUND = 0.4, 0.7
# A version may have put this many sentences between two of the passage.
_GAP = 2
# The sentences that the model reads, in all and at least for each one of the passage.
_CANDIDATES, _CANDIDATES_EACH = 48, 4
# So many of the best are also read with a neighbour, since a version may have split the sentence.
_WIDENED = 3
# So many parts of long candidates are read as well.
_PARTS = 60
# A neighbour or a part is a further chance of a false match, and costs this much of the cosine.
_RECUT = 0.04
_CLAUSE = re.compile(r".+?(?:[,;:،؛] |[—–，；：、]|--|$)")


class Place(NamedTuple):
    stretch: Stretch
    score: float
    match: Literal["verbatim", "similar", "linked"]


class _Hit(NamedTuple):
    # The number of a sentence of the passage.
    sentence: int
    stretch: Stretch
    score: float
    verbatim: bool


class Search:
    def __init__(self, shelf: Shelf, passage: Sequence[str], judge: Judge) -> None:
        """`passage` has folded sentences."""
        self._shelf, self._passage, self._model = shelf, passage, judge
        self._wordings = list(map(wording, passage))
        # In bytes, which say more nearly the same in all scripts than characters do.
        self._sizes = [len(text.encode()) for text in passage]
        self._scales = np.ones(len(passage))
        self._seen: set[Stretch] = set()
        self._hits: dict[tuple[int, int], list[_Hit]] = defaultdict(list)

    def places(self, index_vectors: Array, limit: int) -> list[Place]:
        """The best first. They may be more than `limit`, and are all only if they are fewer."""
        count = len(self._sizes)
        self._scan(limit if count == 1 else 4 * limit)
        each = max(max(_CANDIDATES, 2 * limit) // count, _CANDIDATES_EACH)
        nearest = self._shelf.nearest(index_vectors, each)
        self._set_scales(nearest)
        self._judge(Stretch(row, row) for rows in nearest for row in rows)
        self._judge(self._widened())
        self._keep(list(self._parts(nearest)), _RECUT)
        if count > 1:
            self._judge(self._neighbours(limit))
        return distinct(self._place(chain) for chain in self._chains() if self._tells(chain))

    def _scan(self, most: int) -> None:
        """Vectors miss a few words in a long sentence, so all texts are searched for those."""
        longest = max(range(len(self._sizes)), key=lambda number: len(self._wordings[number]))
        words = self._wordings[longest]
        found = (Stretch(row, row) for row in self._shelf.matching(pattern_for(words)))
        for stretch in islice((one for one in found if words in wording(self._text(one))), most):
            self._hits[longest, stretch.first].append(_Hit(longest, stretch, 1, True))

    def _text(self, stretch: Stretch) -> str:
        return fold(" ".join(self._shelf.texts(stretch)))

    def _judge(self, stretches: Iterable[Stretch]) -> None:
        new = {one: text for one in sorted({*stretches} - self._seen) if (text := self._text(one))}
        self._seen.update(new)
        costs = np.array([[_RECUT * (one.last - one.first)] for one in new])
        self._keep(list(new.items()), costs)

    def _keep(self, readings: Sequence[tuple[Stretch, str]], costs: Array | float) -> None:
        """Each reading is the text of a stretch, or a part of it."""
        if not readings:
            return
        texts = [text for _, text in readings]
        scores = 1 - (1 - self._model.cosines(texts, self._passage)) * self._scales
        scores = self._model.believed(scores, texts, self._passage) - costs
        for (stretch, text), row in zip(readings, scores.tolist(), strict=True):
            words = wording(text)
            for number, score in enumerate(row):
                verbatim = self._wordings[number] in words
                if verbatim or score >= _JOINS:
                    hit = _Hit(number, stretch, 1 if verbatim else min(score, 0.99), verbatim)
                    self._hits[number, stretch.first].append(hit)

    def _set_scales(self, nearest: Sequence[Sequence[int]]) -> None:
        texts = [[self._text(Stretch(row, row)) for row in rows] for rows in nearest]
        self._model.read([*self._passage, *(text for own in texts for text in own)])
        for number, own in enumerate(texts):
            if len(own) >= _CANDIDATES_EACH:
                cosines = self._model.cosines(own, [self._passage[number]])
                usual = np.clip(np.median(cosines), *_BACKGROUND)
                self._scales[number] = (1 - _BACKGROUND[0]) / (1 - usual)

    def _parts(self, nearest: Sequence[Sequence[int]]) -> Iterator[tuple[Stretch, str]]:
        """Of much longer candidates, since a quotation is often a part of its sentence."""
        for size, rows in zip(self._sizes, nearest, strict=True):
            stretches = (Stretch(row, row) for row in rows if size >= _SHORT_BYTES)
            parts = ((one, part) for one in stretches for part in _clauses(self._text(one), size))
            yield from islice(parts, _PARTS // len(nearest))

    def _widened(self) -> Iterator[Stretch]:
        hits = sorted((hit for own in self._hits.values() for hit in own), key=_rank)
        partial = (hit for hit in hits if not hit.verbatim)
        for hit in islice(partial, _WIDENED + len(self._sizes)):
            rows = self._shelf.around(hit.stretch.first, 1, 1)
            yield from (Stretch(row, row + 1) for row in rows[:-1])

    def _neighbours(self, limit: int) -> Iterator[Stretch]:
        """Where the passage's other sentences would stand, in the likeliest places."""
        taken: set[int] = set()
        promising = (chain for chain in self._chains() if self._tells(chain, lenient=True))
        for chain in sorted(promising, key=lambda chain: -self._place(chain).score):
            first, last = chain[0], chain[-1]
            if limit and first.stretch.first not in taken:
                after = last.stretch.last - first.stretch.first + len(self._sizes) - last.sentence
                taken.update(self._shelf.around(first.stretch.first, first.sentence + 1, after))
                limit -= 1
        return (Stretch(row, row) for row in taken)

    def _chains(self) -> Iterator[list[_Hit]]:
        """From each hit that is in no better one's chain, outwards in both directions."""
        used: set[_Hit] = set()
        for seed in sorted((hit for own in self._hits.values() for hit in own), key=_rank):
            if seed not in used:
                chain = [*reversed([*self._follow(seed, -1)]), seed, *self._follow(seed, 1)]
                used.update(chain)
                yield chain

    def _follow(self, hit: _Hit, step: int) -> Iterator[_Hit]:
        for number in range(hit.sentence + step, len(self._sizes) if step > 0 else -1, step):
            reach = _GAP + min(abs(number - hit.sentence), 2 * _GAP)
            edge = hit.stretch.last if step > 0 else hit.stretch.first
            rows = self._shelf.around(edge, *((0, reach) if step > 0 else (reach, 0)))
            if near := [one for row in rows for one in self._hits.get((number, row), ())]:
                yield (hit := min(near, key=_rank))

    def _tells(self, chain: Sequence[_Hit], *, lenient: bool = False) -> bool:
        """Whether chance is unlikely to have made it, or if `lenient` may prove to be."""
        if self._is_verbatim(chain):
            return True
        long = [hit for hit in chain if self._sizes[hit.sentence] >= _SHORT_BYTES]
        if not long:
            return self._place(chain).score >= float(np.interp(max(self._sizes), *_ALONE_IF_SHORT))
        fair = {hit.stretch for hit in long if hit.score >= _TOGETHER}
        return len(fair) > (not lenient) or any(hit.score >= _ALONE for hit in long)

    def _is_verbatim(self, chain: Sequence[_Hit]) -> bool:
        if sum(hit.verbatim for hit in chain) < len(self._sizes):
            return False
        return " ".join("".join(self._wordings).split()) in wording(self._text(_span(chain)))

    def _place(self, chain: Sequence[_Hit]) -> Place:
        if self._is_verbatim(chain):
            return Place(_span(chain), 1, "verbatim")
        score = np.dot([hit.score for hit in chain], [self._sizes[hit.sentence] for hit in chain])
        return Place(_span(chain), min(float(score) / sum(self._sizes), 0.99), "similar")


def distinct(places: Iterable[Place]) -> list[Place]:
    """The best first, without those that overlap a better one."""
    taken: set[int] = set()
    kept = []
    for place in sorted(places, key=_rank):
        if taken.isdisjoint(place.stretch.rows):
            taken.update(place.stretch.rows)
            kept.append(place)
    return kept


def _clauses(text: str, size: int) -> Iterator[str]:
    """From each clause on, the run of clauses that comes nearest to that many bytes."""
    clauses = _CLAUSE.findall(text) if len(text.encode()) > 1.5 * size else []
    for first in range(len(clauses)):
        runs = accumulate(clauses[first : first + 8])
        run = min(runs, key=lambda run: abs(len(run.encode()) - 1.1 * size))
        if 0.6 * size < len(run.encode()) < 2 * size:
            yield run.strip()


def _span(chain: Sequence[_Hit]) -> Stretch:
    return Stretch(min(hit.stretch.first for hit in chain), max(hit.stretch.last for hit in chain))


def _rank(found: _Hit | Place) -> tuple[float, int, int]:
    return -found.score, len(found.stretch.rows), found.stretch.first
