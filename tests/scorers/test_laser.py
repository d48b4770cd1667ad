"""LASER2 on a small checkpoint of the same layout, and on the real one where it is supplied."""

import os

import pytest
import sentencepiece
import torch

import aligner
from aligner.core.errors import FatalScorerError
from aligner.scorers import laser, registry
from aligner.settings.sections import Model, Runtime

TEXTS = ["The dog sleeps.", "It rains, and nobody comes to eat the bread.", "We eat."]


def load(folder):
    return registry.load(registry.pinned(Model(scorer="laser", model=str(folder))), Runtime())


@pytest.fixture(scope="module")
def small(tmp_path_factory):
    folder = tmp_path_factory.mktemp("laser")
    with open(folder / "laser2.spm", "wb") as file:
        sentencepiece.SentencePieceTrainer.train(
            sentence_iterator=map(str.lower, [*TEXTS, "\"' "]),
            model_writer=file,
            model_type="char",
            minloglevel=2,
        )
    pieces = ["<s>", "<pad>", "</s>", "<unk>", *"▁\"'.,abcdefghijklmnopqrstuvwxyz"]
    torch.manual_seed(0)
    layers = {
        "embed_tokens": torch.nn.Embedding(len(pieces), 16),
        "lstm": torch.nn.LSTM(16, 32, 2, bidirectional=True),
    }
    params = {"num_embeddings": len(pieces), "embed_dim": 16, "hidden_size": 32, "num_layers": 2}
    checkpoint = {
        "params": params | {"bidirectional": True, "padding_idx": 1, "left_pad": True},
        "model": torch.nn.ModuleDict(layers).state_dict(),
        "dictionary": {piece: index for index, piece in enumerate(pieces)},
    }
    torch.save(checkpoint, folder / "laser2.pt")
    return folder, layers, pieces


def test_a_batch_equals_each_sentence_alone(small):
    folder, layers, pieces = small
    for text, vector in zip(TEXTS, load(folder).encode(TEXTS).vectors, strict=True):
        ids = [*map(pieces.index, f" {text}".lower().replace(" ", "▁")), 2]
        states, _ = layers["lstm"](layers["embed_tokens"](torch.tensor(ids)))
        highest = states.max(dim=0).values.detach()
        assert vector == pytest.approx((highest / highest.norm()).numpy(), abs=1e-5)


def test_text_is_prepared_as_in_training(small):
    folder, _, pieces = small
    ids = load(folder).ids("‚It‘s\u0007A‘ ß")
    assert "".join(pieces[index] for index in ids) == '▁"it\'s▁a"▁<unk></s>'


def test_aligns_from_a_folder(small):
    found = aligner.align(TEXTS, TEXTS[::-1], scorer="laser", model=small[0], preset="paper")
    assert [link.target for link in found.links] == [(2,), (1,), (0,)]


def test_downloads_once_or_says_what_to_do(small, tmp_path, monkeypatch):
    monkeypatch.setenv("TORCH_HOME", str(tmp_path))
    for publisher in (tmp_path / "gone", small[0], tmp_path / "gone"):
        monkeypatch.setattr(laser, "PUBLISHER", publisher.as_uri())
        if publisher.exists() or list(tmp_path.rglob("*.pt")):
            assert len(load("laser2").encode(TEXTS)) == 3
        else:
            with pytest.raises(FatalScorerError, match="--model FOLDER"):
                load("laser2")


def test_a_folder_without_the_files(tmp_path):
    with pytest.raises(FatalScorerError, match=r"laser2\.pt and laser2\.spm"):
        load(tmp_path)


@pytest.mark.skipif(
    "ALIGNER_LASER" not in os.environ, reason="set ALIGNER_LASER to LASER2's folder"
)
def test_the_real_weights_give_the_publishers_values():
    real = load(os.environ["ALIGNER_LASER"])
    vector = real.network([torch.tensor(real.ids("This is a test sentence."), device=real.device)])
    published = [0.0104246, 0.0063254, -0.0000303, 0.0090335, 0.0002938]
    assert vector[0, :5].tolist() == pytest.approx(published, abs=1e-4)
