"""Links between paragraphs, derived from the links between their sentences."""

from collections import Counter, defaultdict
from statistics import fmean

from aligner.core.alignment import Alignment, Link
from aligner.core.groups import Groups
from aligner.decoders.order import arrange

# A side (0 or 1) and a paragraph's number there.
Paragraph = tuple[int, int]


def paragraph_links(alignment: Alignment) -> tuple[Link, ...]:
    """Each paragraph joins the one with which it shares the most sentences.

    Joining on any shared sentence would let one stray link fuse distant paragraphs. The score is
    the mean over the links of the sentences.
    """
    source, target = alignment.source.sentences, alignment.target.sentences
    shared: defaultdict[Paragraph, Counter[Paragraph]] = defaultdict(Counter)
    scores: defaultdict[Paragraph, list[float]] = defaultdict(list)
    for link in alignment.links:
        left = [(0, source[index].paragraph) for index in link.source]
        right = [(1, target[index].paragraph) for index in link.target]
        for own, others in ((left, right), (right, left)):
            for paragraph in own:
                scores[paragraph].append(link.score)
                shared[paragraph].update(set(others))

    groups: Groups[Paragraph] = Groups()
    for paragraph, partners in shared.items():
        most = max(partners.values(), default=0)
        groups.join([paragraph, *(other for other in partners if partners[other] == most)])

    # `arrange` wants numbers without holes, which paragraphs need not have.
    numbers = [sorted(number for own, number in shared if own == side) for side in (0, 1)]
    rank = {(side, number): i for side in (0, 1) for i, number in enumerate(numbers[side])}
    links = (
        Link(
            tuple(sorted(rank[paragraph] for paragraph in group if paragraph[0] == 0)),
            tuple(sorted(rank[paragraph] for paragraph in group if paragraph[0] == 1)),
            fmean([score for paragraph in group for score in scores[paragraph]]),
        )
        for first in shared
        if (group := groups.of(first))[0] == first
    )
    return tuple(
        link._replace(
            source=tuple(numbers[0][i] for i in link.source),
            target=tuple(numbers[1][i] for i in link.target),
        )
        for link in arrange(links)
    )
