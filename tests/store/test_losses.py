"""Pairs, corrections and gold do not go unnoticed."""

import shutil

import pytest

from aligner.api.run import run
from aligner.cli.main import main
from aligner.core import files
from aligner.core.errors import AlignerError
from aligner.store.output import read_run
from tests.cluster.helpers import write_corpus
from tests.store.helpers import cut, empty, links_of, night, write


@pytest.mark.parametrize("content", [None, "", "id,source,target\n"])
def test_a_lost_or_empty_corpus_leaves_the_tables(corpus, out, content):
    before = read_run(out)
    corpus.unlink() if content is None else corpus.write_text(content)
    assert main(["run", str(corpus), "--out", str(out)]) == 2
    assert read_run(out) == before


POEM, CORRECTIONS = "poem--b--c", "poem--b--c.corrections.json"


@pytest.mark.parametrize("folder", ["poem", "novel/1831"])
@pytest.mark.parametrize("dangling", [False, True])
def test_an_emptied_folder_stops_the_run(edition, tmp_path, capsys, folder, dangling):
    out = tmp_path / "out"
    before = run(edition, out)
    empty(edition / folder)
    if dangling:
        (edition / folder).rmdir()
        (edition / folder).symlink_to(tmp_path / "unmounted")
    assert night(edition, out) == 1 and read_run(out) == before
    assert f"{folder} held texts" in capsys.readouterr().err
    assert night(edition, out, "--allow-loss") == 0 and len(read_run(out).removed) == 1
    assert night(edition, out) == 0


def test_a_deleted_work_or_a_new_empty_folder_stops_nothing(edition, tmp_path):
    run(edition, tmp_path / "out")
    shutil.rmtree(edition / "poem")
    (edition / "planned").mkdir()
    assert run(edition, tmp_path / "out").removed == [POEM]


def test_on_s3_a_prefix_that_is_gone_stops_the_run(edition, s3_endpoint, tmp_path):
    corpus, out = "s3://edition/texts", tmp_path / "out"
    for name in files.list_files(str(edition)):
        files.write_file(f"{corpus}/{name}", (edition / name).read_bytes())
    before = run(corpus, out)
    files.delete_folder(f"{corpus}/poem", lambda name: True)
    with pytest.raises(AlignerError, match="texts/poem held texts"):
        run(corpus, out)
    assert read_run(out) == before and run(corpus, out, allow_loss=True).removed == [POEM]
    assert run(corpus, out).removed == []


def test_the_wrong_corpus_stops_the_run(edition, corpus, out, redone):
    before = read_run(out)
    for wrong, lacks in ((edition, 7), (write_corpus(corpus.parent, 3), 4)):
        with pytest.raises(AlignerError, match=f"lacks {lacks} of the last run's 7 pairs"):
            run(wrong, out)
    assert read_run(out) == before and len(redone) == 1
    assert len(run(edition, out, allow_loss=True).removed) == 7


def test_corrections_that_vanish_hold_their_pair_back(edition, tmp_path):
    out, file = tmp_path / "out", f"corrections/{CORRECTIONS}"
    run(write(edition, {file: cut("Eins.")}), out)
    empty(edition / "corrections")
    for _ in range(2):
        assert night(edition, out) == 1 and list(read_run(out).detached) == [file]
        assert links_of(out, POEM)["corrected"].any()
    assert night(write(edition, {file: cut("Eins.")}), out) == 0
    empty(edition / "corrections")
    assert night(edition, out, "--allow-loss") == night(edition, out) == 0
    assert not links_of(out, POEM)["corrected"].any()


def test_gold_that_vanishes_is_named_until_that_is_allowed(edition, tmp_path):
    out, file = tmp_path / "out", f"poem/{POEM}.gold"
    run(write(edition, {file: "[0]:[0]"}), out)
    (edition / file).unlink()
    assert night(edition, out) == night(edition, out) == 1
    assert (list(read_run(out).detached), read_run(out).failed) == ([file], {})
    assert night(edition, out, "--allow-loss") == night(edition, out) == 0


@pytest.mark.parametrize("change", ["renamed", "new base"])
def test_work_that_other_ids_leave_behind_is_named(edition, tmp_path, capsys, change):
    work, out = edition / "poem", tmp_path / "out"
    files = {CORRECTIONS: cut("Eins."), f"{POEM}.gold": "[0]:[0]"}
    run(write(work, files), out)
    (work / "b.txt").rename(work / "a.txt") if change == "renamed" else write(work, {"a.txt": "A."})
    for _ in range(2):
        assert night(work, out) == 1 and read_run(out).detached.keys() == files.keys()
        assert f"{CORRECTIONS} is not applied" in capsys.readouterr().err
    assert night(work, out, "--allow-loss") == night(work, out) == 0


def test_corrections_beside_the_target_are_applied(tmp_path):
    texts = {"de/a.txt": "Eins. Zwei.", "en/a.txt": "One.", "en/p.corrections.json": cut("Eins.")}
    corpus = write(tmp_path, texts | {"corpus.csv": "id,source,target\np,de/a.txt,en/a.txt"})
    run(corpus, tmp_path / "out")
    assert links_of(tmp_path / "out", "p").filter("corrected")["source_text"].to_list() == ["Eins."]
