"""Train the networks: those of the chain as a CRF, the others as classifiers."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from itertools import pairwise

import numpy as np
import torch
from torch import Tensor, nn

from aligner.core.encodings import Array
from aligner.decoders.crf import STEPS, step_posteriors
from aligner.decoders.fitted.feature_table import SURFACE, column, names
from aligner.decoders.fitted.network import Network
from aligner.training.labels import LabelledLattice

_HIDDEN = (64, 32)
_EPOCHS = 4
# In standard deviations of each input. It keeps the few real sentences from being learnt by heart.
_INPUT_NOISE = 0.25
_BEADS_A_BATCH = 4000
_LEAST_STEPS = 600
# Added to each score of a right bead, so that every chain that counts takes it.
_FORCED = 30


@contextmanager
def one_thread() -> Iterator[None]:
    """These products are too small to share, and a sum's order would follow the cores."""
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        yield
    finally:
        torch.set_num_threads(threads)


class Perceptron(nn.Module):
    def __init__(self, sample: Array, widths: Sequence[int], noise: float = 0) -> None:
        """`sample` is some inputs, by which all are standardised."""
        super().__init__()
        self.mean = torch.from_numpy(sample.mean(axis=0, dtype=float).astype(np.float32))
        self.scale = torch.from_numpy(1 / (sample.std(axis=0) + 0.02))
        self.seen = torch.ones(len(self.mean))
        # Drawing rows from a stock is many times quicker than drawing numbers.
        self.noise = noise * torch.randn(4096, len(self.mean))
        shapes = pairwise([len(self.mean), *widths])
        self.layers = nn.ModuleList(nn.Linear(*shape) for shape in shapes)

    def hide(self, columns: list[int]) -> None:
        self.seen.view(2, -1)[:, columns] = 0

    def forward(self, inputs: Tensor) -> Tensor:
        noise = self.noise[torch.randint(len(self.noise), (len(inputs),))]
        values = noise.addcmul_(inputs - self.mean, self.scale * self.seen)
        for number, layer in enumerate(self.layers):
            values = layer(values.relu() if number else values)
        return values

    def arrays(self) -> tuple[list[Array], list[Array]]:
        """Matrices and biases, with the standardisation folded into the first."""
        parameters = [parameter.detach() for parameter in self.parameters()]
        matrices = [weight.T for weight in parameters[::2]]
        biases = [bias[None] for bias in parameters[1::2]]
        matrices[0] = matrices[0] * (self.scale * self.seen)[:, None]
        biases[0] = biases[0] - self.mean @ matrices[0]
        return [matrix.numpy() for matrix in matrices], [bias.numpy() for bias in biases]


@one_thread()
def train_classifier(
    inputs: Array, labels: Array, weights: Array | None = None, members: int = 1, noise: float = 0
) -> Network:
    features, right = torch.from_numpy(inputs), torch.from_numpy(labels).float()
    weighed = torch.ones(len(right)) if weights is None else torch.from_numpy(weights).float()

    def loss(model: Perceptron, rows: Tensor) -> Tensor:
        odds = model(features[rows])[:, 0]
        return nn.functional.binary_cross_entropy_with_logits(odds, right[rows], weighed[rows])

    models, size = [], min(len(inputs) // 20 + 1, 2048)
    epochs = max(5, _LEAST_STEPS * size // len(inputs))
    for seed in range(members):
        torch.manual_seed(seed)
        model = Perceptron(inputs, (32, 16, 1), noise)
        batches = [rows for _ in range(epochs) for rows in torch.randperm(len(inputs)).split(size)]
        descend(model, batches, partial(loss, model), 1e-2)
        models.append(model)
    return _network(models)


@one_thread()
def train_crf(lattices: Sequence[LabelledLattice], members: int) -> Network:
    lattices = [labelled for labelled in lattices if len(labelled.right)]
    own = np.concatenate([side[::7] for labelled in lattices for side in labelled.lattice.features])
    sample, models = np.tile(own, 2), []
    for seed in range(members):
        torch.manual_seed(seed)
        model = Perceptron(sample, (*_HIDDEN, 2 * STEPS), _INPUT_NOISE)
        # Half of the members do without punctuation, which misleads in a language they never saw.
        if seed % 2:
            model.hide(list(map(column, names(SURFACE))))
        batches = [batch for _ in range(_EPOCHS) for batch in shuffled_batches(lattices)]
        descend(model, batches, partial(crf_loss, model), 4e-3)
        models.append(model)
    return _network(models)


def shuffled_batches(
    lattices: Sequence[LabelledLattice],
) -> list[list[tuple[LabelledLattice, int]]]:
    """Each lattice once from each side, shuffled."""
    batches: list[list[tuple[LabelledLattice, int]]] = []
    size = _BEADS_A_BATCH
    for number in torch.randperm(2 * len(lattices)).tolist():
        if size >= _BEADS_A_BATCH:
            batches.append([])
            size = 0
        batches[-1].append((lattices[number // 2], number % 2))
        size += len(lattices[number // 2].right)
    return batches


def crf_loss(model: nn.Module, batch: list[tuple[LabelledLattice, int]]) -> Tensor:
    """A value with the gradient of the negative log likelihood: expected less observed steps."""
    inputs = [
        np.hstack([labelled.lattice.features[side], labelled.lattice.features[1 - side]])
        for labelled, side in batch
    ]
    outputs = model(torch.from_numpy(np.concatenate(inputs)))
    parts = np.split(outputs.detach().numpy(), np.cumsum([len(rows) for rows in inputs])[:-1])
    gradients = []
    for (labelled, side), scores in zip(batch, parts, strict=True):
        beads, sizes = labelled.lattice.beads[side], labelled.lattice.sizes(side)
        allowed = labelled.right | labelled.open
        forced = scores[allowed] + _FORCED * labelled.right[allowed, None]
        gradient = step_posteriors(beads, scores, *sizes)
        gradient[allowed] -= step_posteriors(beads[allowed], forced, *sizes)
        # Denormal numbers would slow every product that follows.
        gradient[abs(gradient) < 1e-9] = 0
        gradients.append(gradient)
    return (outputs * torch.from_numpy(np.concatenate(gradients)).float()).sum() / 100


def descend(
    model: nn.Module, batches: Sequence[object], loss: Callable[..., Tensor], rate: float
) -> None:
    optimiser = torch.optim.AdamW(model.parameters(), rate, weight_decay=0.05, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, rate, len(batches) + 2, pct_start=0.1)
    for batch in batches:
        optimiser.zero_grad()
        loss(batch).backward()
        nn.utils.clip_grad_norm_(model.parameters(), 2)
        optimiser.step()
        schedule.step()


def _network(models: Sequence[Perceptron]) -> Network:
    matrices, biases = zip(*(model.arrays() for model in models), strict=True)
    return Network(
        *(tuple(map(np.stack, zip(*arrays, strict=True))) for arrays in (matrices, biases))
    )
