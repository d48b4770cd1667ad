import pytest

from aligner.core.document import Pair, Version
from aligner.core.errors import UsageError
from aligner.corpus.gold_units import reading_for
from aligner.corpus.listing import corpus_root, list_pairs
from aligner.settings.sections import Reading
from aligner.text.bundle import gather
from aligner.text.documents import read_document
from tests.text.helpers import write

CLEAN = "id,source,target,source_lang,target_lang\nbücher,de/ä.txt,b.txt,de,en\n"


@pytest.fixture
def listed(tmp_path):
    write(tmp_path, {"de/ä.txt": "Eins.\n", "b.txt": "One.\n\nTwo.\n", "a.gold": "[0]:[0]"})

    def listed(manifest):
        write(tmp_path, {"corpus.csv": manifest})
        return list_pairs(tmp_path / "corpus.csv")

    return listed


@pytest.mark.parametrize(
    "manifest",
    [
        CLEAN,
        CLEAN.replace(",", ";").replace("\n", "\r\n").encode("utf-8-sig"),
        CLEAN.replace(",", "\t").encode("utf-16"),
        CLEAN.encode("cp1252"),
        CLEAN.replace(",", " , "),
        CLEAN.replace("ä", "a\u0308").replace("ü", "u\u0308"),
        CLEAN.replace("\n", ",,\n,,,,\n\n"),
        CLEAN.replace("de/", "de\\"),
        CLEAN + "# later: more\n" + CLEAN.split("\n")[0],
        "Unsere Edition; Stand Mai,,\n\n" + CLEAN,
        'Der "Titel\n"Edition,,\n' + CLEAN,
        "sep=;\n" + CLEAN.replace(",", ";"),
        '"ID","Source","TARGET","Source Language","target-lang"\n'
        '"bücher","de/ä.txt","b.txt",DE,English',
        'target,source_lang,Notes,id,source,target_lang\nb.txt,ger,"a,\nb",bücher,de/ä.txt,eng\n',
    ],
    ids=range(14),
)
def test_a_manifest_reads_as_spreadsheets_save_it(listed, tmp_path, manifest):
    source = Version("de/ä.txt", (f"{tmp_path}/de/ä.txt",), "de")
    target = Version("b.txt", (f"{tmp_path}/b.txt",), "en")
    assert listed(manifest) == [Pair("bücher", "bücher", source, target)]


@pytest.mark.parametrize(
    ("written", "tag"),
    [
        ("de-AT", "de-AT"),
        ("EN_gb", "en-GB"),
        ("Deutsch", "de"),
        ("französisch", "fr"),
        ("iw", "he"),
        ("Coptic", "cop"),
        ("grc", "grc"),
        ("zh-Hant", "zh-Hant"),
        ("und", None),
    ],
)
def test_a_language_keeps_its_region_and_script(listed, written, tag):
    (pair,) = listed(f"id,source,target,source_lang\na,b.txt,b.txt,{written}\n")
    assert pair.source.language == tag


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("a,b.txt,B.txt", r"line 2: There is no file .*B\.txt\. Did you mean b\.txt"),
        ("a,b.txt,b.txt\nA,b.txt,b.txt", "line 3: The id 'A' is also in line 2"),
        ("a,b.txt,", "line 2: The row has no target"),
        ("a,b,c.txt,b.txt", "stands in no column"),
        ("a,x.txt,b.txt\nb,y.txt,b.txt", r"(?s)line 2.*x\.txt.*line 3.*y\.txt"),
        ("a,b.txt#witnes=A,b.txt", "selector witnes"),
        ("a,b.txt#layer=last,b.txt", "selector .* is wrong"),
        ("", "has no pairs"),
        *[(f"{name},b.txt,b.txt", "cannot name a file") for name in ("../a", "/a", "..", r"a\b")],
    ],
)
def test_faulty_rows(listed, rows, message):
    with pytest.raises(UsageError, match=message):
        listed(f"id,source,target\n{rows}\n")


@pytest.mark.parametrize(
    ("manifest", "message"),
    [
        ("id,source,target,glod\n", "Did you mean 'gold'"),
        ("id,sorce,target\n", "Did you mean 'source'"),
        ("source,target\n", "column id is missing"),
        ("id,source,target,source\n", "appears twice"),
        ("a,b.txt,b.txt\n", "has no header"),
        ("id,source,target,source_lang\na,b.txt,b.txt,1848\n", "'1848' is no language"),
        ("id,source,target,gold\na,b.txt,b.txt,gone.gold\n", r"no file .*gone\.gold"),
        ('id,source,target,note\na,b.txt,b.txt,"open\nb,b.txt,b.txt,\n', "Close the quote"),
    ],
)
def test_faulty_manifests(listed, manifest, message):
    with pytest.raises(UsageError, match=message):
        listed(manifest)


def test_a_missing_corpus(tmp_path):
    with pytest.raises(UsageError, match=r"gone\.csv cannot be read"):
        list_pairs(tmp_path / "gone.csv")


def test_a_folder_with_a_manifest_is_that_manifest(listed, tmp_path):
    assert listed(CLEAN) == list_pairs(tmp_path) == list_pairs(f"file://{tmp_path}/corpus.csv")
    assert corpus_root(tmp_path) == corpus_root(tmp_path / "corpus.csv") == str(tmp_path)


def test_gold_in_beads_counts_the_lines_of_all_files(listed):
    (pair,) = listed("id,work,source,target,gold\na,w,b.txt | de/ä.txt,b.txt,a.gold\n")
    document = read_document(gather(pair.source), reading_for(pair, Reading(unit="clause")))
    assert pair.work == "w"
    assert document.texts == ["One.", "Two.", "Eins."]
    assert [sentence.line for sentence in document.sentences] == [0, 2, 3]


@pytest.mark.parametrize("folder", ["", "de/", "corrections/"])
def test_corrections_are_found(listed, tmp_path, folder):
    write(tmp_path, {f"{folder}bücher.corrections.json": "{}"})
    assert listed(CLEAN)[0].corrections == (f"{tmp_path}/{folder}bücher.corrections.json",)


@pytest.mark.parametrize("copy", [" (1)", "(1)", "-2", ".anna", " - Copy"])
def test_every_file_and_copy_of_corrections_counts(listed, tmp_path, copy):
    files = {f"bücher.corrections{copy}.jsonl": "", "de/bücher.corrections.json": "{}"}
    write(tmp_path, files)
    assert listed(CLEAN)[0].corrections == tuple(f"{tmp_path}/{name}" for name in files)


def test_corrections_of_no_pair_are_reported(listed, tmp_path, caplog):
    write(tmp_path, {"renamed.corrections.json": "{}"})
    assert listed(CLEAN)[0].corrections == ()
    assert "renamed.corrections.json is not applied" in caplog.text


def test_a_version_is_its_files_however_the_path_is_spelt(listed, tmp_path):
    spellings = ["b.txt", "./b.txt", "de/../b.txt", f"{tmp_path}/b.txt"]
    rows = (f"p{number},w,{path},de/ä.txt\n" for number, path in enumerate(spellings))
    pairs = listed("id,work,source,target\n" + "".join(rows))
    assert {pair.source for pair in pairs} == {Version("b.txt", (f"{tmp_path}/b.txt",))}


def test_an_absolute_path_gives_a_name_without_folders(listed, tmp_path_factory):
    far = tmp_path_factory.mktemp("far")
    write(far, {"de/a.txt": "Eins.", "en/a.txt": "One."})
    (pair,) = listed(f"id,source,target\np,{far}/de/a.txt,{far}/en/a.txt\n")
    assert (pair.source.name, pair.target.name) == ("a.txt", "a.txt (2)")
