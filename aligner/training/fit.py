"""From gold to weights."""

import logging
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from aligner.core.alignment import Link
from aligner.decoders.beads import mirrored
from aligner.decoders.fitted.candidates import list_beads, screen_features
from aligner.decoders.fitted.decode import decode
from aligner.decoders.fitted.lattice import Lattice, screen_beads
from aligner.decoders.fitted.network import Network, Networks
from aligner.decoders.fitted.priors import Structure
from aligner.decoders.fitted.side import Side, prepare
from aligner.decoders.fitted.view import View, make_views
from aligner.scorers.protocols import Scorers
from aligner.settings.sections import Model
from aligner.training.augmentation.noise import add_noise
from aligner.training.data import Gold
from aligner.training.labels import LabelledLattice, label_beads
from aligner.training.networks import train_crf, train_screen

log = logging.getLogger(__name__)

MEMBERS = 6
_NOISY_SHARE = 0.6
# The screen sees this share of the wrong beads, of which there are a hundred to each right one.
_WRONG_SHARE = 0.06


class EncodedExample(NamedTuple):
    source: Side
    target: Side
    links: list[Link]


def encode_gold(gold: Sequence[Gold], model: Model, scorers: Scorers) -> list[EncodedExample]:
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
        # In a short pair nothing else would show that a noisy sentence has a counterpart.
        if item.kind == "revised" and min(map(len, texts)) > 3 and rng.random() < _NOISY_SHARE:
            side = rng.integers(2)
            donor = donors[item.set][rng.integers(len(donors[item.set]))]
            add_noise(
                encoded[side], scorers.encode(model, [text for text, _ in donor.example[side]]), rng
            )
        source, target = map(prepare, texts, encoded)
        prepared.append(EncodedExample(source, target, item.example.links()))
    return prepared


def fit_networks(pairs: Sequence[EncodedExample], members: int = MEMBERS) -> Networks:
    views = [make_views(pair.source, pair.target, np.zeros((0, 2), np.int64)) for pair in pairs]
    screen = _fit_screen(pairs, views)
    lattices = []
    for pair, (source, target) in zip(pairs, views, strict=True):
        beads = screen_beads(source, target, screen)
        if len(beads):
            lattice = Lattice.of(source, target, beads)
            lattices.append(
                LabelledLattice(lattice, *label_beads(beads, pair.links, *lattice.sizes(0)))
            )
    log.info(
        "Training on %d pairs with %d candidate beads.",
        len(lattices),
        sum(len(labelled.right) for labelled in lattices),
    )
    first = train_crf(lattices, members)
    lattices = [
        labelled._replace(lattice=labelled.lattice.in_context(labelled.lattice.read(first)))
        for labelled in lattices
    ]
    return Networks(screen, first, train_crf(lattices, members))


def _fit_screen(pairs: Sequence[EncodedExample], views: Sequence[tuple[View, View]]) -> Network:
    rng = np.random.default_rng(0)
    samples = []
    for pair, (source, target) in zip(pairs, views, strict=True):
        beads = list_beads(source, 0, len(source.matches.others))
        right, unknown = label_beads(beads, pair.links, len(source.lengths), len(target.lengths))
        drawn = right | (~unknown & (rng.random(len(beads)) < _WRONG_SHARE))
        beads, right = beads[drawn], right[drawn]
        samples.append(
            (screen_features(source, beads), screen_features(target, mirrored(beads)), right)
        )
    ours, theirs, right = map(np.concatenate, zip(*samples, strict=True))
    return train_screen(ours, theirs, right, np.where(right, 1, 1 / _WRONG_SHARE))


def links_by(networks: Networks, pair: EncodedExample) -> list[Link]:
    source, target = (Structure(*np.zeros((2, len(side.lengths)))) for side in pair[:2])
    return decode(pair.source, pair.target, (source, target), networks)
