"""Which links show a shared passage. The decoder expects related texts, and is too easily pleased
by the sentences around a formula."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from aligner.core.alignment import Link
from aligner.core.encodings import Array, unit
from aligner.discovery.diagonals import clusters, weight_of
from aligner.discovery.indexed import Indexed
from aligner.discovery.second_opinion import SecondOpinion
from aligner.discovery.vectors import UNIT

# Links this near each other in both texts are a group; and this near, a run.
_CLOSE, _NEAR = 4, 12
# A link counts from the first of these cosines, and fully from the second.
_UNLIKE, _ALIKE = 0.3, 0.55
# Two sentences in different languages are less alike by this much, by chance and otherwise.
_TRANSLATED = 0.08
# Between texts that are known to be related, a link needs no more than this score and cosine.
# It needs more if a side has a counterpart already.
_PLAUSIBLE, _PLAUSIBLE_AGAIN = (0.2, 0.15), (0.4, 0.3)
# So many sure links of full length, in one group, need no other proof.
_STRONG = 2.5
# A group starts and ends with a link that counts for this much, whatever its length.
_LEAST_AT_EDGE = 0.1

# A few links are telling if the whole encoder finds one this alike, and all of them so much
# above one half. That takes some ten words verbatim, or twenty in translation.
_LEAST_COSINE, _LEAST_EXCESS = 0.7, 0.28
# That link must also be so much closer than anything else in its own documents.
_LEAD = 0.05


class Weighed(NamedTuple):
    link: Link
    # Of its two sides.
    vectors: tuple[Array, Array]
    cosine: float
    # Of its shorter side.
    tokens: int
    # `_TRANSLATED`, or 0.
    handicap: float

    @property
    def support(self) -> float:
        alike = (self.cosine + self.handicap - _UNLIKE) / (_ALIKE - _UNLIKE)
        return self.link.score * min(max(alike, 0), 1)


def runs_of(links: Sequence[Link], reach: int = _NEAR) -> list[list[Link]]:
    corners = [link.source[0] for link in links], [link.target[0] for link in links]
    return [[links[place] for place in group] for group in clusters(*corners, reach)]


def proven(links: Sequence[Link], opinion: SecondOpinion) -> Iterator[Link]:
    """Of these matched links, which are in order."""
    source, target = opinion.source, opinion.target
    # Of two short texts, a third may be all there is to share.
    third = max(source.tokens.sum(), target.tokens.sum()) / 3

    def is_strong(group: Sequence[Weighed]) -> bool:
        support, tokens = np.array([(one.support, one.tokens) for one in group]).T
        return bool(support @ weight_of(tokens) >= _STRONG or support @ tokens >= third)

    for run in runs_of(links):
        weighed = ([_weigh(link, source, target) for link in own] for own in runs_of(run, _CLOSE))
        groups = list(filter(None, map(_trimmed, weighed)))
        vouched = any(map(is_strong, groups))
        for group in groups:
            if vouched or _is_telling(group, opinion):
                yield from (one.link for one in group)


def is_plausible(link: Link, source: Indexed, target: Indexed, again: bool) -> bool:
    score, cosine = _PLAUSIBLE_AGAIN if again else _PLAUSIBLE
    return link.score >= score and _weigh(link, source, target).cosine >= cosine


def _weigh(link: Link, source: Indexed, target: Indexed) -> Weighed:
    sides = (source, list(link.source)), (target, list(link.target))
    ours, theirs = unit(np.stack([side.tokens[own] @ side.vectors[own] for side, own in sides]))
    tokens = min(side.tokens[own].sum() for side, own in sides)
    handicap = 0 if source.may_share_language(target) else _TRANSLATED
    return Weighed(link, (ours, theirs), float(ours @ theirs), tokens, handicap)


def _trimmed(group: list[Weighed]) -> list[Weighed]:
    sure = [place for place, one in enumerate(group) if one.support >= _LEAST_AT_EDGE]
    return group[sure[0] : sure[-1] + 1] if sure else []


def _is_telling(group: Sequence[Weighed], opinion: SecondOpinion) -> bool:
    group = [one for one in group if one.support >= _LEAST_AT_EDGE]
    cosines, tokens = np.array([(one.cosine, one.tokens) for one in group]).T
    # A long sentence counts for up to half as much again.
    weights = 1.5 * weight_of(tokens / 1.5)
    if weights.sum() / 2 < _LEAST_EXCESS:
        return False
    distinct = cosines >= [
        _echo(one, opinion.source, opinion.target) + _LEAD - one.handicap for one in group
    ]
    if not distinct.any():
        return False
    cosines = opinion([one.link for one in group], cosines)
    excess = (cosines - 0.5).clip(0) @ weights
    return bool(cosines[distinct].max() >= _LEAST_COSINE and excess >= _LEAST_EXCESS)


def _echo(one: Weighed, source: Indexed, target: Indexed) -> float:
    """How closely a side's own document says it again."""
    echo = 0.0
    for side, own, vector in zip((source, target), one.link[:2], one.vectors, strict=True):
        cosines = side.vectors @ vector.astype(np.float32) / UNIT
        cosines[max(own[0] - 2, 0) : own[-1] + 3] = 0
        echo = max(echo, cosines.max())
    return echo
