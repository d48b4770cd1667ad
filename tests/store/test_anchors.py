"""The edition's TEI files with anchors, from a stored run and from one pair."""

import re
import shutil
from pathlib import Path

import pytest
from lxml import etree

import aligner
from aligner.api.aligned import AlignedPair
from aligner.api.run import run
from aligner.cli.main import main
from aligner.corpus.listing import list_pairs, read_pair
from aligner.settings.sections import Pairing, Reading
from aligner.store.origin import origin_of
from tests.cluster.helpers import edit
from tests.store.helpers import TEI, write
from tests.tables.helpers import align

XINCLUDE = '<xi:include xmlns:xi="http://www.w3.org/2001/XInclude" href="../both/motto.xml"/>'
RICH = (
    "Es <hi>regnet. Der</hi> Hund<note>Ein Pudel. Oder nicht.</note> "
    "<choice><sic>schlaft</sic><corr>schläft</corr></choice> &amp; träumt.\r\n<!-- - -->Ende."
)
WITNESSES = 'Sie <app><lem wit="#A">lacht</lem><rdg wit="#B">weint. Sie geht</rdg></app>. Aus.'
EDITION = {
    "letter/de.xml": TEI.format(RICH),
    "letter/en.xml": TEI.format("It rains. The dog sleeps."),
    "letter/fr.txt": "Il pleut. Le <chien> dort.",
    "my song #1/de.xml": TEI.format("Eins. Zwei. Drei."),
    "my song #1/en/chapter1.xml": TEI.format("One."),
    "my song #1/en/chapter2.xml": TEI.format("Two."),
}


@pytest.fixture
def corpus(tmp_path):
    run(write(tmp_path / "both/edition", EDITION), tmp_path / "both/out")
    return tmp_path / "both/edition"


def export(out, to, *flags):
    return main(["export", str(out), "--format", "tei-anchors", "--to", str(to), *map(str, flags)])


def files_in(folder):
    found = (path for path in folder.rglob("[!.]*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in found}


def without_anchors(folder):
    copies = {name: data for name, data in files_in(folder).items() if ".links." not in name}
    return {name: re.sub(rb"<anchor [^>]*/>", b"", data) for name, data in copies.items()}


def columns(links):
    """As the manual's stylesheet renders them."""
    manual = (Path(__file__).parents[2] / "docs/export.md").read_text("utf-8")
    stylesheet = etree.XSLT(etree.fromstring(re.search(r"```xml\n(.*?)```", manual, re.S)[1]))
    rows = stylesheet(etree.parse(links)).iter("tr")
    return [tuple(" ".join((cell.text or "").split()) for cell in row) for row in rows]


def texts_of(alignment):
    return list(map(alignment.texts, alignment.links))


def test_the_copies_are_the_originals_and_the_stylesheet_finds_every_link(corpus, tmp_path):
    written = aligner.write_export(
        corpus / "../out", site := tmp_path / "site", format="tei-anchors"
    )
    originals = {name: data for name, data in files_in(corpus).items() if name.endswith(".xml")}
    assert without_anchors(site) == originals
    assert sorted(written) == sorted(str(site / name) for name in files_in(site))
    pairs = list(aligner.read_results(corpus / "../out").alignments())
    assert len(pairs) == 3
    for pair, alignment in pairs:
        assert columns(site / f"{pair.id}.links.xml") == texts_of(alignment)


def test_one_pair_is_written_beside_its_links(corpus, tmp_path):
    pair = next(pair for pair in list_pairs(corpus) if pair.id == "letter--de--en")
    alignment = align(*read_pair(pair, Reading()), ([0, 1], [1]))
    aligned = AlignedPair.of(pair, alignment, reading=Reading())
    aligned.write(tmp_path / "a", "tei-anchors")
    aligned.write(tmp_path / "b/letter--de--en.links.xml")
    assert files_in(tmp_path / "a") == files_in(tmp_path / "b")
    assert without_anchors(tmp_path / "a").keys() == {"de.xml", "en.xml"}
    assert columns(tmp_path / "a/letter--de--en.links.xml") == texts_of(alignment)
    before = files_in(corpus)
    with pytest.raises(aligner.UsageError, match=r"de\.xml is one of the inputs.*another folder"):
        aligned.write(corpus / "letter", "tei-anchors")
    with pytest.raises(aligner.UsageError, match="another name"):
        aligned.write(tmp_path / "c/de.xml", "tei-anchors")
    assert files_in(corpus) == before


def test_witnesses_includes_and_files_outside_the_corpus(tmp_path):
    far = write(
        tmp_path / "far", {"a/de.xml": TEI.format("Fern."), "b/de.xml": TEI.format("Weit.")}
    )
    rows = [
        "id,source,target",
        "witnesses,a/de.xml#witness=A,a/de.xml#witness=B",
        "included,b/de.xml,b/en.xml",
        f"far,{far}/a/de.xml,{far}/b/de.xml",
    ]
    texts = {
        "a/de.xml": TEI.format(WITNESSES),
        "b/de.xml": TEI.format(f"Er sagt: {XINCLUDE}"),
        "b/en.xml": TEI.format(XINCLUDE),
        "both/motto.xml": '<q xmlns="http://www.tei-c.org/ns/1.0">Carpe diem. Nunc.</q>',
    }
    corpus = write(tmp_path / "corpus", texts | {"corpus.csv": "\n".join(rows)})
    assert not run(corpus, tmp_path / "out").failed
    site = tmp_path / "site"
    assert export(tmp_path / "out", site) == 0
    outside = {f"outside/{name}": data for name, data in files_in(far).items()}
    assert without_anchors(site) == {name: text.encode() for name, text in texts.items()} | outside
    results = aligner.read_results(tmp_path / "out")
    for key in ("included", "far"):
        assert columns(site / f"{key}.links.xml") == texts_of(results.alignment(key))
    ends = etree.parse(site / "witnesses.links.xml").xpath("//@from | //@to")
    ids = etree.parse(site / "a/de.xml").xpath("//@xml:id")
    assert len(ends) == 10 and {end.removeprefix("a/de.xml#") for end in ends} == set(ids)


def test_what_a_header_includes_is_copied_or_named(tmp_path, caplog):
    def with_header(name):
        header = f"<teiHeader>{XINCLUDE.replace('both/motto', name)}</teiHeader>"
        return TEI.format("Eins.").replace("<text>", f"{header}<text>")

    texts = {"w/a.xml": with_header("_parts/people"), "w/b.xml": with_header("_parts/lost")}
    texts["_parts/people.xml"] = "<listPerson/>"
    assert not run(write(tmp_path / "corpus", texts), tmp_path / "out").failed
    assert export(tmp_path / "out", tmp_path / "site") == 0
    assert without_anchors(tmp_path / "site") == {name: t.encode() for name, t in texts.items()}
    assert "lost.xml" in caplog.text


def test_the_members_of_a_corpus_file_and_what_it_includes(tmp_path):
    included = XINCLUDE.replace("../both/motto", "../_parts/two")
    members = f'<teiCorpus xmlns="http://www.tei-c.org/ns/1.0">{TEI.format("Eins.")}{included}'
    texts = {"w/all.xml": members + "</teiCorpus>", "_parts/two.xml": TEI.format("One. Two.")}
    rows = "id,source,target\np,w/all.xml#member=1,w/all.xml#member=2"
    run(write(tmp_path / "corpus", texts | {"corpus.csv": rows}), tmp_path / "out")
    assert export(tmp_path / "out", tmp_path / "site") == 0
    assert without_anchors(tmp_path / "site") == {name: t.encode() for name, t in texts.items()}
    assert columns(tmp_path / "site/p.links.xml") == [("Eins.", "One."), ("", "Two.")]


def test_the_originals_are_never_replaced(corpus, tmp_path, capsys):
    site = tmp_path / "site"
    assert export(corpus / "../out", site) == 0
    # The copies become the edition, and their folder's list still calls them an export's.
    rows = "id,source,target\np,site/letter/de.xml,site/letter/en.xml"
    run(write(tmp_path, {"copies.csv": rows}) / "copies.csv", tmp_path / "out")
    (tmp_path / "alias").symlink_to(corpus)
    before = files_in(tmp_path)
    for out, to in (
        (corpus / "../out", corpus),
        (corpus / "../out", tmp_path / "alias"),
        (tmp_path / "out", tmp_path),
    ):
        assert export(out, to) == 2
        assert "edition's own files" in capsys.readouterr().err
    assert files_in(tmp_path) == before
    assert export(corpus / "../out", site) == 0


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [("The dog", "A dog", "no longer reads as it did"), ("</p>", "</div>", "cannot be read")],
)
def test_a_changed_file_costs_its_own_pairs_alone(corpus, tmp_path, capsys, old, new, cause):
    edit(corpus / "letter/en.xml", old, new)
    edit(corpus / "letter/de.xml", "<body>", "<body><!-- No word changes. -->")
    assert export(corpus / "../out", tmp_path / "site") == 1
    assert re.search(
        rf"letter--de--en is not exported: .*en\.xml.* {cause}", capsys.readouterr().err
    )
    written = files_in(tmp_path / "site")
    assert b"No word changes" in written["letter/de.xml"] and "letter--de--fr.links.xml" in written
    assert written.keys().isdisjoint(["letter/en.xml", "letter--de--en.links.xml"])


def test_a_corpus_that_moved_is_found_or_named(corpus, tmp_path, capsys):
    moved = corpus.parent.rename(tmp_path / "moved")
    assert export(moved / "out", tmp_path / "a") == 0
    assert str(tmp_path) not in (moved / "out/current/run.json").read_text()
    elsewhere = (moved / "edition").rename(tmp_path / "elsewhere")
    assert export(moved / "out", tmp_path / "b") == 2
    assert "--corpus" in capsys.readouterr().err
    assert export(moved / "out", tmp_path / "b", "--corpus", elsewhere) == 0
    assert files_in(tmp_path / "a") == files_in(tmp_path / "b")
    shutil.rmtree(elsewhere / "my song #1")
    assert export(moved / "out", tmp_path / "b", "--corpus", elsewhere) == 1
    assert "no longer lists" in capsys.readouterr().err


def test_the_runs_pairing_and_reading_are_used(corpus, tmp_path):
    run(corpus, tmp_path / "out", pairing="all", notes="omit")
    assert export(tmp_path / "out", tmp_path / "site") == 0
    assert columns(tmp_path / "site/letter--en--fr.links.xml")[1][1] == "Le <chien> dort."
    assert "Pudel" not in str(columns(tmp_path / "site/letter--de--en.links.xml"))


def test_a_corpus_without_tei_is_refused(tmp_path, capsys):
    run(write(tmp_path / "corpus", {"w/a.txt": "Eins.", "w/b.txt": "One."}), tmp_path / "out")
    assert export(tmp_path / "out", tmp_path / "site") == 2
    assert "None of the texts is TEI" in capsys.readouterr().err


def test_the_record_keeps_no_password():
    origin = origin_of("s3://key:se/cret@bucket/corpus?region=x", Pairing(), "/out")
    assert origin.corpus == "s3://bucket/corpus?region=x"
