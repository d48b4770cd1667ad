"""Ask any scorer about the candidates of one pair."""

from collections.abc import Sequence
from itertools import groupby

import numpy as np

from aligner.core.document import Document
from aligner.core.encodings import Array
from aligner.decoders.windowed.candidates import Candidates
from aligner.decoders.windowed.similarity import bertscores, cosines
from aligner.scorers import registry
from aligner.scorers.protocols import Query, Scorers
from aligner.settings.sections import Model


def rate(
    source: Sequence[str],
    target: Sequence[str],
    candidates: Candidates,
    model: Model,
    scorers: Scorers,
    idf: bool = False,
) -> Array:
    """A score for each candidate. A span is scored as one text, its sentences joined."""
    if not len(candidates.source):
        return np.empty(0, np.float32)
    offered, columns = _offered(target, candidates)
    if registry.is_encoder(model):
        encoded = scorers.encode(model, source), scorers.encode(model, offered)
        if registry.is_cosine(model):
            return cosines(encoded[0].vectors, encoded[1].vectors, candidates.source, columns)
        return bertscores(*encoded, candidates.source, columns, len(target) if idf else 0)
    pairs = zip(candidates.source.tolist(), columns.tolist(), strict=True)
    queries = [
        Query(source[index], tuple(offered[column] for _, column in group))
        for index, group in groupby(pairs, key=lambda pair: pair[0])
    ]
    return ask(queries, model, scorers)


def ask(queries: Sequence[Query], model: Model, scorers: Scorers) -> Array:
    """The scores of all queries' candidates, end to end."""
    if not registry.is_listwise(model):
        # Asked singly, a pair is cached once for every window that holds it.
        queries = [Query(query.source, (text,)) for query in queries for text in query.candidates]
    return np.concatenate(scorers.score(model, queries))


def _offered(target: Sequence[str], candidates: Candidates) -> tuple[list[str], Array]:
    """The target's sentences, then its spans; and each candidate's place in that list."""
    spans = candidates.size > 1
    codes = candidates.size[spans] * len(target) + candidates.target[spans]
    distinct, places = np.unique(codes, return_inverse=True)
    columns = candidates.target.copy()
    columns[spans] = len(target) + places
    runs = (divmod(code, len(target)) for code in distinct.tolist())
    return [*target, *(_joined(target[start : start + size]) for size, start in runs)], columns


def _joined(texts: Sequence[str]) -> str:
    return "".join(text + Document.space_after(text) for text in texts).rstrip(" ")
