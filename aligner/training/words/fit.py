"""Train the word network, and the probes for names and negations."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits as cross_entropy

from aligner.core.encodings import Array
from aligner.scorers.protocols import Scorers
from aligner.settings.recipe import Recipe
from aligner.training.networks import descend, one_thread
from aligner.training.words.labels import UNKNOWN, Labelled, unknown_token
from aligner.training.words.negations import train_negations
from aligner.training.words.samples import Sample, sample_of
from aligner.words.compare import readable
from aligner.words.matching.vectors import UNIT
from aligner.words.network import MARGIN, STEPS, WordModel, log_odds

_WIDTH, _MEANINGS = 32, 8
_EPOCHS, _WORDS_A_BATCH, _RATE = 6, 1500, 1e-2
# In standard deviations of each feature.
_INPUT_NOISE = 0.25
# An edited pair's labels are less sure than people's.
_EDITED_WEIGHT = 0.7
# An epoch has one in so many edited pairs. With all, they drown what people's labels teach.
_TURNS = 3


def fit_word_model(
    pages: Sequence[Labelled], edited: Sequence[Labelled], recipe: Recipe, scorers: Scorers
) -> WordModel:
    def samples_of(pairs: Sequence[Labelled], weight: float) -> list[Sample]:
        samples = (sample_of(pair, weight, recipe, scorers) for pair in pairs)
        return [sample for sample in samples if readable(sample.pair, sample.partners)]

    labelled, made = samples_of(pages, 1), samples_of(edited, _EDITED_WEIGHT)
    samples = labelled + made
    probes = train_probes(samples)
    arrays = train_network(labelled, made) | {"probes": probes} | train_negations(samples, probes)
    return WordModel(unknown_token(recipe), samples[0].names, arrays)


@one_thread()
def train_network(pages: list[Sample], edited: list[Sample]) -> dict[str, Array]:
    torch.manual_seed(0)
    pages, edited = ([one for one in part if one.weights.any()] for part in (pages, edited))
    epochs = [pages + edited[epoch % _TURNS :: _TURNS] for epoch in range(_EPOCHS)]
    samples = epochs[0]
    every = np.concatenate([sample.features for sample in samples])
    mean = torch.from_numpy(every.mean(axis=0, dtype=float)).float()
    scale = torch.from_numpy(1 / (every.std(axis=0, dtype=float) + 0.02)).float()
    shapes = {"in": (len(mean), _WIDTH), "meaning": (samples[0].units.shape[1], _MEANINGS)}
    shapes |= {"meaning.in": (_MEANINGS, _WIDTH)}
    weights = {name: torch.randn(shape) / (3 * shape[0]) ** 0.5 for name, shape in shapes.items()}
    weights |= {
        "in.bias": torch.zeros(_WIDTH),
        "out": torch.zeros(_WIDTH),
        "out.bias": -torch.ones(1),
    }
    for layer in range(len(STEPS)):
        weights[f"layer.{layer}"] = torch.randn(3, _WIDTH, _WIDTH) / (9 * _WIDTH) ** 0.5
        weights[f"layer.{layer}.bias"] = torch.zeros(_WIDTH)
    parameters = nn.ParameterList(weights.values())
    weights = dict(zip(weights, parameters, strict=True))
    # Drawing rows from a stock is many times quicker than drawing numbers.
    noise, per_unit = _INPUT_NOISE * torch.randn(4096, len(mean)), 4 / UNIT

    def loss(batch: Sequence[Sample]) -> Tensor:
        features = torch.from_numpy(np.concatenate([one.features for one in batch]))
        units = torch.from_numpy(np.concatenate([one.units for one in batch]))
        known = [np.pad([one.labels, one.weights], [(0, 0), (MARGIN, MARGIN)]) for one in batch]
        labels, counts = torch.from_numpy(np.hstack(known)).float()
        noisy = noise[torch.randint(len(noise), (len(features),))].addcmul_(features - mean, scale)
        odds, inner = log_odds(weights, noisy, units * per_unit), slice(MARGIN, -MARGIN)
        return (
            cross_entropy(odds, labels[inner].clip(0, 1), counts[inner], reduction="sum")
            / _WORDS_A_BATCH
        )

    descend(parameters, [batch for epoch in epochs for batch in _batches(epoch)], loss, _RATE)
    found = {name: weight.detach() for name, weight in weights.items()}
    found["meaning"] = found["meaning"] * per_unit
    found["in"] = found["in"] * scale[:, None]
    found["in.bias"] = found["in.bias"] - mean @ found["in"]
    return {name: weight.numpy() for name, weight in found.items()}


def _batches(samples: Sequence[Sample]) -> list[list[Sample]]:
    batches: list[list[Sample]] = []
    size = _WORDS_A_BATCH
    for number in torch.randperm(len(samples)).tolist():
        if size >= _WORDS_A_BATCH:
            batches.append([])
            size = 0
        batches[-1].append(samples[number])
        size += len(samples[number].labels)
    return batches


@one_thread()
def train_probes(samples: Sequence[Sample]) -> Array:
    """Logistic regressions, a column each. The last row is their bias."""
    torch.manual_seed(0)
    units = torch.from_numpy(np.concatenate([sample.units[MARGIN:-MARGIN] for sample in samples]))
    labels = torch.from_numpy(np.concatenate([sample.probed for sample in samples])).float()
    probes = nn.Linear(units.shape[1], labels.shape[1])
    nn.init.constant_(probes.bias, -3)
    per_unit = 8 / UNIT

    def loss(rows: Tensor) -> Tensor:
        return cross_entropy(probes(units[rows] * per_unit), labels[rows], labels[rows] != UNKNOWN)

    batches = [rows for _ in range(2) for rows in torch.randperm(len(units)).split(_WORDS_A_BATCH)]
    descend(probes, batches, loss, 5 * _RATE)
    return torch.vstack([probes.weight.T * per_unit * UNIT, probes.bias]).detach().numpy()
