import pytest

from aligner.core.errors import UsageError
from aligner.corpus.listing import list_pairs
from aligner.settings.sections import Pairing, Reading
from aligner.text.bundle import gather
from aligner.text.documents import read_document
from tests.text.helpers import tei, write


@pytest.fixture
def corpus(tmp_path):
    texts = {"w/v1.txt": "Eins.", "w/v2.md": "Zwei.", "w/v10/2.txt": "A.", "w/v10/10.txt": "B."}
    clutter = ["README.md", "w/.DS_Store", "w/~$v1.docx", "w/_parts/a.xml", "w/scan.png"]
    write(tmp_path, texts | dict.fromkeys(clutter, "x"))
    return tmp_path


def texts(version):
    return read_document(gather(version), Reading()).texts


@pytest.mark.parametrize(
    ("pairing", "expected"),
    [
        (Pairing(), ["v1--v2", "v1--v10"]),
        (Pairing(base="10"), ["v10--v1", "v10--v2"]),
        (Pairing(base="v1.txt"), ["v1--v2", "v1--v10"]),
        (Pairing(pairing="sequence"), ["v1--v2", "v2--v10"]),
        (Pairing(pairing="all"), ["v1--v2", "v1--v10", "v2--v10"]),
    ],
)
def test_pairing(corpus, caplog, pairing, expected):
    assert [pair.id for pair in list_pairs(corpus, pairing)] == [f"w--{e}" for e in expected]
    assert not caplog.records


def test_a_subfolder_is_one_version_in_natural_order(corpus):
    assert texts(list_pairs(corpus)[1].target) == ["A.", "B."]


@pytest.mark.parametrize("base", ["v", "x"])
def test_the_base_must_fit_one_version(corpus, base):
    with pytest.raises(UsageError, match="must fit one of: v1, v2, v10"):
        list_pairs(corpus, Pairing(base=base))


def test_what_is_left_out_is_said(corpus, caplog):
    write(corpus, {"lone/a.txt": "A.", "stray.txt": "A.", "w/v3.tex": "A."})
    assert len(list_pairs(corpus)) == 2
    assert all(name in caplog.text for name in ("lone", "stray.txt", "v3.tex"))


def test_a_flat_folder_is_one_work(tmp_path):
    files = {
        "a.txt": "A.",
        "a.xml": "<p>Offen</div>",
        "corrections/w--a.txt--a.xml.corrections.json": "",
    }
    write(tmp_path / "w", files | {"w--a.txt--a.xml.gold": ""})
    (pair,) = list_pairs(tmp_path / "w")
    assert (pair.id, pair.work) == ("w--a.txt--a.xml", "w")
    assert pair.gold and pair.corrections


def test_the_members_of_a_tei_corpus_are_versions(tmp_path):
    second = tei("<p>Zwei.</p>").replace("<TEI ", '<TEI xml:id="print" ')
    write(tmp_path, {"w/all.xml": f"<teiCorpus>{tei('<p>Eins.</p>')}{second}</teiCorpus>"})
    (pair,) = list_pairs(tmp_path)
    assert pair.id == "w--all.1--all.print"
    assert (texts(pair.source), texts(pair.target)) == (["Eins."], ["Zwei."])


def test_an_empty_folder(tmp_path):
    with pytest.raises(UsageError, match="has no pairs"):
        list_pairs(tmp_path)


@pytest.mark.parametrize("loose", [["1818"], ["1818", "1823"], []])
def test_a_folder_of_chapters_beside_other_versions_is_a_version(tmp_path, caplog, loose):
    chapters = [f"{year}/chapter{number}.txt" for year in ("1831", "1840") for number in (1, 2)]
    write(tmp_path / "w", dict.fromkeys([*chapters, *(f"{name}.txt" for name in loose)], "A."))
    base, *others = [*loose, "1831", "1840"]
    pairs = list_pairs(tmp_path / "w")
    assert [pair.id for pair in pairs] == [f"w--{base}--{other}" for other in others]
    assert len(pairs[-1].target.files) == 2 and not caplog.records


@pytest.mark.parametrize(
    ("names", "message"),
    [
        (["1818.txt", "1823.txt", "1831/1.txt", "1831/2.txt"], "both texts and folders"),
        (["Kapitel 1.txt", "Kapitel 2.txt"], "look like parts of one version"),
        (["v/a.txt", "v/b.txt", "w/ch1.txt", "w/ch2.txt"], "look like parts of one version"),
    ],
)
def test_a_layout_that_could_pair_chapters_is_refused(tmp_path, names, message):
    write(tmp_path, dict.fromkeys(names, "A."))
    with pytest.raises(UsageError, match=message):
        list_pairs(tmp_path)


def test_versions_of_a_chapter_are_paired(tmp_path):
    names = ["ch1/ch1.de.txt", "ch1/ch1.en.txt", "ch2/ch2-v1.txt", "ch2/ch2-v2.txt"]
    write(tmp_path, dict.fromkeys(names, "A."))
    assert [pair.work for pair in list_pairs(tmp_path)] == ["ch1", "ch2"]
