"""Turn corrections into links between today's sentences, for the decoders to keep."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from aligner.core.alignment import Correction, Link, Span
from aligner.core.document import Document
from aligner.core.groups import Groups
from aligner.corrections.quotes import Finder, LostQuoteError

_SIDES = ("source", "target")
# The share of a sentence that corrections must cover to speak for all of it.
_MOSTLY = 0.75

# Sentences are named by side (0 or 1) and index.
_Sentence = tuple[int, int]


@dataclass
class Placement:
    """Where one correction lies now. It has its sentences, applied or not, unless it is lost."""

    number: int
    correction: Correction
    spans: set[tuple[int, Span]] = field(default_factory=set)
    sentences: set[_Sentence] = field(default_factory=set)
    applied: bool = True
    warning: str | None = None

    @property
    def matched(self) -> bool:
        return bool(self.correction.source and self.correction.target)

    def warn(self, what: str) -> None:
        text = " ".join((self.correction.source or self.correction.target)[0].text.split())
        opening = text if len(text) <= 60 else f"{text[:59]}…"
        self.warning = f"Correction {self.number} (“{opening}”) {what}."

    def refuse(self, reason: str) -> None:
        self.applied = False
        self.warn(f"is kept but not applied: {reason}")


def anchor(
    corrections: Sequence[Correction], source: Document, target: Document
) -> tuple[list[Link], list[str]]:
    """Disjoint links, and a warning for each correction that needs the editor again."""
    placements = place(corrections, source, target)
    applied = [placement for placement in placements if placement.applied]
    groups = _joined(placement.sentences for placement in applied if placement.matched)
    linked = set().union(*groups)
    groups += [{one} for one in set().union(*(p.sentences for p in applied)) - linked]
    links = sorted(Link(*by_side(group), corrected=True) for group in groups)
    return links, [placement.warning for placement in placements if placement.warning]


def place(corrections: Sequence[Correction], source: Document, target: Document) -> list[Placement]:
    if not corrections:
        return []
    finders = Finder(source), Finder(target)
    placements = [_locate(number, one, finders) for number, one in enumerate(corrections, 1)]
    _refuse_contradictions([placement for placement in placements if placement.applied])
    _check_sentences([placement for placement in placements if placement.applied], finders)
    return placements


def by_side(sentences: set[_Sentence]) -> tuple[tuple[int, ...], tuple[int, ...]]:
    source, target = (sorted(index for side, index in sentences if side == s) for s in (0, 1))
    return tuple(source), tuple(target)


def _locate(number: int, correction: Correction, finders: Sequence[Finder]) -> Placement:
    placement = Placement(number, correction)
    for side, quotes in enumerate((correction.source, correction.target)):
        finder = finders[side]
        for quote in quotes:
            try:
                span = finder.find(quote)
            except LostQuoteError as reason:
                placement.refuse(f"its {_SIDES[side]} text {reason}")
                placement.sentences.clear()
                return placement
            # Another splitter may leave a scrap, such as a quotation mark, with the neighbour.
            shared = dict(finder.overlaps(span))
            most = max(shared.values())
            placement.spans.add((side, span))
            placement.sentences.update(
                (side, index)
                for index, count in shared.items()
                if count == most or 2 * count >= finder.length(index)
            )
    return placement


def _refuse_contradictions(placements: list[Placement]) -> None:
    """Two that say different things about the same words: neither is preferred."""
    # Several copies of a correction, as a merge leaves them, count as one.
    copies: dict[frozenset[tuple[int, Span]], list[Placement]] = {}
    for placement in placements:
        copies.setdefault(frozenset(placement.spans), []).append(placement)
    claims = [(side, *span, group) for spans, group in copies.items() for side, span in spans]
    reaching: list[tuple[tuple[int, int], list[Placement]]] = []
    for side, start, end, group in sorted(claims, key=lambda claim: claim[:3]):
        reaching = [(reach, rivals) for reach, rivals in reaching if reach > (side, start)]
        for _, rivals in reaching:
            if rivals is not group and (rivals[0].matched or group[0].matched):
                for ours, theirs in (group, rivals), (rivals, group):
                    for placement in ours:
                        placement.refuse(f"it contradicts correction {theirs[0].number}")
        reaching.append(((side, end), group))


def _check_sentences(placements: list[Placement], finders: Sequence[Finder]) -> None:
    """A sentence may now be much longer than what the editor decided about."""
    decided: Counter[_Sentence] = Counter()
    for side, span in set().union(*(placement.spans for placement in placements)):
        decided.update({(side, index): count for index, count in finders[side].overlaps(span)})
    linked = set().union(*(placement.sentences for placement in placements if placement.matched))
    for placement in placements:
        share = min(decided[s] / finders[s[0]].length(s[1]) for s in placement.sentences)
        if not placement.matched and (share < _MOSTLY or placement.sentences <= linked):
            placement.refuse("its text is now only part of a sentence")
        elif share < _MOSTLY:
            placement.warn("is applied, but its text is now part of a longer sentence: check it")


def _joined(groups: Iterable[set[_Sentence]]) -> list[set[_Sentence]]:
    """Links whose passages have come to share a sentence become one link."""
    joined: Groups[_Sentence] = Groups()
    for group in groups:
        joined.join(group)
    return list(map(set, joined))
