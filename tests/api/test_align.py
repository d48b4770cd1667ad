"""One pair with the real model, from Python and from the command line."""

import json
import os
import pkgutil
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest
from rich.cells import cell_len

import aligner
from aligner.cli.main import main
from aligner.cli.terminal import side_by_side
from tests.tables import helpers

pytestmark = pytest.mark.model

GERMAN = ["Der Hund schläft.", "Es regnet.", "Wir essen Brot."]
ENGLISH = ["We eat bread.", "The dog sleeps.", "It rains."]
BEADS = [((0,), (1,)), ((1,), (2,)), ((2,), (0,))]


@pytest.fixture(autouse=True)
def texts(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "de.txt").write_text(" ".join(GERMAN), "utf-8")
    (tmp_path / "en.txt").write_text(" ".join(ENGLISH), "utf-8")
    (tmp_path / "de1.txt").write_text(GERMAN[0], "utf-8")
    (tmp_path / "de2.txt").write_text(" ".join(GERMAN[1:]), "utf-8")


@pytest.fixture
def command(capfd):
    def run(*arguments, status=0):
        assert main(["align", *arguments]) == status
        sys.stdout.flush()
        return capfd.readouterr()

    return run


def test_the_import_is_light_and_no_name_can_be_shadowed():
    check = "import sys, aligner; assert not {'torch', 'ray', 'polars', 'numpy'} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", check], check=True)
    assert not {found.name for found in pkgutil.iter_modules(aligner.__path__)} & set(
        aligner.__all__
    )
    assert [getattr(aligner, name).__name__ for name in aligner.__all__] == aligner.__all__


def test_every_kind_of_side_gives_the_same_links(tmp_path):
    files = [tmp_path / "de1.txt", tmp_path / "de2.txt"]
    for side in (
        "de.txt",
        tmp_path / "de.txt",
        files,
        GERMAN,
        iter(GERMAN),
        aligner.Text(" ".join(GERMAN)),
    ):
        aligned = aligner.align(side, ENGLISH)
        assert [link[:2] for link in aligned.links] == BEADS
        assert aligned.source.texts == GERMAN


@pytest.mark.parametrize(
    ("side", "message"),
    [
        ("Es regnet.", r"A string is a path.*aligner\.Text"),
        ("Es regnet. " * 100, r"A string is a path"),
        (["de1.txt", "de2.txt"], "each names a file"),
        (["Es regnet.", 7], "list of strings alone"),
        (None, "not NoneType"),
    ],
    ids=range(5),
)
def test_an_ambiguous_side_is_refused(side, message):
    with pytest.raises(aligner.UsageError, match=message):
        aligner.align(side, ENGLISH)


@pytest.mark.parametrize("blank", [" ", None, float("nan")])
@pytest.mark.parametrize("decoder", ["fitted", "follow"])
def test_a_blank_sentence_does_not_shift_the_indices(blank, decoder):
    links = aligner.align([GERMAN[0], blank, *GERMAN[1:]], [blank, *ENGLISH], decoder=decoder).links
    matched = {((0,), (2,)), ((2,), (3,)), ((3,), (1,))}
    assert {link[:2] for link in links} == matched | {((1,), ()), ((), (0,))}


def test_a_notebook_gets_a_table_and_a_frame():
    aligned = aligner.align(GERMAN, [*ENGLISH, "<script>alert(1)</script>"])
    assert "<table" in aligned._repr_html_() and "Wir essen Brot." in aligned._repr_html_()
    assert "<script>" not in aligned._repr_html_()
    assert aligned.to_polars().filter("moved")["target_text"].to_list() == ["We eat bread."]


def test_progress_is_reported():
    heard = []
    aligner.align(
        ["Ein Satz, den kein Cache kennt."], ENGLISH, progress=lambda *step: heard.append(step)
    )
    assert heard and heard[-1][0] == heard[-1][1]


def test_a_pipe_gets_tsv_and_a_terminal_a_table(command, monkeypatch):
    assert (
        command("de.txt", "en.txt").out.splitlines()[1].startswith("0\tDer Hund schläft.\tThe dog")
    )
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    rows = [
        [cell.strip() for cell in line.split("│")]
        for line in command("de.txt", "en.txt").out.splitlines()
    ]
    assert (rows[-2][::2], rows[-1][1]) == (["Wir essen Brot.", "We eat bread."], "moved")


def test_the_table_fits_the_terminal_and_loses_no_text(monkeypatch):
    monkeypatch.setenv("COLUMNS", "55")
    texts = ["他站住了，" * 20, "Donau" * 9 + " [bold]und\x1b[2J so " * 9]
    alignment = helpers.align(helpers.document(texts[:1]), helpers.document(texts[1:]), ([0], [0]))
    lines = side_by_side(aligner.AlignedPair.of(helpers.pair("p"), alignment)).splitlines()[2:]
    assert max(map(cell_len, lines)) == 55
    assert {cell_len(line.split("│")[0]) for line in lines} == {21}
    shown = [
        "".join(line.split("│")[column] for line in lines).replace(" ", "") for column in (0, 2)
    ]
    assert shown == [text.replace(" ", "").replace("\x1b", "\ufffd") for text in texts]


def test_several_files_a_side_and_languages(command, tmp_path):
    command(
        "de1.txt|de2.txt",
        "en.txt",
        "--source-lang",
        "gsw",
        "--target-lang",
        "en-GB",
        "-o",
        "new/out.tmx",
    )
    root = ElementTree.parse(tmp_path / "new" / "out.tmx")
    assert [seg.text for seg in root.iter("seg")][::2] == GERMAN
    assert [value.lower() for tuv in root.iter("tuv") for value in tuv.attrib.values()][:2] == [
        "gsw",
        "en-gb",
    ]


def test_a_page(command):
    page = command("de.txt", "en.txt", "--format", "html").out
    assert page.lower().startswith("<!doctype html") and "The dog sleeps." in page


def test_corrections_apply_and_a_lost_one_is_reported(command, tmp_path):
    corrections = [
        {"source": [{"text": "Es regnet."}], "target": []},
        {"source": [{"text": "Niemand kommt zum Fest."}], "target": []},
    ]
    (tmp_path / "p.corrections.json").write_text(
        json.dumps({"format": 1, "corrections": corrections})
    )
    arguments = ["de.txt", "en.txt", "--corrections", "p.corrections.json", "--format", "jsonl"]
    out, err = command(*arguments)
    links = [json.loads(line) for line in out.splitlines()]
    assert [
        (link["pair"], link["source"], link["target"]) for link in links if link["corrected"]
    ] == [("p", [1], [])]
    assert "Niemand kommt" in err
    aligned = aligner.align("de.txt", "en.txt", corrections="p.corrections.json")
    assert sorted(link[:2] for link in aligned.unaided) == BEADS
    assert "would be lost" in command(*arguments, "-o", "p.corrections.json", status=2).err


def test_the_same_reading_is_unchanged_in_every_output(command, tmp_path):
    (tmp_path / "a.txt").write_text("Es regnet.")
    (tmp_path / "b.txt").write_text("Es regnet. ")
    assert "unchanged" in command("a.txt", "b.txt", "--format", "table").out
    assert aligner.align("a.txt", "b.txt").to_polars()["change"].to_list() == [0]
    for format in ("beads", "tsv", "jsonl", "tmx", "tei", "xces", "intertext", "parallel"):
        spaced = aligner.align("a.txt", "b.txt").render(format, "out")
        (tmp_path / "clean").mkdir(exist_ok=True)
        (tmp_path / "clean" / "b.txt").write_text("Es regnet.")
        assert spaced == aligner.align("a.txt", "clean/b.txt").render(format, "out")


def test_a_control_character_in_a_list_item_leaves_xml_well_formed(tmp_path):
    (tmp_path / "list.md").write_text("- Der Hund\x1fschläft.\n- Es reg\x01net.\n", "utf-8")
    aligned = aligner.align("list.md", "en.txt")
    for format in ("tmx", "tei", "xces", "intertext"):
        roots = [
            ElementTree.fromstring(data) for data in aligned.render(format, "out.xml").values()
        ]
        assert any("Der Hund schläft." in "".join(root.itertext()) for root in roots)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["none.txt", "en.txt"], "none.txt"),
        (["de.txt", "en.txt", "-o", "out.xml"], "implies no format"),
        (["de.txt", "en.txt", "-o", "."], "is a folder"),
        (["de.txt", "en.txt", "-o", "en.txt"], "would be lost"),
        (["de.txt", "en.txt", "-o", "de.txt/out.tsv"], "cannot be written"),
        (["de.txt", "en.txt", "--format", "parallel"], "Name a file with -o"),
        (["de.txt", "en.txt", "--min-confidence", "80"], "from 0 to 1"),
        (["de.txt", "en.txt", "--corrections", "none.json"], "none.json"),
    ],
)
def test_a_wrong_call_exits_with_2_and_changes_nothing(command, tmp_path, arguments, message):
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    assert message in command(*arguments, status=2).err
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_a_failure_leaves_the_old_output(command, tmp_path):
    (tmp_path / "out.tsv").write_text("old")
    (tmp_path / "empty.txt").write_text(" \n")
    assert "empty.txt" in command("empty.txt", "en.txt", "-o", "out.tsv", status=1).err
    assert (tmp_path / "out.tsv").read_text() == "old"


def test_output_goes_through_a_link_and_into_a_pipe(command, tmp_path):
    (tmp_path / "link.beads").symlink_to("real.beads")
    command("de.txt", "en.txt", "-o", "link.beads")
    os.mkfifo("pipe.beads")
    with open(os.open("pipe.beads", os.O_RDONLY | os.O_NONBLOCK)) as pipe:
        command("de.txt", "en.txt", "-o", "pipe.beads")
        assert pipe.read() == (tmp_path / "real.beads").read_text() != ""


@pytest.mark.parametrize(
    ("names", "reason"),
    [
        (("kleist", "poe"), "give no order"),
        (("essay.1946", "essay.1947"), "give no order"),
        (("ms-17", "ms-204"), "give no order"),
        (("1", "2"), "2.txt is in en"),
    ],
)
def test_a_folder_of_separate_documents_is_not_joined(command, tmp_path, names, reason):
    (tmp_path / "originals").mkdir()
    for name, sample in zip(names, ("maps.de.txt", "maps.en.txt"), strict=True):
        text = (Path(__file__).parents[2] / "data" / sample).read_bytes()
        (tmp_path / "originals" / f"{name}.txt").write_bytes(text)
    assert reason in command("originals/", "en.txt", status=2).err


def test_a_folder_of_numbered_versions_is_not_joined(command, tmp_path):
    (tmp_path / "drafts").mkdir()
    text = (Path(__file__).parents[2] / "data/maps.de.txt").read_text("utf-8")
    (tmp_path / "drafts/1.txt").write_text(text, "utf-8")
    (tmp_path / "drafts/2.txt").write_text(text.replace("und", "sowie"), "utf-8")
    assert "2.txt repeats much of 1.txt" in command("drafts/", "en.txt", status=2).err


def test_a_folder_of_numbered_files_is_one_text(tmp_path):
    (tmp_path / "de").mkdir()
    for name in ("de1.txt", "de2.txt"):
        (tmp_path / name).rename(tmp_path / "de" / name)
    assert aligner.align("de/", "en.txt").source.texts == GERMAN


@pytest.mark.parametrize("output", ["de.txt", "settings"])
def test_no_included_file_or_settings_file_is_overwritten(command, tmp_path, output):
    include = '<include xmlns="http://www.w3.org/2001/XInclude" href="de.txt" parse="text"/>'
    (tmp_path / "de.xml").write_text(f"<TEI><text><body><p>{include}</p></body></text></TEI>")
    (tmp_path / "settings").write_text("")
    refusal = command("de.xml", "en.txt", "--config=settings", "-o", output, status=2)
    assert "would be lost" in refusal.err
