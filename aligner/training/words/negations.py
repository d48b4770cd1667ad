"""Train the judge of negations: small perceptrons, with a linear term for the negator's vector."""

from collections.abc import Sequence
from functools import partial

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits as cross_entropy

from aligner.core.encodings import Array
from aligner.decoders.fitted.network import Network
from aligner.training.networks import Perceptron, descend, one_thread
from aligner.training.words.labels import NEGATED
from aligner.training.words.samples import Sample
from aligner.words.kinds.negation import find_negations
from aligner.words.kinds.negation_features import negation_features
from aligner.words.network import MARGIN, probe

_MEMBERS, _WIDTHS = 3, (32, 16, 1)
_STEPS, _ROWS_A_BATCH, _RATE = 600, 300, 1e-2
# With less of either, the few free renderings of a negation are learnt by heart.
_INPUT_NOISE, _SHRINKAGE = 0.8, 1e-4


def negation_examples(sample: Sample, probes: Array) -> tuple[Array, Array, Array]:
    """A negation that is rendered freely, or dropped with its clause, counts as not changed."""
    pair, units = sample.pair, sample.units[MARGIN:-MARGIN]
    probed = probe(probes, units, np.ones(len(units)))
    negations = find_negations(pair, probed.negator)
    labels = np.maximum.reduceat(sample.labels[negations.words], negations.starts)
    inputs = negation_features(pair, sample.partners, negations, units, probed.negative)
    return *inputs, labels[negations.in_doubt(pair)] == NEGATED


def train_negations(samples: Sequence[Sample], probes: Array) -> dict[str, Array]:
    examples = [negation_examples(sample, probes) for sample in samples]
    return train_judge(*map(np.concatenate, zip(*examples, strict=True)))


@one_thread()
def train_judge(features: Array, negators: Array, labels: Array) -> dict[str, Array]:
    centre = negators.mean(axis=0)
    inputs, vectors, right = (
        torch.from_numpy(part).float() for part in (features, negators - centre, labels)
    )

    def loss(model: Perceptron, linear: Tensor, rows: Tensor) -> Tensor:
        odds = model(inputs[rows])[:, 0] + vectors[rows] @ linear
        return cross_entropy(odds, right[rows]) + _SHRINKAGE * linear.square().sum()

    members, linears = [], []
    for seed in range(_MEMBERS):
        torch.manual_seed(seed)
        model = Perceptron(features, _WIDTHS, _INPUT_NOISE)
        linear = nn.Parameter(torch.zeros(len(centre)))
        batches = list(torch.randint(len(right), (_STEPS, _ROWS_A_BATCH)))
        descend(
            nn.ParameterList([linear, *model.parameters()]),
            batches,
            partial(loss, model, linear),
            _RATE,
        )
        matrices, biases = model.arrays()
        linears.append(linear.detach().numpy())
        members.append((matrices, [*biases[:-1], biases[-1] - centre @ linears[-1]]))
    return {"negator": np.mean(linears, axis=0)} | {
        f"negation.{part}.{layer}": np.stack(arrays)
        for part, each in zip(Network._fields, zip(*members, strict=True), strict=True)
        for layer, arrays in enumerate(zip(*each, strict=True))
    }
