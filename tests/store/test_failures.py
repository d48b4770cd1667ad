"""A pair that fails keeps its last good result, and its error shows no folder."""

import pytest

import aligner
from aligner.api.results import read_results
from aligner.api.run import run
from aligner.core import files
from aligner.core.locations import without_folders
from aligner.store.output import read_run
from tests.cluster.helpers import edit
from tests.store.helpers import TEI, assert_globs_read, cut, links_of, night, write

LETTER = "letter--de--en"


def test_a_typo_leaves_the_last_result_in_tables_and_site(edition, tmp_path, redone):
    write(edition, {"letter/fr.txt": "Cher ami! Je viens demain."})
    out, site = tmp_path / "out", tmp_path / "site"
    run(edition, out)
    aligner.write_report(out, site)
    links, synopsis = links_of(out, LETTER), read_results(out).synopsis.collect()
    edit(edition / "letter/de.xml", "</p>", "</div>")
    for _ in range(2):
        assert night(edition, out) == 1
        assert read_run(out).outdated == [LETTER, "letter--de--fr"]
        row = read_results(out).pairs.filter(pair=LETTER).collect().row(0, named=True)
        assert (row["status"], row["outdated"], row["links"]) == ("failed", True, 2)
        assert row["error"].startswith("letter/de.xml cannot be read")
        assert links_of(out, LETTER).equals(links)
        assert read_results(out).synopsis.collect().equals(synopsis)
    assert len(redone) == 2
    assert_globs_read(out)
    aligner.write_report(out, site)
    for page in (f"{LETTER}.html", "works/letter.html", "index.html"):
        text = (site / page).read_text("utf-8")
        assert "out of date" in text.lower() and "de.xml cannot be read" in text
        assert "my edition" not in text and str(tmp_path) not in text

    edit(edition / "letter/de.xml", "morgen.</div>", "heute.</p>")
    mended = run(edition, out)
    assert (mended.failed, mended.outdated, mended.links_added) == ({}, [], 2)


def test_the_result_that_stays_is_the_latest(edition, tmp_path):
    text = edition / "letter/de.xml"
    for good in ("Erstens.", "Zweitens."):
        for content in (TEI.format(good), "<p>Offen</div>"):
            text.write_text(content)
            run(edition, tmp_path / "out")
        assert links_of(tmp_path / "out", LETTER)["source_text"][0] == good


def test_a_typo_in_a_file_of_several_versions(tmp_path):
    members = "".join(TEI.format(text) for text in ("Eins.", "Zwei."))
    corpus = write(tmp_path / "corpus", {"w/all.xml": f"<teiCorpus>{members}</teiCorpus>"})
    write(corpus, {"w/w--all.1--all.2.corrections.json": cut("Eins.")})
    (pair,) = run(corpus, tmp_path / "out").added
    edit(corpus / "w/all.xml", "Zwei.</p>", "Zwei.")
    for _ in range(2):
        result = run(corpus, tmp_path / "out")
        assert (result.outdated, result.removed, result.detached) == ([pair], [], {})
        assert "w/all.xml" in result.failed[pair]
    edit(corpus / "w/all.xml", "Zwei.", "Zwei.</p>")
    assert night(corpus, tmp_path / "out") == 0


def test_unreadable_texts_fail_their_pairs_and_lose_no_link(corpus, out, monkeypatch):
    def refuse(location, real=files.open_file):
        if location.endswith(unreadable):
            raise PermissionError(13, "Permission denied")
        return real(location)

    links = read_results(out).links.sort("pair", "link").collect()
    monkeypatch.setattr(files, "open_file", refuse)
    every = [f"p{number}" for number in range(7)]
    for unreadable, failed, changed in (  # noqa: B007
        ("3.en.txt", ["p3"], []),
        ("nothing", [], ["p3"]),
        (".txt", every, []),
        ("nothing", [], every),
    ):
        result = run(corpus, out)
        assert (list(result.failed), result.outdated, result.changed) == (failed, failed, changed)
        assert all("Permission denied" in error for error in result.failed.values())
        assert read_results(out).links.sort("pair", "link").collect().equals(links)


def test_a_pair_that_never_aligned_has_no_links(edition, tmp_path):
    edit(edition / "letter/de.xml", "</p>", "</div>")
    result = run(edition, tmp_path / "out")
    assert (list(result.failed), result.outdated) == ([LETTER], [])
    assert links_of(tmp_path / "out", LETTER).is_empty()


def test_no_table_or_page_shows_where_the_files_lie(tmp_path):
    far = write(tmp_path / "v1.b of Dr. Secret", {"a.xml": "<p>Offen</div>", "b.txt": "Eins."})
    rows = f"id,source,target,gold\nbad,{far}/a.xml,c.txt,\nfine,{far}/b.txt,c.txt,x.gold\n"
    corpus = write(tmp_path / "Secret corpus", {"corpus.csv": rows, "c.txt": "A.", "x.gold": "?"})
    result = run(corpus, tmp_path / "out")
    assert result.failed["bad"].startswith("a.xml") and "x.gold, line 1" in str(result.detached)
    aligner.write_report(tmp_path / "out", tmp_path / "site")
    pages = [path.read_text("utf-8") for path in (tmp_path / "site").glob("*.html")]
    assert "Secret" not in str([pages, read_results(tmp_path / "out").pairs.collect().rows()])


@pytest.mark.parametrize(
    ("message", "shown"),
    [
        ("/home/a b/My Edition/x.xml, line 1: <p> ends with </div>.", None),
        (
            "/a b/x.xml cannot be read (Input/output error).",
            "x.xml cannot be read (Input/output error).",
        ),
        ("/a/x.xml and /b c/y.xml differ", "x.xml and y.xml differ"),
        ("weights:/home/a b/w.npz|model:org/name", "weights:w.npz|model:org/name"),
        ("No such file: 'C:\\Users\\A B\\x.xml'", "No such file: 'x.xml'"),
        ("s3://bucket/a b/x.xml is empty", "x.xml is empty"),
        ("Virgeln / stehen / hier and/or w/x.xml", "Virgeln / stehen / hier and/or w/x.xml"),
    ],
)
def test_folders_that_nobody_named_are_taken_out_too(message, shown):
    assert without_folders(message) == (shown or message.partition("Edition/")[2])
