"""No command overwrites what it did not write, or reads what it wrote."""

import os
import sys
from pathlib import Path

import pytest

import aligner
from aligner.api.run import run
from aligner.cli.main import main
from aligner.export.folder import OutputFolder
from aligner.store.output import read_run
from tests.cluster.helpers import edit, write_corpus
from tests.store.helpers import TEI, links_of, night, write


def command(name, out, to, *flags):
    return main([name, str(out), "--to", str(to), *flags])


def test_a_report_spares_a_transcription_of_its_pages_name(tmp_path):
    texts = {"letter.html": "<p>Eins.</p>", "b.txt": "One."}
    corpus = write(
        tmp_path / "c", texts | {"corpus.csv": "id,source,target\nletter,letter.html,b.txt"}
    )
    run(corpus, tmp_path / "out")
    assert command("report", tmp_path / "out", corpus) == 2
    assert (corpus / "letter.html").read_text() == "<p>Eins.</p>" and len(os.listdir(corpus)) == 3


@pytest.mark.parametrize("name", ["assets/page.css", "p0.html"])
def test_a_report_spares_an_edited_file(out, tmp_path, name):
    assert command("report", out, tmp_path / "site") == 0
    write(tmp_path / "site", {name: "Mine."})
    assert command("report", out, tmp_path / "site") == 2
    assert (tmp_path / "site" / name).read_text() == "Mine."


def test_a_report_deletes_no_edited_page(corpus, out, tmp_path):
    site = Path(aligner.write_report(out, tmp_path / "site")).parent
    write(site, {"p6.html": "Mine."})
    run(write_corpus(corpus.parent, 5), out)
    aligner.write_report(out, site)
    assert (site / "p6.html").read_text() == "Mine." and not (site / "p5.html").exists()


def test_an_export_replaces_only_its_own_untouched_files(corpus, out, tmp_path, capsys):
    to = write(tmp_path / "to", {"p0.beads": "Mine."})
    assert command("export", out, to, "--format=beads") == 1
    write(to, {"p1.beads": "Edited."})
    rows = corpus.read_text().replace("target", "target,gold")
    corpus.write_text(rows.replace("2.en.txt", "2.en.txt,../to/p2.beads"))
    gold = (to / "p2.beads").read_text()
    for number in range(4):
        edit(corpus.parent / f"{number}.en.txt", "winter.", "winter.\nThe end.")
    run(corpus, out)
    assert command("export", out, to, "--format=beads") == 1
    texts = [(to / f"p{number}.beads").read_text() for number in range(4)]
    assert texts[:3] == ["Mine.", "Edited.", gold] and "[]:[5]" in texts[3]
    assert "p2.beads is one of the inputs" in capsys.readouterr().err


def test_an_export_that_was_killed_still_knows_its_files(corpus, out, tmp_path, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(OutputFolder, "__exit__", lambda folder, *_: folder._flush())
        aligner.write_export(out, tmp_path / "to", format="tsv")
    edit(corpus.parent / "0.de.txt", "Markt", "Platz")
    run(corpus, out)
    assert "Platz" in Path(aligner.write_export(out, tmp_path / "to", format="tsv")[0]).read_text()


@pytest.mark.parametrize("top", ["", "poem"], ids=["works", "one work"])
@pytest.mark.parametrize("place", ["", "build/nightly", "poem"])
def test_output_inside_a_folder_corpus_is_no_text(edition, caplog, top, place):
    write(edition, {"poem/d.txt": "Un.\nDeux.\n"})
    corpus = edition / top
    folder = corpus / place
    for out in (folder / "out", folder):
        first = run(corpus, out)
        for to in (folder / "site", folder):
            aligner.write_report(out, to)
            for format in ("parallel", "tei"):
                aligner.write_export(out, to, format=format)
        again = run(corpus, out)
        assert (again.pairs, again.added, again.changed) == (2 if top else 4, [], [])
        assert first.pairs == again.pairs and not caplog.records


@pytest.mark.skipif(sys.platform != "linux", reason="other systems allow no such name")
def test_file_names_that_are_not_utf8(edition, tmp_path):
    work = os.fsdecode(b"Gr\xf6\xdfe")
    texts = {"a.txt": "Eins.", f"{work}.xml": TEI.format("One."), f"{work}2.xml": "<p>Offen</div>"}
    write(edition / work, texts)
    out, good, bad = tmp_path / "out", "Gr%F6%DFe--a--Gr%F6%DFe", "Gr%F6%DFe--a--Gr%F6%DFe2"
    assert night(edition, out) == 1 and len(links_of(out, good)) == 1
    assert read_run(out).failed[bad].startswith("Gr%F6%DFe/Gr%F6%DFe2.xml")
    aligner.write_report(out, tmp_path / "site")
    assert len(aligner.write_export(out, tmp_path / "to", format="tei")) == 4
