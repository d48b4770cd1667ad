"""Citations, words and chapters through the nights of a run."""

from dataclasses import replace

from aligner.api.results import read_results
from aligner.api.run import run
from aligner.cli.main import main
from aligner.cluster import tasks
from tests.cluster.helpers import edit
from tests.store.conftest import in_order
from tests.store.helpers import assert_globs_read, write
from tests.tables.helpers import with_wording

NOVEL = "# One\n\nIt was night. It rained.\n\n# Two\n\nDay came.\n"
BOOKS = {f"{work}/{name}.md": NOVEL for work in ("first", "second") for name in "abc"}


def test_words_and_sections_are_kept_redone_and_removed_with_their_pair(
    tmp_path, monkeypatch, capsys
):
    monkeypatch.setattr(tasks, "align_documents", lambda *a, **k: with_wording(in_order(*a, **k)))
    corpus, out = write(tmp_path / "corpus", BOOKS), tmp_path / "out"

    def rows(pair):
        results = read_results(out)
        return [
            table.filter(pair=pair).collect().rows() for table in (results.words, results.sections)
        ]

    run(corpus, out)
    kept, failing, redone = rows("first--a--b"), rows("first--a--c"), rows("second--a--b")
    assert [len(table) for table in kept] == [24, 2]
    (corpus / "first/c.md").write_text(" ")
    (corpus / "second/c.md").unlink()
    edit(corpus / "second/b.md", "Day came.", "Day came.\n\n# Three\n\nIt ended. All slept.")
    assert run(corpus, out).outdated == ["first--a--c"]
    assert (rows("first--a--b"), rows("first--a--c"), rows("second--a--c")) == (
        kept,
        failing,
        [[], []],
    )
    assert [
        len(now) - len(then) for now, then in zip(rows("second--a--b"), redone, strict=True)
    ] == [7, 1]
    assert_globs_read(out)
    assert main(["evaluate", str(out)]) == 0
    assert "second--a--b: none → Three  added" in capsys.readouterr().out


def test_new_citations_and_degrees_of_change_are_no_changed_links(tmp_path, monkeypatch):
    def rescaled(*arguments, **keywords):
        alignment = in_order(*arguments, **keywords)
        return replace(alignment, links=tuple(k._replace(change=0.5) for k in alignment.links))

    corpus, out = write(tmp_path / "corpus", BOOKS), tmp_path / "out"
    run(corpus, out)
    monkeypatch.setattr(tasks, "align_documents", rescaled)
    edit(corpus / "first/b.md", "# One", "# Once")
    run(corpus, out)
    results = read_results(out)
    assert "Once" in results.links.filter(pair="first--a--b", link=2).collect()["target_ref"][0]
    changes = results.changes.collect()
    assert changes["target_text"].to_list() == ["Once", "One"]
    assert "Once" in changes["target_ref"][0] and set(changes["role"]) == {"heading"}
    assert "Once" in results.synopsis.filter(work="first", version="b").collect()["ref"][1]


def test_a_renamed_file_gives_its_sentences_the_new_name(edition, tmp_path):
    run(edition, tmp_path / "out")
    (edition / "novel/1831/chapter2.txt").rename(edition / "novel/1831/chapter3.txt")
    result = run(edition, tmp_path / "out")
    assert (result.changed, result.links_added) == (["novel--1818--1831"], 0)
    sentences = read_results(tmp_path / "out").sentences.filter(
        pair=result.changed[0], side="target"
    )
    assert sentences.collect()["file"].to_list() == ["chapter1.txt", "chapter3.txt"]
