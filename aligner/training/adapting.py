"""Adapt fitted networks to a few decisions, and tell by cross-validation whether that helps."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from math import comb
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from aligner.core.alignment import Link
from aligner.core.encodings import Array
from aligner.decoders.beads import per_bead
from aligner.decoders.fitted.lattice import Lattice
from aligner.decoders.fitted.network import Network, Networks
from aligner.training.fit import EncodedExample, decode_example, label_lattice
from aligner.training.labels import LabelledLattice, label_beads
from aligner.training.networks import crf_loss, descend, one_thread, shuffled_batches

FOLDS = 3
_STEPS, _RATE, _INPUT_NOISE = 60, 2e-3, 0.25
# The sentences around a decision that are trained on with it. A whole book would add only time.
_AROUND = 4
# Links that the base is this sure of, and that no decision touches, are taken to be right.
_SURE = 0.9
_SIGNIFICANT = 0.05


@dataclass(frozen=True)
class Adaptation:
    """Each decision as judged by weights that were adapted without it."""

    decisions: int
    # Those that the base weights get right, and those that only one of the two does.
    right_before: int
    gained: int
    lost: int
    # Links that no decision touches and that the base is sure of, which adapted weights change.
    unsettled: int

    @property
    def right_after(self) -> int:
        return self.right_before + self.gained - self.lost

    @property
    def better(self) -> bool:
        """By a sign test. Editors look at doubtful links, so harm to sure ones must count too."""
        changed = self.gained + self.lost + self.unsettled
        ways: int = sum(comb(changed, wins) for wins in range(self.gained, changed + 1))
        return ways / (1 << changed) < _SIGNIFICANT


class Case(NamedTuple):
    example: EncodedExample
    # With the features that the base's second network reads.
    lattice: Lattice
    # What the base finds, and those of its sure links that no decision touches.
    found: list[Link]
    sure: list[Link]

    @classmethod
    def of(cls, example: EncodedExample, base: Networks) -> "Case":
        lattice = label_lattice(example, base.screen).lattice
        lattice = lattice.in_context(lattice.read(base.first), example.pair, example.reread)
        found, decided = decode_example(base, example).links, _marks(example.links, lattice)
        sure = [
            link
            for link in found
            if link.score >= _SURE
            and not (decided[0][list(link.source)].any() or decided[1][list(link.target)].any())
        ]
        return cls(example, lattice, found, sure)

    def labelled(self, decisions: Sequence[Link]) -> LabelledLattice:
        """The beads near these decisions."""
        whole, reach = self.lattice, np.ones(2 * _AROUND + 1)
        near = [np.convolve(side, reach)[_AROUND:-_AROUND] for side in _marks(decisions, whole)]
        kept = sum(per_bead(beads, side) for beads, side in zip(whole.beads, near, strict=True)) > 0
        part = whole._replace(
            beads=(whole.beads[0][kept], whole.beads[1][kept]),
            features=(whole.features[0][kept], whole.features[1][kept]),
        )
        known = [*decisions, *self.sure]
        return LabelledLattice(part, *label_beads(part.beads[0], known, whole.lengths))


def adapted(base: Networks, cases: Sequence[Case]) -> Networks:
    return _adapted(base, [case.labelled(case.example.links) for case in cases])


def judge(base: Networks, cases: Sequence[Case]) -> Adaptation:
    """Whole pairs are held out where there are enough of them, and otherwise stretches."""
    right_before = gained = lost = unsettled = 0
    for fold in range(FOLDS):
        held = list(_held_out(cases, fold))
        kept = (
            case.labelled(sorted({*case.example.links} - {*own}))
            for case, (own, _) in zip(cases, held, strict=True)
        )
        networks = _adapted(base, list(kept))
        for case, (own, sure) in zip(cases, held, strict=True):
            if own or sure:
                before = _beads(case.found) & _beads(own)
                found = _beads(decode_example(networks, case.example).links)
                right_before += len(before)
                gained += len((found & _beads(own)) - before)
                lost += len(before - found)
                unsettled += len(_beads(sure) - found)
    decisions = sum(len(case.example.links) for case in cases)
    return Adaptation(decisions, right_before, gained, lost, unsettled)


def _held_out(cases: Sequence[Case], fold: int) -> Iterator[tuple[list[Link], list[Link]]]:
    """Of each case: some decisions, and as large a share of its sure links."""

    def share(links: list[Link], number: int) -> list[Link]:
        if len(cases) >= FOLDS:
            return links if number % FOLDS == fold else []
        return links[len(links) * fold // FOLDS : len(links) * (fold + 1) // FOLDS]

    return ((share(c.example.links, n), share(c.sure, n)) for n, c in enumerate(cases))


def _beads(links: Sequence[Link]) -> set[tuple[tuple[int, ...], tuple[int, ...]]]:
    return {(link.source, link.target) for link in links}


def _marks(links: Sequence[Link], lattice: Lattice) -> list[Array]:
    """For each side, which of its sentences the links hold."""
    marks = [np.zeros(len(side)) for side in lattice.lengths]
    for link in links:
        marks[0][list(link.source)] = marks[1][list(link.target)] = 1
    return marks


@one_thread()
def _adapted(base: Networks, lattices: Sequence[LabelledLattice]) -> Networks:
    """Only the second network moves: it has the last word, and nothing reads its output."""
    if not (lattices := [labelled for labelled in lattices if len(labelled.right)]):
        return base
    torch.manual_seed(0)
    own = np.concatenate([side for labelled in lattices for side in labelled.lattice.features])
    model = _Shifted(base.second, np.tile(own.mean(axis=0), 2), np.tile(own.std(axis=0), 2))
    batches = shuffled_batches(lattices)
    while len(batches) < _STEPS:
        batches += shuffled_batches(lattices)
    descend(model, batches, partial(crf_loss, model), _RATE)
    return base._replace(second=model.network())


class _Shifted(nn.Module):
    """A network plus a shift of each weight, so that weight decay leads back to the network."""

    def __init__(self, base: Network, mean: Array, spread: Array) -> None:
        super().__init__()
        self.base = [torch.tensor(array) for array in (*base.matrices, *base.biases)]
        self.shifts = nn.ParameterList(map(torch.zeros_like, self.base))
        self.mean, self.spread = torch.from_numpy(mean), torch.from_numpy(spread)

    def layers(self) -> tuple[list[Tensor], list[Tensor]]:
        """The first layer's shift reads standardised inputs, as in the first training."""
        shifts, depth = list(self.shifts), len(self.base) // 2
        shifts[0] = shifts[0] / (self.spread[:, None] + 0.1)
        shifts[depth] = shifts[depth] - self.mean[None] @ shifts[0]
        arrays = [array + shift for array, shift in zip(self.base, shifts, strict=True)]
        return arrays[:depth], arrays[depth:]

    def forward(self, inputs: Tensor) -> Tensor:
        values = inputs + _INPUT_NOISE * self.spread * torch.randn_like(inputs)
        for number, (matrix, bias) in enumerate(zip(*self.layers(), strict=True)):
            values = (values.relu() if number else values) @ matrix + bias
        return values.mean(dim=0)

    def network(self) -> Network:
        return Network(*(tuple(one.detach().numpy() for one in part) for part in self.layers()))
