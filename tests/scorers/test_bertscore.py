import numpy as np
import pytest
from bert_score import BERTScorer

import aligner
from aligner.core.errors import ScorerError, UsageError
from aligner.decoders.windowed.candidates import Candidates
from aligner.pipeline.rating import rate
from aligner.scorers import registry
from aligner.scorers.hub import snapshot
from aligner.scorers.local import LocalScorers
from aligner.settings.sections import Model, Runtime

pytestmark = pytest.mark.model

SOURCE = ["Der Hund schläft im Garten.", "Es regnet seit Tagen, und niemand kommt.", "Brot!"]
TARGET = ["It has rained for days.", "And nobody comes.", "The dog sleeps in the garden.", "Bread"]
MODEL = registry.pinned(Model(scorer="bertscore"))


@pytest.fixture(scope="module")
def scorers():
    return LocalScorers(Runtime(precision="float32"))


@pytest.mark.parametrize("idf", [False, True])
def test_equal_to_the_package(scorers, idf):
    candidates = Candidates.between(np.zeros(3, int), np.full(3, 4), max_span=2)
    ours = rate(SOURCE, TARGET, candidates, MODEL, scorers, idf)
    folder = str(snapshot(MODEL.model, MODEL.revision))
    package = BERTScorer(folder, 9, idf=idf, idf_sents=TARGET if idf else None, nthreads=0)
    spans = [" ".join(TARGET[j : j + size]) for _, j, size in zip(*candidates, strict=True)]
    _, _, theirs = package.score([SOURCE[i] for i in candidates.source], spans)
    assert ours == pytest.approx(theirs.numpy(), abs=1e-4)


def test_every_token_of_a_long_sentence_is_encoded(scorers):
    text = "Hund " * 600 + "[SEP] Ende"
    tokens = scorers.encode(MODEL, [text]).tokens
    covered = "".join(text[start:end] for _, start, end in tokens)
    assert covered == text.replace(" ", "")
    assert (tokens[:, 0] == 102).sum() == 2  # one closing token a part, and none from the text
    with pytest.raises(ScorerError, match="up to 8192 tokens"):
        scorers.encode(MODEL, [text * 20])


@pytest.mark.parametrize("target", [["Bread"], ["\u0007"]])
def test_idf_of_one_sentence_and_a_sentence_without_tokens(scorers, target):
    candidates = Candidates.between(np.zeros(1, int), np.ones(1, int))
    assert np.isfinite(rate(["Bread"], target, candidates, MODEL, scorers, idf=True)).all()


def test_aligns_with_spans():
    found = aligner.align(SOURCE, TARGET, scorer="bertscore", preset="paper", max_span=2)
    assert [link.target for link in found.links if link.source][:2] == [(2,), (0, 1)]


def test_a_model_without_a_known_layer():
    with pytest.raises(UsageError, match="--layers"):
        registry.load(Model(scorer="bertscore", model="own/encoder"), Runtime())
