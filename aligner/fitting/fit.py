"""From gold to weights."""

import logging
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from aligner.core.alignment import Link
from aligner.core.model import Model
from aligner.core.scoring import Scorers
from aligner.decoders.fitted.candidates import list_beads, mirrored, rough_evidence
from aligner.decoders.fitted.decode import decode
from aligner.decoders.fitted.lattice import Lattice, screen_beads
from aligner.decoders.fitted.network import Network, Networks
from aligner.decoders.fitted.side import Side, prepare
from aligner.decoders.fitted.structure import Structure
from aligner.decoders.fitted.view import View, face
from aligner.fitting.gold import Gold
from aligner.fitting.lessons import Lesson, judge
from aligner.fitting.loosening import loosen
from aligner.fitting.training import train_chain, train_screen

log = logging.getLogger(__name__)

MEMBERS = 6
_LOOSE_SHARE = 0.6
# The screen sees this share of the wrong beads, of which there are a hundred to each right one.
_WRONG_SHARE = 0.06


class Prepared(NamedTuple):
    source: Side
    target: Side
    links: list[Link]


def prepare_gold(gold: Sequence[Gold], model: Model, scorers: Scorers) -> list[Prepared]:
    # All at once first, so that the encoder gets full batches.
    scorers.encode(
        model, list({text for item in gold for lines in item.example for text, _ in lines})
    )
    donors = defaultdict(list)
    for item in gold:
        if len(item.example.source) > 10 or item.set not in donors:
            donors[item.set].append(item)
    rng, prepared = np.random.default_rng(0), []
    for item in gold:
        texts = [[text for text, _ in lines] for lines in item.example]
        encoded = [scorers.encode(model, side) for side in texts]
        # In a short pair nothing else would show that a loosened sentence has a counterpart.
        if item.revised and min(map(len, texts)) > 3 and rng.random() < _LOOSE_SHARE:
            side = rng.integers(2)
            donor = donors[item.set][rng.integers(len(donors[item.set]))]
            loosen(
                encoded[side], scorers.encode(model, [text for text, _ in donor.example[side]]), rng
            )
        source, target = map(prepare, texts, encoded)
        prepared.append(Prepared(source, target, item.example.links()))
    return prepared


def fit_networks(pairs: Sequence[Prepared], members: int = MEMBERS) -> Networks:
    views = [face(pair.source, pair.target, np.zeros((0, 2), np.int64)) for pair in pairs]
    screen = _fit_screen(pairs, views)
    lessons = []
    for pair, (source, target) in zip(pairs, views, strict=True):
        beads = screen_beads(source, target, screen)
        if len(beads):
            lattice = Lattice.of(source, target, beads)
            lessons.append(Lesson(lattice, *judge(beads, pair.links, *lattice.sizes(0))))
    log.info(
        "Training on %d pairs with %d candidate beads.",
        len(lessons),
        sum(len(lesson.right) for lesson in lessons),
    )
    first = train_chain(lessons, members)
    lessons = [
        lesson._replace(lattice=lesson.lattice.in_context(lesson.lattice.read(first)))
        for lesson in lessons
    ]
    return Networks(screen, first, train_chain(lessons, members))


def _fit_screen(pairs: Sequence[Prepared], views: Sequence[tuple[View, View]]) -> Network:
    rng = np.random.default_rng(0)
    samples = []
    for pair, (source, target) in zip(pairs, views, strict=True):
        beads = list_beads(source, 0, len(source.matches.others))
        right, unknown = judge(beads, pair.links, len(source.lengths), len(target.lengths))
        drawn = right | (~unknown & (rng.random(len(beads)) < _WRONG_SHARE))
        beads, right = beads[drawn], right[drawn]
        samples.append(
            (rough_evidence(source, beads), rough_evidence(target, mirrored(beads)), right)
        )
    ours, theirs, right = map(np.concatenate, zip(*samples, strict=True))
    return train_screen(ours, theirs, right, np.where(right, 1, 1 / _WRONG_SHARE))


def links_by(networks: Networks, pair: Prepared) -> list[Link]:
    source, target = (Structure(*np.zeros((2, len(side.lengths)))) for side in pair[:2])
    return decode(pair.source, pair.target, (source, target), networks)
