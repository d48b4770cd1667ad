"""Which weights an encoder gets, how good the shipped ones are, and fitting one's own."""

import random
import re
import shutil
import subprocess
import sys
from functools import cache
from pathlib import Path

import pytest
from safetensors.numpy import load_file, save_file

import aligner
from aligner.core.alignment import Link
from aligner.evaluation.accuracy import score_links
from aligner.evaluation.gold import read_gold
from aligner.pipeline.resolve import resolve
from aligner.scorers import hub
from aligner.settings.recipe import Recipe
from aligner.training.augmentation.revising import revisions
from aligner.training.examples import Example
from jobs.benchmark_accuracy import measure

pytestmark = pytest.mark.model

ROOT = Path(__file__).parents[2]


def resolved(**settings):
    return resolve(Recipe.from_settings(settings))


def copy_of(scorer, folder):
    model = resolved(scorer=scorer).model
    for path in hub.snapshot(model.model, model.revision).iterdir():
        (folder / path.name).symlink_to(path)
    return str(folder)


def accuracy(corpus, **settings):
    links = {}
    for gold in sorted(corpus.glob("*.gold")):
        found = aligner.align(*sorted(corpus.glob(f"{gold.stem}.*.txt")), split="lines", **settings)
        beads = read_gold(gold.read_bytes(), gold.name, found.source, found.target)
        links[gold.stem] = found.links, beads
    return score_links(links).pooled["strict_f1"]


def test_each_encoder_and_depth_has_its_own_weights():
    recipes = [resolved(), resolved(preset="fast"), resolved(scorer="minilm")]
    assert {recipe.decoding.decoder for recipe in recipes} == {"fitted"}
    assert len({recipe.weights_digest for recipe in recipes}) == 3
    assert [resolve(recipe) for recipe in recipes] == recipes


def test_a_local_copy_of_labse_is_recognised(tmp_path):
    assert resolved(model=copy_of("labse", tmp_path)).weights_digest == resolved().weights_digest


def test_a_fine_tuned_encoder_does_not_get_its_parents_weights(tmp_path):
    folder, file = copy_of("minilm", tmp_path), tmp_path / "model.safetensors"
    tensors = {key: value for key, value in load_file(file).items() if "layer" in key}
    tensors["encoder.layer.3.attention.self.query.weight"] += 0.001
    file.unlink()
    save_file(tensors, file)
    assert resolved(model=folder).decoding.decoder == "follow"
    with pytest.raises(aligner.UsageError, match="no fitted weights"):
        resolved(model=folder, decoder="fitted")


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"layers": 5}, "no fitted weights .* at 5 layers"),
        ({"preset": "fast", "decoder": "window"}, "for the fitted decoder"),
        ({"scorer": "nli", "decoder": "fitted"}, "no fitted weights"),
        ({"weights": str(ROOT / "LICENSE")}, "LICENSE is no weights file"),
        ({"weights": "missing.npz"}, "missing.npz"),
        ({"model": "./nowhere/labse"}, "does not exist"),
    ],
)
def test_settings_that_cannot_work_are_refused(settings, message):
    with pytest.raises(aligner.UsageError, match=message):
        resolved(**settings)


@pytest.mark.parametrize("settings", [{}, {"preset": "fast"}, {"scorer": "minilm"}])
def test_the_sample_edition_which_nothing_was_fitted_on(settings):
    assert accuracy(ROOT / "data", **settings) >= 0.9


@cache
def figures_on(corpus):
    return measure(corpus / "corpus.csv")


DOCUMENTED = re.findall(
    r"^\| `(\w+)`[^|]*\| (0\.\d{3}) ", (ROOT / "docs/figures.md").read_text("utf-8"), re.M
)


def test_the_docs_have_a_figure_for_every_set(shared):
    assert {name for name, _ in DOCUMENTED} == {p.name for p in (shared / "gold/test").iterdir()}


@pytest.mark.parametrize(("name", "figure"), DOCUMENTED)
def test_the_default_gives_the_figures_in_the_docs(shared, name, figure):
    assert figures_on(shared / "gold/test" / name).f1 == pytest.approx(float(figure), abs=0.01)


MISSED = pytest.mark.xfail(reason="2 to 6 in 100 sure links differ from this gold", strict=True)


@pytest.mark.parametrize(
    "name",
    [
        pytest.param(
            name, marks=[MISSED] * (name in ("edited", "replaced", "revised", "transread"))
        )
        for name, _ in DOCUMENTED
        if name != "aesop"
    ],
)
def test_most_links_are_sure_and_those_are_right(shared, name):
    _, sure, wrong = figures_on(shared / "gold/test" / name)
    assert sure >= 0.75 and wrong <= 0.02


@pytest.mark.long
def test_the_same_gold_gives_the_same_file(tmp_path):
    for name in ("a.npz", "b.npz"):
        aligner.fit(ROOT / "data/corpus.csv", tmp_path / name, layers=5)
    assert (tmp_path / "a.npz").read_bytes() == (tmp_path / "b.npz").read_bytes()


def test_a_fit_does_not_replace_its_gold(tmp_path):
    data = shutil.copytree(ROOT / "data", tmp_path / "data")
    with pytest.raises(aligner.UsageError, match="would be lost"):
        aligner.fit(data / "corpus.csv", data / "maps.gold")


def test_weights_fitted_to_ones_own_gold_are_used(tmp_path):
    out = tmp_path / "own.npz"
    command = [sys.executable, "-m", "aligner", "fit", ROOT / "data/corpus.csv", "--layers", "2"]
    subprocess.run([*command, "--out", out], check=True)
    assert resolved(weights=str(out)).model.layers == 2
    assert accuracy(ROOT / "data", weights=str(out)) > 0.8
    with pytest.raises(aligner.UsageError, match="no fitted weights"):
        resolved(weights=str(out), scorer="minilm")


@pytest.mark.parametrize("seed", range(8))
def test_revised_training_pairs_keep_true_labels(seed):
    def side(word):
        return [f"{word}{n} one, {word}{n} two, {word}{n} three." for n in range(60)]

    def numbers(lines, indices):
        words = " ".join(lines[index][0] for index in indices).split()
        return {word[1:] for word in words if word[1:].isdigit()}

    example = Example.of(side("A"), side("B"), [Link((n,), (n,)) for n in range(60)])
    for made in revisions(example, 400, random.Random(seed)):
        theirs = numbers(made.target, range(len(made.target)))
        for link in made.links():
            ours = numbers(made.source, link.source)
            if not ours:
                assert not (link.source and numbers(made.target, link.target)), "an ornament"
                continue
            if not link.matched:
                # A replacement may copy a sentence that keeps its own counterpart.
                ours -= numbers(made.source, set(range(len(made.source))) - set(link.source))
            assert ours & theirs <= numbers(made.target, link.target)
            assert bool(ours & theirs) == link.matched
