import json

import numpy as np
import pytest
import torch
import transformers

import aligner
from aligner.core.errors import FatalScorerError
from aligner.scorers import registry
from aligner.scorers.hub import snapshot
from aligner.scorers.protocols import Query
from aligner.settings.sections import Model, Runtime

pytestmark = pytest.mark.model

QUERY = Query("Der Hund schläft.", ("It has been raining for days.", "The dog is sleeping."))


def load(scorer, model=None):
    model = registry.pinned(Model(scorer=scorer, model=model and str(model)))
    return registry.load(model, Runtime(precision="float32"))


def by_pipeline(folder, label):
    classify = transformers.pipeline("text-classification", str(folder), top_k=None)
    found = classify([{"text": QUERY.source, "text_pair": text} for text in QUERY.candidates])
    return [one["score"] for labels in found for one in labels if one["label"] == label]


@pytest.fixture(scope="module")
def reranker():
    return load("reranker")


@pytest.fixture
def small_nli(tmp_path):
    (tmp_path / "vocab.txt").write_text("[PAD]\n[UNK]\n[CLS]\n[SEP]\nder\nthe\ndog")
    transformers.BertTokenizer.from_pretrained(tmp_path).save_pretrained(tmp_path)
    torch.manual_seed(0)
    sizes = {"hidden_size": 12, "intermediate_size": 12, "num_hidden_layers": 1}
    labels = dict(enumerate(["ENTAILMENT", "NEUTRAL", "CONTRADICTION"]))
    config = transformers.BertConfig(vocab_size=7, initializer_range=1.0, id2label=labels, **sizes)
    transformers.BertForSequenceClassification(config).save_pretrained(tmp_path)
    return tmp_path


@pytest.mark.long
def test_the_papers_nli_model():
    found = aligner.align([QUERY.source], list(QUERY.candidates), scorer="nli", preset="paper")
    assert [link[:2] for link in found.links if link.score > 0.9] == [((), (0,)), ((0,), (1,))]


def test_entailment_is_read_from_the_models_own_labels(small_nli):
    (scores,) = load("nli", small_nli).score([QUERY])
    assert scores == pytest.approx(by_pipeline(small_nli, "ENTAILMENT"), abs=1e-5)


def test_the_wrong_kind_of_model_is_refused(small_nli):
    with pytest.raises(FatalScorerError, match="--scorer nli"):
        load("reranker", small_nli)
    config = json.loads((small_nli / "config.json").read_text())
    for change, message in (
        ({"id2label": {0: "a", 1: "b", 2: "c"}}, "none is entailment"),
        ({"architectures": ["BertModel"]}, "not a cross-encoder"),
    ):
        (small_nli / "config.json").write_text(json.dumps(config | change))
        with pytest.raises(FatalScorerError, match=message):
            load("nli", small_nli)


def test_the_reranker_equals_the_plain_model(reranker):
    name, revision, *_ = registry.SCORERS["reranker"]
    (scores,) = reranker.score([QUERY])
    expected = by_pipeline(snapshot(name, revision), "LABEL_0")
    assert scores == pytest.approx(expected, abs=1e-4)
    assert scores[1] > scores[0]


@pytest.mark.parametrize("source", ["Ein Hund.", "Wort " * 700, "字" * 900])
def test_the_end_of_a_long_pair_counts(reranker, source):
    endings = tuple("word " * 600 + ending for ending in ("A dog.", "Tariffs rose."))
    (scores,) = reranker.score([Query(source, endings)])
    assert np.isfinite(scores).all() and scores[0] != scores[1]
    assert all(size <= 512 for _, size in reranker._parts((source, endings[0])))


def test_special_tokens_in_a_text_are_text(small_nli):
    nli = load("nli", small_nli)
    ids = nli.network.preprocess([("a [SEP] b", "c")])["input_ids"][0].tolist()
    assert ids.count(nli.tokenizer.sep_token_id) == 2
