"""jina-reranker-v3 on a small checkpoint of the same layout, and the real one where supplied."""

import os
import shutil
from pathlib import Path

import pytest
import torch
import transformers

import aligner
from aligner.core.errors import FatalScorerError, ScorerError
from aligner.scorers import registry
from aligner.scorers.protocols import Query
from aligner.settings.sections import Model, Runtime
from tests.scorers.small_jina import Ranker


def load(name):
    model = registry.pinned(Model(scorer="reranker", model=str(name)))
    return registry.load(model, Runtime(precision="float32"))


@pytest.fixture(scope="module")
def small(tmp_path_factory):
    folder = tmp_path_factory.mktemp("models") / "jina-reranker-v3"
    folder.mkdir()
    (folder / "vocab.txt").write_text("[PAD]\n[UNK]\n[CLS]\n[SEP]\ndog\nrain\nbread")
    transformers.BertTokenizer.from_pretrained(folder).save_pretrained(folder)
    sizes = {"hidden_size": 32, "intermediate_size": 8, "num_hidden_layers": 1, "head_dim": 4}
    config = transformers.Qwen3Config(vocab_size=7, **sizes)
    torch.manual_seed(0)
    Ranker(config).save_pretrained(folder)
    config.tie_word_embeddings, config.auto_map = True, {"AutoModel": "modeling.Ranker"}
    config.save_pretrained(folder)
    shutil.copy(Path(__file__).with_name("small_jina.py"), folder / "modeling.py")
    return folder


@pytest.fixture(autouse=True)
def own_module_cache(tmp_path, monkeypatch):
    monkeypatch.setattr("transformers.dynamic_module_utils.HF_MODULES_CACHE", str(tmp_path))


@pytest.mark.model
def test_scores_come_back_in_the_order_asked(small):
    words = ["dog", "rain", "bread"]
    found = aligner.align(words, words[::-1], scorer="reranker", model=small, preset="paper")
    assert [link.target for link in found.links] == [(2,), (1,), (0,)]


@pytest.mark.model
def test_nothing_is_cut(small):
    jina, text = load(small), "dog " * 2100 + "rain " * 2100
    (scores,) = jina.score([Query(text, ("dog", "rain dog", "dog " * 2100 + "bread " * 2100))])
    assert scores[1] == pytest.approx(1) and scores[2] < 0.9
    with pytest.raises(ScorerError, match="under 8192 tokens"):
        jina.score([Query("dog", (text * 2,))])


@pytest.mark.model
def test_its_code_runs_under_no_other_name(small, tmp_path):
    folder = shutil.copytree(small, tmp_path / "other")
    (folder / "modeling.py").write_text("raise SystemExit('ran')")
    with pytest.raises(FatalScorerError):
        load(folder)


def test_the_revision_is_pinned():
    assert (
        registry.pinned(Model(scorer="reranker", model=registry.JINA.model)).revision[:7]
        == "050e171"
    )


@pytest.mark.skipif(
    "ALIGNER_JINA" not in os.environ, reason="set ALIGNER_JINA to its name or folder"
)
def test_the_real_weights_rank_as_the_publishers_code_does():
    jina = load(os.environ["ALIGNER_JINA"])
    query = Query("Der Hund schläft.", ("It rains.", "The dog sleeps.", "We eat bread."))
    (scores,) = jina.score([query])
    for entry in jina.network.rerank(query.source, list(query.candidates)):
        assert scores[entry["index"]] == pytest.approx(entry["relevance_score"], abs=1e-5)
    assert scores.argmax() == 1
