"""Say how much changed inside each link, and which words have no counterpart."""

import re
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from aligner.core.alignment import Link, Span
from aligner.core.document import Document
from aligner.core.encodings import Array, Encodings
from aligner.decoders.fitted.matches import match_tokens
from aligner.decoders.fitted.side import Side
from aligner.text.fold import unfold_offsets
from aligner.text.scripts import UNSPACED

# Anything between spaces and punctuation, so that combining marks stay in their word; in scripts
# that have no spaces, a character.
_WORD = re.compile(rf"(?=\w)[{UNSPACED}]|[^\s!-/:-@\[-`{{-\xbf\u2000-\u206f{UNSPACED}]+")
# Words that are covered less have no counterpart. A stretch of them is marked if this much
# weight is plainly missing: particles lack counterparts in the most faithful translation.
_UNCOVERED, _TELLING = 0.25, 0.8
# Only the same reading has a change of 0.
_LEAST_CHANGE = 0.01
# A token has no counterpart at the first similarity. It has a full one at this share of what is
# usual in the pair, which is more within one language than across two.
_UNRELATED, _FULL_SHARE, _LEAST_FULL = 0.25, 0.95, 0.5


class Encoded(NamedTuple):
    document: Document
    folded: list[str]
    encodings: Encodings
    side: Side


def measure_change(source: Encoded, target: Encoded, links: Sequence[Link]) -> list[Link]:
    covered = _token_coverage(source.side, target.side, links)
    ours, theirs = _lack(source, covered[0]), _lack(target, covered[1])

    def measured(link: Link) -> Link:
        parts = [ours[i] for i in link.source], [theirs[j] for j in link.target]
        both = parts[0] + parts[1]
        change = sum(part.missing for part in both) / sum(part.mass for part in both)
        source_only, target_only = (
            tuple(span for part in side for span in part.spans) for side in parts
        )
        return link._replace(
            change=max(change, _LEAST_CHANGE), source_only=source_only, target_only=target_only
        )

    return [measured(link) if link.matched else link for link in links]


class _Lack(NamedTuple):
    """Of one sentence: the weight without a counterpart, the whole weight, and where it lies."""

    missing: float
    mass: float
    spans: Sequence[Span]


def _lack(text: Encoded, covered: Array) -> list[_Lack]:
    side = text.side
    owners = np.repeat(np.arange(len(text.folded)), np.diff(side.offsets))
    missing = np.bincount(owners, side.weights * (1 - covered), len(text.folded)).tolist()
    spans = _uncovered_words(text, covered, owners)
    return [
        _Lack(missing[index], mass, spans.get(index, ()))
        for index, mass in enumerate(side.masses.tolist())
    ]


def _uncovered_words(text: Encoded, covered: Array, owners: Array) -> dict[int, list[Span]]:
    starts = np.cumsum([0, *(len(sentence) + 1 for sentence in text.folded)])
    found = [edge for word in _WORD.finditer("\n".join(text.folded)) for edge in word.span()]
    edges = np.array(found, np.int64)
    # By its last character, as some tokenizers count the space before a word to it.
    places = np.searchsorted(edges, starts[owners] + text.encodings.tokens[:, 2] - 1, "right")
    in_word = places % 2 == 1
    words, count = places[in_word] // 2, len(edges) // 2
    best, weights = np.zeros((2, count), np.float32)
    np.maximum.at(best, words, covered[in_word].astype(np.float32))
    np.maximum.at(weights, words, text.side.weights[in_word])
    # A short text's counts do not tell particles from other words, but their length does.
    weights *= np.minimum((edges[1::2] - edges[::2]) / 6, 1)
    sentences = np.searchsorted(starts, edges[::2], "right") - 1

    lacking = np.flatnonzero((best < _UNCOVERED) & (weights > 0))
    opens = (np.diff(lacking, prepend=-2) > 1) | (np.diff(sentences[lacking], prepend=-1) > 0)
    stretches = np.cumsum(opens) - 1
    telling = np.bincount(stretches, (weights * (1 - best / _UNCOVERED))[lacking]) >= _TELLING
    firsts, lasts = lacking[opens][telling], lacking[np.roll(opens, -1)][telling]
    spans: dict[int, list[Span]] = defaultdict(list)
    inside = (
        np.stack([edges[2 * firsts], edges[2 * lasts + 1]], 1) - starts[sentences[firsts], None]
    )
    for sentence, (start, end) in zip(sentences[firsts].tolist(), inside.tolist(), strict=True):
        spans[sentence].append((start, end))
    for sentence, folded in spans.items():
        origin = text.document.sentences[sentence].start
        offsets = unfold_offsets(text.document.texts[sentence])
        spans[sentence] = [
            (origin + offsets[start], origin + offsets[end]) for start, end in folded
        ]
    return spans


def _token_coverage(source: Side, target: Side, links: Sequence[Link]) -> tuple[Array, Array]:
    """From 0 to 1 for each token of each side."""
    cells = sorted((i, j) for link in links for i in link.source for j in link.target)
    rows, columns = np.array(cells, np.int64).reshape(-1, 2).T.copy()
    ours, theirs = (found.best for found in match_tokens(source, target, rows, columns))
    matched = np.concatenate([ours[ours > 0], theirs[theirs > 0], [_LEAST_FULL]])
    scale = max(_FULL_SHARE * float(np.median(matched)), _LEAST_FULL) - _UNRELATED
    return ((ours - _UNRELATED) / scale).clip(0, 1), ((theirs - _UNRELATED) / scale).clip(0, 1)
