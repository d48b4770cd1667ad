"""What paragraphs, headings and roles say. No gold marks them, so the log odds are fixed."""

from typing import NamedTuple, Self

import numpy as np

from aligner.core.encodings import Array
from aligner.decoders.beads import per_bead

# The streams of a document. Any higher number is one kind of paratext.
TEXT, NOTE = range(2)

_SHARED_EDGE, _CROSSED_EDGE = 0.5, -1.0
_HEADING_WITH_HEADING, _HEADING_RUN_INTO_TEXT = 1.0, -3.0
_SPEAKER_WITH_SPEAKER, _SPEAKER_WITH_SPEECH = 1.0, -4.0
# Neither is ruled out: authors move notes into the text, and one reader may miss an index.
_NOTE_WITH_TEXT, _PARATEXT_WITH_OTHER = -1.5, -7.0


class Structure(NamedTuple):
    """A row a sentence."""

    paragraphs: Array
    headings: Array
    speakers: Array
    streams: Array
    # The note that it is in, and the sentence that calls that note; or -1.
    notes: Array
    calls: Array

    @classmethod
    def of_plain_text(cls, count: int) -> Self:
        zeros, none = np.zeros(count, np.int64), np.full(count, -1)
        return cls(zeros, zeros, zeros, zeros + TEXT, none, none)

    @property
    def parts(self) -> Array:
        """A number for each stream and each note. No link holds sentences of two."""
        return np.where(self.notes < 0, -1 - self.streams, self.notes)


def within_bounds(beads: Array, source: Structure, target: Structure) -> Array:
    """Whether each bead keeps to one part of each side."""
    crossed = np.zeros(len(beads))
    for spans, side in ((beads[:, :2], source), (beads[:, 2:], target)):
        opens = np.r_[False, np.diff(side.parts) != 0]
        crossed += per_bead(spans, opens) - opens[spans[:, 0]]
    return crossed == 0


def structure_prior(beads: Array, source: Structure, target: Structure) -> Array:
    priors = _paragraphs, _speakers, _streams
    return np.sum([prior(beads, source, target) for prior in priors], axis=0)


def _paragraphs(beads: Array, source: Structure, target: Structure) -> Array:
    prior = np.zeros(len(beads))
    shared_edges, both_headings = np.ones((len(beads), 2)), np.ones(len(beads), bool)
    for spans, side in ((beads[:, :2], source), (beads[:, 2:], target)):
        edges = np.concatenate([[True], np.diff(side.paragraphs) != 0, [True]])
        # Edges say nothing where every sentence is a paragraph, or where there are none.
        telling = 1 - edges[1:-1].mean() if edges[1:-1].any() else 0
        shared_edges *= edges[spans] * telling
        prior += _CROSSED_EDGE * telling * (per_bead(spans, edges) - edges[spans[:, 0]])
        headings = per_bead(spans, side.headings)
        only_headings = headings == spans[:, 1] - spans[:, 0]
        prior += _HEADING_RUN_INTO_TEXT * ((headings > 0) & ~only_headings)
        both_headings &= only_headings
    return prior + _SHARED_EDGE * shared_edges.sum(axis=1) + _HEADING_WITH_HEADING * both_headings


def _speakers(beads: Array, source: Structure, target: Structure) -> Array:
    """A text that marks no speakers may have their names inside its sentences."""
    if not (source.speakers.any() and target.speakers.any()):
        return np.zeros(len(beads))
    speakers = per_bead(beads, source.speakers) + per_bead(beads[:, 2:], target.speakers)
    sentences = np.diff(beads)[:, ::2].sum(axis=1)
    mixed = np.where(speakers > 0, _SPEAKER_WITH_SPEECH, 0)
    return np.where(speakers == sentences, _SPEAKER_WITH_SPEAKER, mixed)


def _streams(beads: Array, source: Structure, target: Structure) -> Array:
    ours, theirs = source.streams[beads[:, 0]], target.streams[beads[:, 2]]
    odds = np.where(np.maximum(ours, theirs) > NOTE, _PARATEXT_WITH_OTHER, _NOTE_WITH_TEXT)
    return odds * (ours != theirs)
