"""Our forward pass is held to sentence-transformers, and the cache to its promises."""

import math
import os
import random
import shutil
import subprocess
import sys

import numpy as np
import pytest
import torch
from safetensors.torch import load_file, save_file
from sentence_transformers import SentenceTransformer

from aligner.scorers import hub, registry
from aligner.scorers.bert import tokenising
from aligner.scorers.bert.encoder import BertEncoder
from aligner.scorers.bert.int8.instructions import HAS_MATRIX_UNIT
from aligner.scorers.bert.tokenising import Tokeniser
from aligner.scorers.cache.pruning import prune_cache
from aligner.scorers.local import LocalScorers
from aligner.scorers.precision import note_precision, recall_precision
from aligner.scorers.sentence_encoder import LibraryEncoder
from aligner.settings.sections import Model, Runtime

pytestmark = pytest.mark.model

TEXTS = [
    "Der Hund schläft.",
    "Es regnet seit Tagen, und NIEMAND weiß, wann es aufhört.",
    "The dog sleeps.",
    "那天晚上我没走掉。",
    "Собака спит.",
    "?",
]
CPU = Runtime(device="cpu", precision="float32")


def pinned(**fields):
    return registry.pinned(Model(**fields))


def folder_of(model):
    return hub.snapshot(model.model, model.revision)


@pytest.mark.parametrize("scorer", ["labse", "minilm"])
def test_each_number_type_gives_the_librarys_vectors(scorer):
    model = pinned(scorer=scorer)
    library = SentenceTransformer(str(folder_of(model)), device="cpu")
    expected = library.encode(TEXTS, normalize_embeddings=True)
    cases = [("cpu", "float32", 0.99999), ("cpu", "bfloat16", 0.999), ("cpu", "int8", 0.99)]
    if torch.cuda.is_available():
        cases.append(("cuda", "float16", 0.9999))
    for device, precision, least in cases:
        encoder = registry.load(model, Runtime(device=device, precision=precision))
        assert isinstance(encoder, BertEncoder)
        assert (encoder.encode(TEXTS).vectors * expected).sum(axis=1).min() > least, precision


def test_token_vectors_do_not_depend_on_the_batch():
    encoder = registry.load(pinned(layers=2), Runtime())
    together = encoder.encode(TEXTS + [f"Satz Nummer {n}." for n in range(400)])
    alone = encoder.encode(TEXTS[1:2])
    rows = together.vectors[together.offsets[1] : together.offsets[2]]
    assert np.abs(rows.astype(int) - alone.vectors).max() <= 3


def test_the_quick_first_tokenisation_equals_the_later_ones():
    rng = random.Random(0)
    letters = "aäßſeEnrst  .-#'[]1Собака那晚الكلب\u0301\u00ad\u00a0\x1f😀"
    texts = [*TEXTS, "x" * 101, "##e [UNK] vocab"]
    texts += ["".join(rng.choices(letters, k=rng.randrange(30))) for _ in range(300)]
    tokenising._whole.cache_clear()
    tokenise = Tokeniser(folder_of(pinned()) / "tokenizer.json")
    first, later = ([(found.ids, found.offsets) for found in tokenise(texts)] for _ in range(2))
    assert first == later


def test_tokens_cover_a_long_sentence_and_special_tokens_are_text():
    text = "Der Hund schläft [SEP] " * 200 + "Ende"
    tokens = registry.load(pinned(layers=1), Runtime()).encode([text]).tokens
    assert "".join(text[start:end] for _, start, end in tokens) == text.replace(" ", "")
    assert 102 not in tokens[:, 0]


@pytest.mark.parametrize("library", [False, True])
def test_the_end_of_a_long_sentence_counts(library):
    model = pinned(scorer="minilm")
    encoder = LibraryEncoder(folder_of(model), CPU) if library else registry.load(model, CPU)
    start, end = "The dog sleeps. " * 40, "Tariffs rose in May. " * 40
    first, both, last = encoder.encode([start, start + end, end]).vectors
    assert both @ last > first @ last + 0.4


def test_any_other_model_runs_through_the_library(tmp_path):
    library = SentenceTransformer(str(folder_of(pinned(scorer="minilm"))), device="cpu")
    library.prompts, library.default_prompt_name = {"query": "query: "}, "query"
    library.save(str(tmp_path))
    encoder = registry.load(pinned(model=str(tmp_path)), CPU)
    assert isinstance(encoder, LibraryEncoder)
    expected = library.encode(TEXTS, normalize_embeddings=True)
    assert encoder.encode(TEXTS).vectors == pytest.approx(expected, abs=1e-5)


def test_only_a_changed_sentence_is_encoded_again(tmp_path):
    def encoded(texts, layers=1, precision="bfloat16"):
        scorers = LocalScorers(Runtime(cache=str(tmp_path), precision=precision))
        assert len(scorers.encode(pinned(layers=layers), texts)) == len(texts)
        return scorers.usage["encoded"]

    assert encoded(["Es regnet.", "Ende.", "Ende."]) == 2
    assert encoded(["Es schneit.", "Ende."]) == 1
    assert encoded(["Ende."], precision="bfloat16") == 0
    assert encoded(["Ende."], precision="float32") == 1
    assert encoded(["Ende."], layers=2) == 1


@pytest.mark.parametrize("precision", ["auto", "int8"])
def test_vectors_do_not_depend_on_the_types_that_others_cached(tmp_path, precision):
    def vectors(cache, precision):
        runtime = Runtime(cache=str(tmp_path / cache), device="cpu", precision=precision)
        return LocalScorers(runtime).encode(pinned(layers=1), TEXTS).vectors

    for other in ("float32", "float16"):
        vectors("shared", other)
    assert (vectors("shared", precision) == vectors("own", precision)).all()


def test_a_wrong_note_of_the_machines_type_is_mended(tmp_path):
    model, runtime = pinned(layers=1), Runtime(cache=str(tmp_path), device="cpu")
    note_precision(model, runtime, "float16")
    LocalScorers(Runtime(cache=str(tmp_path), precision="float16")).encode(model, TEXTS[:1])
    scorers = LocalScorers(runtime)
    scorers.encode(model, TEXTS[:2])
    assert scorers.usage["encoded"] == 2
    assert recall_precision(model, runtime) == scorers.precisions[model] != "float16"


def test_what_is_cached_needs_no_torch(tmp_path):
    """Also where an actor, which is told its device by name, filled the cache."""
    model = pinned(layers=1)
    device = "cuda" if torch.cuda.is_available() else "cpu"
    LocalScorers(Runtime(cache=str(tmp_path), device=device)).encode(model, ["Ende."])
    program = f"""
import sys
from aligner.scorers.local import LocalScorers, Model, Runtime
LocalScorers(Runtime(cache={str(tmp_path)!r})).encode({model!r}, ["Ende."])
assert "torch" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", program], check=True)


@pytest.mark.parametrize("layers", [None, 1])
def test_unused_vectors_are_pruned(tmp_path, layers):
    LocalScorers(Runtime(cache=str(tmp_path))).encode(pinned(layers=layers), ["Ende."])
    assert list(tmp_path.glob("packs/*/*"))
    prune_cache(str(tmp_path), "/an/output", [], cutoff=math.inf)
    assert not list(tmp_path.glob("packs/*/*"))


def test_the_cache_takes_under_300_bytes_a_token(tmp_path):
    tokens = LocalScorers(Runtime(cache=str(tmp_path))).encode(pinned(layers=2), TEXTS).tokens
    assert sum(path.stat().st_size for path in tmp_path.rglob("*") if path.is_file()) < 300 * len(
        tokens
    )


def test_a_batch_is_halved_until_it_fits_in_memory(tmp_path, monkeypatch):
    scorers, model = LocalScorers(Runtime(cache=str(tmp_path))), pinned(layers=1)
    encode = scorers.load(model).encode

    def cramped(texts):
        if len(texts) > 2:
            raise torch.OutOfMemoryError
        return encode(texts)

    monkeypatch.setattr(scorers.load(model), "encode", cramped)
    assert (scorers.encode(model, TEXTS).tokens == encode(TEXTS).tokens).all()


def test_without_a_network_the_message_says_how_to_supply_a_folder(tmp_path):
    (tmp_path / "a.txt").write_text("Es regnet.")
    finished = subprocess.run(
        [sys.executable, "-m", "aligner", "align", "a.txt", "a.txt"],
        env=os.environ | {"HF_HUB_CACHE": str(tmp_path), "HF_HUB_OFFLINE": "1"},
        cwd=tmp_path,
        capture_output=True,
        text=True,
    )
    assert finished.returncode
    assert "LaBSE is not on this machine" in finished.stderr
    assert "--model FOLDER" in finished.stderr
    assert "Traceback" not in finished.stderr


@pytest.mark.parametrize("stored", [torch.float16, torch.bfloat16])
def test_a_model_saved_in_half_precision_is_read(tmp_path, stored):
    library = SentenceTransformer(str(folder_of(pinned(scorer="minilm"))), device="cpu")
    expected = library.encode(TEXTS, normalize_embeddings=True)
    shutil.copytree(folder_of(pinned(scorer="minilm")), tmp_path, dirs_exist_ok=True)
    file = tmp_path / "model.safetensors"
    save_file({name: tensor.to(stored) for name, tensor in load_file(file).items()}, file)
    encoder = registry.load(pinned(model=str(tmp_path)), Runtime(device="cpu"))
    assert isinstance(encoder, BertEncoder)
    assert (encoder.encode(TEXTS).vectors * expected).sum(axis=1).min() > 0.99


def test_a_processor_encodes_without_torch(tmp_path):
    program = f"""
import sys
from aligner.scorers.local import LocalScorers, Model, Runtime
LocalScorers(Runtime(cache={str(tmp_path)!r}, device="cpu")).encode({pinned(layers=1)!r}, ["Ende."])
assert "torch" not in sys.modules
"""
    without_matrix_unit = {"NUMBA_CPU_NAME": "generic"} if HAS_MATRIX_UNIT else {}
    subprocess.run(
        [sys.executable, "-c", program], check=True, env=os.environ | without_matrix_unit
    )
