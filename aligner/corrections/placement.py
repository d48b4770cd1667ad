"""Turn corrections into links between today's sentences, for the decoders to keep."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import product
from typing import Literal

from aligner.core.alignment import Link, Span
from aligner.core.correction import Correction
from aligner.core.document import Document
from aligner.core.groups import Groups
from aligner.corrections.log import live
from aligner.corrections.mending import locate_mends
from aligner.corrections.quotes import Finder, LostQuoteError, finder_of

_SIDES = ("source", "target")
# The share of a sentence that corrections must cover to speak for all of it.
_MOSTLY = 0.75
# The characters, such as a quotation mark, that another splitter may leave with the neighbour.
_SCRAP = 3

# Sentences are named by side (0 or 1) and index.
_Sentence = tuple[int, int]


@dataclass
class Placement:
    """Where one correction lies now. It has its sentences, applied or not, unless they are gone."""

    correction: Correction
    spans: set[tuple[int, Span]] = field(default_factory=set)
    sentences: set[_Sentence] = field(default_factory=set)
    state: Literal["applied", "conflict", "lost"] = "applied"
    # Why it needs the editor again. One that is applied may too.
    reason: str | None = None
    # The ids of those that it contradicts.
    rivals: list[str] = field(default_factory=list)

    @property
    def source(self) -> tuple[int, ...]:
        return _by_side(self.sentences)[0]

    @property
    def target(self) -> tuple[int, ...]:
        return _by_side(self.sentences)[1]

    @property
    def applied(self) -> bool:
        return self.state == "applied"

    @property
    def matched(self) -> bool:
        return bool(self.correction.source and self.correction.target)

    @property
    def warning(self) -> str | None:
        if self.reason is None:
            return None
        what = "is applied, but" if self.applied else "is kept but not applied:"
        return f"The {_describe(self.correction)} {what} {self.reason}."

    def refuse(self, reason: str) -> None:
        self.state, self.reason = "lost", reason

    def contradict(self, rival: Correction) -> None:
        self.state, self.reason = "conflict", f"it contradicts the {_describe(rival)}"
        if rival.id not in self.rivals:
            self.rivals.append(rival.id)


def anchor(
    corrections: Sequence[Correction], source: Document, target: Document
) -> tuple[list[Link], list[str]]:
    """Disjoint links, and a warning for each correction that needs the editor again."""
    placements = place(corrections, source, target)
    applied = [one for one in placements if one.applied and one.correction.kind == "link"]
    groups = _joined(placement.sentences for placement in applied if placement.matched)
    linked = set().union(*groups)
    groups += [{one} for one in set().union(*(p.sentences for p in applied)) - linked]
    links = sorted(Link(*_by_side(group), corrected=True) for group in groups)
    return links, [placement.warning for placement in placements if placement.warning]


def place(corrections: Sequence[Correction], source: Document, target: Document) -> list[Placement]:
    """Each live link, cut and join. The documents are the mended ones."""
    if not corrections:
        return []
    finders = finder_of(source), finder_of(target)
    links = [_locate(one, finders) for one in live(corrections) if one.kind == "link"]
    _refuse_contradictions([placement for placement in links if placement.applied])
    _check_sentences([placement for placement in links if placement.applied], finders)
    return [*links, *_place_mends(corrections, source, 0), *_place_mends(corrections, target, 1)]


def _describe(correction: Correction) -> str:
    text = " ".join(correction.quotes[0].text.split())
    opening = text if len(text) <= 60 else f"{text[:59]}…"
    noun = correction.kind if correction.is_mend else "correction"
    by = f" by {correction.author}" if correction.author else ""
    return f"{noun} {correction.id}{by} (“{opening}”)"


def _place_mends(
    corrections: Sequence[Correction], document: Document, side: int
) -> Iterator[Placement]:
    for correction, position, fault, rivals in locate_mends(document, corrections, _SIDES[side]):
        beside = finder_of(document).beside(position) if position else ()
        placement = Placement(correction, sentences={(side, index) for index in beside})
        for rival in rivals:
            placement.contradict(rival)
        if fault:
            placement.refuse(fault)
        yield placement


def _by_side(sentences: set[_Sentence]) -> tuple[tuple[int, ...], tuple[int, ...]]:
    source, target = (sorted(index for side, index in sentences if side == s) for s in (0, 1))
    return tuple(source), tuple(target)


def _locate(correction: Correction, finders: Sequence[Finder]) -> Placement:
    placement = Placement(correction)
    for side, quotes in enumerate((correction.source, correction.target)):
        finder = finders[side]
        try:
            spans = [span for quote in quotes for span in finder.find(quote)]
        except LostQuoteError as reason:
            return Placement(correction, state="lost", reason=f"its {_SIDES[side]} text {reason}")
        for span in spans:
            shared = dict(finder.overlaps(span))
            most = max(shared.values())
            placement.spans.add((side, span))
            for index, count in shared.items():
                if count == most or 2 * count >= finder.length(index) > 0:
                    placement.sentences.add((side, index))
                elif count > _SCRAP:
                    placement.reason = "part of its text is now in another sentence: check it"
    return placement


def _refuse_contradictions(placements: list[Placement]) -> None:
    """Two that say different things about the same words: neither is preferred."""
    # Editors who decide alike are no rivals.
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
                    for placement, rival in product(ours, theirs):
                        placement.contradict(rival.correction)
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
            placement.reason = "its text is now part of a longer sentence: check it"


def _joined(groups: Iterable[set[_Sentence]]) -> list[set[_Sentence]]:
    """Links whose passages have come to share a sentence become one link."""
    joined: Groups[_Sentence] = Groups()
    for group in groups:
        joined.join(group)
    return list(map(set, joined))
