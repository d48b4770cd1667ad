"""Align a pair with the decoder `window` or `follow`, and any scorer or ensemble."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from aligner.core.alignment import Link
from aligner.core.document import Document
from aligner.core.encodings import Array
from aligner.decoders.windowed.calibration import calibrate
from aligner.decoders.windowed.candidates import Candidates
from aligner.decoders.windowed.centres import follow_text, reach
from aligner.decoders.windowed.follow import choose_chain
from aligner.decoders.windowed.paragraphs import paragraph_windows
from aligner.decoders.windowed.similarity import cosines
from aligner.decoders.windowed.window import choose_best
from aligner.pipeline.partners import window_of
from aligner.pipeline.rating import rate
from aligner.scorers.protocols import Scorers
from aligner.scorers.registry import is_encoder, is_prompted
from aligner.settings.recipe import Recipe
from aligner.settings.sections import Model
from aligner.text.fold import fold

# With nli and reranker, follow believes at least this share of what the guide's cosine says.
GUIDE_SHARE = 0.5


def align_in_windows(
    source: Document,
    target: Document,
    recipe: Recipe,
    scorers: Scorers,
    pinned: Sequence[Link] = (),
) -> list[Link]:
    """Every sentence in exactly one link, the `pinned` ones included."""
    return WindowedPair(source, target, recipe, scorers, pinned).links()


class WindowedPair:
    def __init__(
        self,
        source: Document,
        target: Document,
        recipe: Recipe,
        scorers: Scorers,
        pinned: Sequence[Link] = (),
    ) -> None:
        self.documents, self.recipe, self.scorers = (source, target), recipe, scorers
        self.pinned, self.window = pinned, window_of(recipe)
        self.models = recipe.model, *recipe.partners.ensemble
        self.follows = recipe.decoding.decoder != "window"
        self.texts = [[fold(text) for text in side.texts] for side in self.documents]
        self.lengths = [np.array([len(text) + 1 for text in side]) for side in self.texts]
        self.taken = [self._covered(pinned, side) for side in (0, 1)]

    def links(self) -> list[Link]:
        candidates, scores = self.scored()
        if self.follows:
            calibrated = self._calibrated(candidates, scores)
            if self.window.threshold is not None:
                allowed = scores > self.window.threshold
                candidates, calibrated = candidates.take(allowed), calibrated[allowed]
            free = self.lengths[0] * ~self.taken[0], self.lengths[1] * ~self.taken[1]
            matched = choose_chain(candidates, calibrated, free, self.window, self.pinned)
            # A rival is as likely right as wrong at four fifths of a typical match.
            return self.completed(matched, candidates, 0.5 + np.tanh(2.5 * calibrated - 2) / 2)
        return self.completed(choose_best(candidates, scores, self.window), candidates, scores)

    def scored(self) -> tuple[Candidates, Array]:
        """The candidates with their scores; an ensemble's are the mean of calibrated scores."""
        candidates = self._shortlisted()
        rated = [self._rate(candidates, model) for model in self.models]
        if len(rated) > 1:
            return candidates, np.mean([calibrate(candidates, scores) for scores in rated], axis=0)
        if is_prompted(self.models[0]) and not self.follows:
            return _answers(candidates, rated[0])
        return candidates, rated[0]

    def completed(self, matched: list[Link], candidates: Candidates, scores: Array) -> list[Link]:
        """Add the unmatched sentences: the better the candidate passed over, the less sure."""
        links = [*self.pinned]
        links += [link._replace(score=min(max(link.score, 0.0), 1.0)) for link in matched]
        for side in (0, 1):
            rival = np.zeros(len(self.texts[side]))
            np.maximum.at(rival, candidates[side], np.minimum(scores, 1))
            for index in np.flatnonzero(~self._covered(links, side)).tolist():
                source, target = ((), (index,)) if side else ((index,), ())
                links.append(Link(source, target, float(1 - rival[index])))
        return links

    def _calibrated(self, candidates: Candidates, scores: Array) -> Array:
        calibrated = scores if len(self.models) > 1 else calibrate(candidates, scores)
        if all(map(is_encoder, self.models)) or is_prompted(self.models[0]):
            return calibrated
        # Cross-encoders give a free translation or half a sentence next to nothing, which would
        # break the chain at every other link. An LLM's "none" is a considered answer, and stands.
        everyone = self._in_windows
        guided = calibrate(everyone, cosines(*self._guide_vectors, *everyone[:2]))
        width = len(self.texts[1])
        codes = (found.source * width + found.target for found in (everyone, candidates))
        return np.maximum(
            calibrated, GUIDE_SHARE * guided[np.searchsorted(next(codes), next(codes))]
        )

    @cached_property
    def _in_windows(self) -> Candidates:
        # The follow decoder and an LLM make their own spans from single sentences.
        joined = not self.follows and not any(map(is_prompted, self.models))
        max_span = self.window.max_span if joined else None
        return Candidates.between(*self._windows(), max_span or 1).avoiding(*self.taken)

    def _shortlisted(self) -> Candidates:
        candidates = self._in_windows
        if self.window.shortlist is None or all(map(is_encoder, self.models)):
            return candidates
        nearness = np.zeros(len(candidates.source))
        for offset in range(candidates.size.max(initial=0)):
            longer = candidates.size > offset
            sources, targets, _ = candidates.take(longer)
            nearness[longer] += cosines(*self._guide_vectors, sources, targets + offset)
        return candidates.shortlist(nearness, self.window.shortlist)

    def _windows(self) -> tuple[Array, Array]:
        sources, targets = map(len, self.texts)
        if self.window.centre == "index":
            return reach(np.arange(sources), self.window, targets)
        if self.window.centre == "text":
            return reach(follow_text(*self._guide_vectors), self.window, targets)
        source, target = (
            np.array([sentence.paragraph for sentence in side.sentences]) for side in self.documents
        )
        lengths = self.lengths[0], self.lengths[1]
        return paragraph_windows(self._guide_vectors, lengths, (source, target), self.window)

    @cached_property
    def _guide_vectors(self) -> tuple[Array, Array]:
        guide = self.recipe.partners.guide
        assert guide is not None, "resolve the recipe first"
        source, target = (self.scorers.encode(guide, side).vectors for side in self.texts)
        return source, target

    def _rate(self, candidates: Candidates, model: Model) -> Array:
        if model == self.recipe.partners.guide and candidates.size.max(initial=1) == 1:
            return cosines(*self._guide_vectors, candidates.source, candidates.target)
        source, target = self.texts
        return rate(source, target, candidates, model, self.scorers, self.window.idf)

    def _covered(self, links: Sequence[Link], side: int) -> Array:
        mask = np.zeros(len(self.texts[side]), bool)
        mask[[index for link in links for index in (link.source, link.target)[side]]] = True
        return mask


def _answers(candidates: Candidates, confidences: Array) -> tuple[Candidates, Array]:
    """An LLM has chosen already: each run of the sentences that it named is one candidate."""
    named = confidences > 0
    (source, target, _), confidences = candidates.take(named), confidences[named]
    firsts = np.flatnonzero(np.diff(source, prepend=-1) | (np.diff(target, prepend=-2) != 1))
    sizes = np.diff(firsts, append=len(source))
    return Candidates(source[firsts], target[firsts], sizes), confidences[firsts]
