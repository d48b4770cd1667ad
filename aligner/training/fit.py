"""From training examples to networks."""

import logging
from collections import defaultdict
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from aligner.core.alignment import Link
from aligner.core.encodings import Array
from aligner.decoders.beads import mirrored
from aligner.decoders.fitted.candidates import list_beads
from aligner.decoders.fitted.choose import choose
from aligner.decoders.fitted.decode import Decoded, decode
from aligner.decoders.fitted.feature_table import INPUTS
from aligner.decoders.fitted.features import screen_features
from aligner.decoders.fitted.lattice import Lattice, screen_beads
from aligner.decoders.fitted.network import Network, Networks
from aligner.decoders.fitted.pair_features import relatedness_features
from aligner.decoders.fitted.priors import Structure
from aligner.decoders.fitted.second_look import Reread
from aligner.decoders.fitted.side import Side, prepare
from aligner.decoders.fitted.view import PairView, view_pair
from aligner.pipeline.fitted import rereading
from aligner.scorers.protocols import Scorers
from aligner.settings.sections import Model
from aligner.training.augmentation.noise import add_noise, reread_with_noise
from aligner.training.augmentation.plan import EDITS
from aligner.training.data import Gold
from aligner.training.labels import LabelledLattice, label_beads, label_distant, label_inner
from aligner.training.networks import train_classifier, train_crf

log = logging.getLogger(__name__)

MEMBERS = 6
_NOISY_SHARE = 0.4
# The screen sees this share of the wrong beads, of which there are a hundred to each right one.
_WRONG_SHARE = 0.02
_SAME_LANGUAGE, _NEGATIVE_COPIES = 0.2, 3


class EncodedExample(NamedTuple):
    pair: PairView
    links: list[Link]
    reread: Reread


def encode_gold(gold: Sequence[Gold], model: Model, scorers: Scorers) -> list[EncodedExample]:
    # All at once first, so that the encoder gets full batches.
    scorers.encode(
        model, sorted({text for item in gold for lines in item.example for text, _ in lines})
    )
    donors = defaultdict(list)
    for item in gold:
        if item.kind == "original":
            donors[item.set].append(item)
    rng, examples = np.random.default_rng(0), []
    for item in gold:
        texts = [[text for text, _ in lines] for lines in item.example]
        encoded = [scorers.encode(model, side) for side in texts]
        noise = [np.zeros(len(side)) for side in texts]
        # In a short pair nothing else would show that a noisy sentence has a counterpart.
        if item.kind in EDITS and min(map(len, texts)) > 3 and rng.random() < _NOISY_SHARE:
            side = rng.integers(2)
            donor = donors[item.set][rng.integers(len(donors[item.set]))].example[side]
            noise[side] = add_noise(
                encoded[side], scorers.encode(model, [text for text, _ in donor]), rng
            )
        source, target = map(prepare, texts, encoded)
        pair = view_pair(source, target, texts, np.zeros((0, 2), np.int64), _plain(source, target))
        noisy = Reread(partial(reread_with_noise, rereading(model, scorers, texts), noise))
        examples.append(EncodedExample(pair, item.example.links(), noisy))
    return examples


def fit_networks(examples: Sequence[EncodedExample], members: int = MEMBERS) -> Networks:
    screen = fit_screen(examples)
    lattices = [label_lattice(example, screen) for example in examples]
    return Networks(screen, *fit_on_lattices(examples, lattices, members))


def fit_screen(examples: Sequence[EncodedExample]) -> Network:
    rng, samples = np.random.default_rng(0), []
    for pair, links, _ in examples:
        source = pair.views[0]
        beads = list_beads(source, 0, len(source.matches.others))
        right, unknown = label_beads(beads, links, [view.lengths for view in pair.views])
        drawn = right | (~unknown & (rng.random(len(beads)) < _WRONG_SHARE))
        beads, right = beads[drawn], right[drawn]
        sides = screen_features(pair, 0, beads), screen_features(pair, 1, mirrored(beads))
        samples.append((*sides, right))
    ours, theirs, right = map(np.concatenate, zip(*samples, strict=True))
    inputs, right = np.block([[ours, theirs], [theirs, ours]]), np.tile(right, 2)
    return train_classifier(inputs, right, np.where(right, 1, 1 / _WRONG_SHARE))


def label_lattice(example: EncodedExample, screen: Network) -> LabelledLattice:
    beads = screen_beads(example.pair, screen)
    lattice = Lattice.of(example.pair, beads)
    return LabelledLattice(lattice, *label_beads(beads, example.links, lattice.lengths))


def fit_on_lattices(
    examples: Sequence[EncodedExample], lattices: Sequence[LabelledLattice], members: int
) -> tuple[Network, ...]:
    beads = sum(len(labelled.right) for labelled in lattices)
    log.info("Training on %d examples with %d candidate beads.", len(lattices), beads)
    first = train_crf(lattices, (members + 2) // 3)
    lattices = [
        LabelledLattice(lattice.in_context(lattice.read(first), pair, reread), *labels)
        for (pair, _, reread), (lattice, *labels) in zip(examples, lattices, strict=True)
    ]
    second = train_crf(lattices, members)
    rows: dict[str, list[tuple[Array, bool]]] = {"inserted": [], "distant": [], "related": []}
    for (pair, gold, _), (lattice, *_) in zip(examples, lattices, strict=True):
        probabilities = np.mean(lattice.read(second), axis=0)
        (whole,) = relatedness_features(pair, lattice.features[0], probabilities)
        related = any(link.matched for link in gold)
        # Else lengths alone would vouch for a few lines in a language that the encoder lacks.
        copies = 1 if related or pair.shared_tokens > _SAME_LANGUAGE else _NEGATIVE_COPIES
        rows["related"] += [(whole, related)] * copies
        links = choose(lattice.beads[0], probabilities, *lattice.sizes(0))
        rows["inserted"] += label_inner(links, pair.views, gold)
        rows["distant"] += label_distant(links, pair.views, gold)
    return first, second, *(_fit_rows(found, name) for name, found in rows.items())


def _fit_rows(rows: Sequence[tuple[Array, bool]], name: str) -> Network:
    """With one blank wrong row, so that a little gold in which nothing is asked still fits."""
    inputs, labels = zip(*rows, (np.zeros(len(INPUTS[name]), np.float32), False), strict=True)
    log.debug("%s: %d of %d.", name, sum(labels), len(labels))
    return train_classifier(np.stack(inputs), np.array(labels), members=3, noise=0.15)


def decode_example(networks: Networks, example: EncodedExample) -> Decoded:
    structures = _plain(*(view.side for view in example.pair.views))
    return decode(example.pair, structures, networks, example.reread)


def _plain(source: Side, target: Side) -> tuple[Structure, Structure]:
    return Structure.of_plain_text(len(source.lengths)), Structure.of_plain_text(
        len(target.lengths)
    )
