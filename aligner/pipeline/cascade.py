"""Ask a costly scorer about the doubtful links alone."""

from collections.abc import Sequence

import numpy as np

from aligner.core.alignment import Link
from aligner.core.document import Document
from aligner.pipeline.rating import ask
from aligner.scorers.protocols import Query, Scorers
from aligner.settings.recipe import Recipe
from aligner.text.fold import fold

Reading = tuple[int, ...]

# An unmatched source sentence is offered the unmatched targets this near to its place.
REACH = 2


def review(
    source: Document, target: Document, links: Sequence[Link], recipe: Recipe, scorers: Scorers
) -> list[Link]:
    """The links, changed where the reviewer clearly prefers other targets, or none."""
    reviewer, settings = recipe.partners.reviewer, recipe.combination
    if reviewer is None:
        return list(links)
    kept = sorted((link for link in links if link.source), key=lambda link: link.source)
    alone = {link.target[0]: link for link in links if not link.source}
    free = {index for index, link in alone.items() if not link.corrected}
    questions = _questions(kept, free, settings.cascade_below)[: settings.cascade_budget]
    if not questions:
        return list(links)
    queries = [
        Query(_text(source, kept[place].source), tuple(_text(target, one) for one in readings))
        for place, readings in questions
    ]
    ends = np.cumsum([len(readings) for _, readings in questions])
    answers = np.split(ask(queries, reviewer, scorers), ends[:-1])
    for (place, readings), answer in zip(questions, answers, strict=True):
        link = kept[place]
        scores = dict(zip(readings, answer.tolist(), strict=True)) | {(): 1 - float(answer.max())}
        # An earlier answer may have taken a target that was free when this one was asked.
        possible = [one for one in scores if free.issuperset(set(one) - set(link.target))]
        best = max(possible, key=scores.__getitem__)
        # The surer the aligner was, the larger the lead that overturns it; never a narrow one.
        if scores[best] - scores[link.target] > max(link.score, 0.5):
            score = (scores[best] + 1 - link.score) / 2
            alone |= {index: Link((), (index,), score) for index in link.target}
            free.update(link.target)
            free.difference_update(best)
            for index in best:
                del alone[index]
            kept[place] = Link(link.source, best, score)
    return [*(part for link in kept for part in _one_by_one(link)), *alone.values()]


def _questions(kept: list[Link], free: set[int], below: float) -> list[tuple[int, list[Reading]]]:
    """Each doubtful link's place and the targets that it might have, the least sure first."""
    questions = []
    following = 0
    for place, link in enumerate(kept):
        following = link.target[-1] + 1 if link.target else following
        if link.score < below and not link.corrected:
            near = range(following - REACH, following + REACH + 1)
            readings = _variants(link.target, free) or [(index,) for index in near if index in free]
            if readings:
                questions.append((place, readings))
    return sorted(questions, key=lambda question: kept[question[0]].score)


def _variants(own: Reading, free: set[int]) -> list[Reading]:
    """A link's targets as they are, less an outer sentence, or with or for a free neighbour."""
    if not own:
        return []
    variants = [own, own[1:], own[:-1]]
    for neighbour in sorted({own[0] - 1, own[-1] + 1} & free):
        variants += [tuple(sorted((*own, neighbour))), (neighbour,)]
    return [variant for variant in variants if variant]


def _text(document: Document, indices: Reading) -> str:
    return fold(document.passage(indices))


def _one_by_one(link: Link) -> list[Link]:
    return [link] if link.target else [link._replace(source=(index,)) for index in link.source]
