"""An encoder that the user passes from Python."""

import zlib

import numpy as np
import pytest

import aligner
from aligner.core import VERSION
from aligner.scorers import registry

SOURCE = ["red apples fall early", "the river runs deep", "nobody came home"]
TARGET = ["the river runs very deep", "nobody came home again", "red apples fall"]
BEADS = [((0,), (2,)), ((1,), (0,)), ((2,), (1,))]


def word_counter():
    # Local, so that Ray sends the class itself, as it does one from a notebook.
    class WordCounter:
        calls = 0

        def encode(self, sentences):
            self.calls += 1
            counts = np.zeros((len(sentences), 512))
            for row, sentence in zip(counts, sentences, strict=True):
                row[[zlib.crc32(word.encode()) % 512 for word in sentence.split()]] = 1
            return counts.tolist()

    return WordCounter()


def test_it_aligns_and_is_cached_only_under_a_revision(tmp_path):
    def calls(**settings):
        encoder = word_counter()
        found = aligner.align(SOURCE, TARGET, scorer=encoder, cache=tmp_path, **settings)
        assert [link[:2] for link in found.links] == BEADS
        assert found.signature.endswith(f"|version:{VERSION}")
        return bool(encoder.calls)

    assert calls() and calls() and not list(tmp_path.iterdir())
    assert calls(revision="1") and not calls(revision="1") and calls(revision="2")


@pytest.mark.parametrize(
    ("answer", "message"), [([1.0] * 3, r"shape \(3,\)"), ([[np.nan]] * 3, "no finite vector")]
)
def test_unusable_vectors_are_refused(answer, message):
    encoder = type("Broken", (), {"encode": lambda self, sentences: answer})()
    with pytest.raises(aligner.ScorerError, match=message):
        aligner.align(SOURCE, TARGET, scorer=encoder)


@pytest.mark.parametrize("scorer", [object(), type(word_counter()), "own", "labes", None])
def test_what_is_no_scorer_is_refused(scorer):
    with pytest.raises(aligner.UsageError, match="labse"):
        aligner.align(SOURCE, TARGET, scorer=scorer)


@pytest.mark.ray
def test_a_run_needs_a_revision_and_follows_it(tmp_path):
    (tmp_path / "a.txt").write_text("\n".join(SOURCE))
    (tmp_path / "b.txt").write_text("\n".join(TARGET))
    (tmp_path / "corpus.csv").write_text("id,source,target\np,a.txt,b.txt\n")
    arguments, settings = (tmp_path, tmp_path / "out"), {"scorer": word_counter(), "split": "lines"}
    with pytest.raises(aligner.UsageError, match="revision"):
        aligner.run(*arguments, **settings)
    assert aligner.run(*arguments, revision="1", workers=1, **settings).added == ["p"]
    links = aligner.read_results(tmp_path / "out").alignment("p").links
    assert [link[:2] for link in links] == BEADS
    assert aligner.run(*arguments, revision="1", **settings).changed == []


def test_a_new_scorer_is_one_entry_and_its_loader(monkeypatch, tmp_path):
    from aligner.cli.main import main
    from aligner.scorers import own_encoder

    def load(model, runtime):
        return own_encoder.OwnEncoder(word_counter())

    monkeypatch.setattr(own_encoder, "load", load, raising=False)
    kind = registry.Kind.SENTENCE_VECTORS
    entry = registry.Scorer("words", None, kind, "own_encoder:load", on_hub=False)
    monkeypatch.setitem(registry.SCORERS, "words", entry)
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a.txt").write_text("\n".join(SOURCE))
    (tmp_path / "b.txt").write_text("\n".join(TARGET))
    assert (
        main(["align", "a.txt", "b.txt", "--split=lines", "--scorer=words", "-o", "p.beads"]) == 0
    )
    assert (tmp_path / "p.beads").read_text().startswith("[0]:[2]")
