"""Gold in a run: how it is read, and what F1 is held to."""

from pathlib import Path

import pytest

import aligner
from aligner.api.results import read_results
from aligner.api.run import run
from aligner.cli.main import main
from aligner.store.output import read_run
from tests.cluster.helpers import edit
from tests.store.helpers import links_of, night, write


def test_a_drop_in_f1_exits_1(corpus, tmp_path, capsys):
    gold = corpus.parent / "0.gold"
    gold.write_text("".join(f"[{i}]:[{i}]\n" for i in range(5)))
    corpus.write_text("id,source,target,gold\np0,0.de.txt,0.en.txt,0.gold\n")
    command = ["run", str(corpus), "--out", str(tmp_path / "out"), "--max-f1-drop", "0.1"]
    assert main(command) == 0
    edit(gold, "[0]:[0]\n[1]:[1]", "[0]:[1]\n[1]:[0]")
    assert main(command) == 1
    assert "fell from 1.000 to 0.600" in capsys.readouterr().err


def write_gold(corpus, wrong):
    """Of the pair's five links, so many are not in the gold."""
    beads = (f"[{i}]:[{i}]\n" if i >= wrong else f"[{i}]:[]\n[]:[{i}]\n" for i in range(5))
    rows = "id,source,target,gold\np0,0.de.txt,0.en.txt,0.gold\np1,1.de.txt,1.en.txt,\n"
    write(corpus.parent, {"0.gold": "".join(beads), "corpus.csv": rows})


@pytest.fixture
def held(corpus, tmp_path):
    """Runs a night that tolerates a fall of 0.15."""
    write_gold(corpus, 0)
    run(corpus, tmp_path / "out")
    return lambda *flags: night(corpus, tmp_path / "out", "--max-f1-drop=0.15", *flags)


def test_a_fall_is_reported_until_it_is_accepted(corpus, tmp_path, held):
    write_gold(corpus, 2)
    assert [held(), held(), night(corpus, tmp_path / "out"), held()] == [1, 1, 0, 1]
    f1 = aligner.evaluate(tmp_path / "out").gold.pooled["strict_f1"]
    assert read_run(tmp_path / "out").f1 == pytest.approx((1, f1))
    assert [held("--accept-f1"), held()] == [0, 0]
    write_gold(corpus, 0)
    assert held() == 0
    write_gold(corpus, 2)
    assert held() == 1, "a better result is accepted by itself"


def test_small_falls_add_up(corpus, held):
    write_gold(corpus, 1)
    assert held() == 0
    write_gold(corpus, 2)
    assert held() == 1


@pytest.mark.parametrize("absence", ["failed", "unlisted", "faulty gold"])
def test_a_pair_that_comes_back_worse(corpus, held, absence):
    text = (corpus.parent / "0.de.txt").read_text()
    changes = {
        "failed": {"0.de.txt": " "},
        "unlisted": {"corpus.csv": "id,source,target\np1,1.de.txt,1.en.txt\n"},
        "faulty gold": {"0.gold": "?"},
    }
    write(corpus.parent, changes[absence])
    assert held() == (absence != "unlisted")
    write(corpus.parent, {"0.de.txt": text})
    write_gold(corpus, 2)
    assert held() == 1


@pytest.mark.parametrize("gold", ["", "nonsense", "[0]:[0]\n[99]:[1]", "<cesAlign>"])
def test_faulty_gold_is_named_and_its_pair_aligned(edition, tmp_path, gold):
    file, out = "poem/poem--b--c.gold", tmp_path / "out"
    assert night(write(edition, {file: gold}), out) == night(edition, out) == 1
    assert (list(read_run(out).detached), read_run(out).failed) == ([file], {})
    assert len(links_of(out, "poem--b--c")) == 2
    assert file in read_results(out).pairs.select("gold_error").drop_nulls().collect().item()


@pytest.mark.parametrize(
    "text",
    [
        "It was\nnight. It\nrained all\nthe time. We\nstayed in.\n",
        "It was night. It\nrained all the time. We\nstayed in.\n",
        "It was night. It rained.\n\nWe stayed in. Nobody came.\n",
        "It was night.\n\nIt rained.\n\nWe stayed in.\n",
    ],
    ids=["wrapped", "as many lines as sentences", "paragraphs", "blank lines"],
)
@pytest.mark.parametrize("split", ["auto", "lines"])
@pytest.mark.parametrize("first", [0, 1])
def test_exported_beads_come_back_as_the_same_links(tmp_path, text, split, first):
    corpus, out = write(tmp_path / "w", {"a.txt": text, "b.txt": text}), tmp_path / "out"
    run(corpus, out, split=split)
    links = links_of(out, "w--a--b")
    (beads,) = aligner.write_export(out, tmp_path / "beads", format="beads")
    write(corpus, {"w--a--b.gold": "".join(Path(beads).read_text().splitlines(True)[first:])})
    assert night(corpus, out, "--split", split) == 0
    assert links_of(out, "w--a--b").equals(links)
    gold = read_results(out).scan("gold").collect()
    assert gold.equals(links.select(gold.columns)[first:])
